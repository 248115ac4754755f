package io.lockstep.formats.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lockstep.api.problem.BadRecord;
import io.lockstep.formats.RegistryFixture;
import io.lockstep.servers.registry.RegistryServer.Reference;
import io.lockstep.servers.registry.RegistryServer.Registered;
import org.junit.jupiter.api.Test;

class JsonSchemaTest extends RegistryFixture {
  @Test
  void typesValuesThroughReferencesAndChoices() {
    Registered common =
        registry.register(
            "JSON",
            """
            {"$defs": {"id": {"type": "string", "format": "uuid"},
                       "base": {"properties": {"at": {"type": "string", "format": "date-time"}}}}}
            """);
    Registered order =
        registry.register(
            "JSON",
            """
            {"type": "object", "allOf": [{"$ref": "common.json#/$defs/base"}], "properties": {
              "id": {"$ref": "https://example.com/common.json#/$defs/id"},
              "count": {"type": ["integer", "null"]},
              "small": {"type": "integer", "connect.type": "int16"},
              "price": {"oneOf": [{"type": "null"}, {"type": "number", "connect.type": "bytes",
                "title": "org.apache.kafka.connect.data.Decimal", "connect.parameters": {"scale": "2"}}]},
              "days": {"type": "array", "items": {"type": "integer", "title": "io.debezium.time.Date"}},
              "either": {"anyOf": [{"type": "string"}, {"type": "number"}]},
              "lost": {"$ref": "nowhere.json"},
              "parent": {"$ref": "#"}}}
            """,
            new Reference("common.json", common));
    String payload =
        """
        {"id": "00000000-0000-0000-0000-0000000000ff", "at": "2024-01-01T01:00:00+01:00",
         "count": null, "small": 1, "price": "AIA=", "days": [1], "either": 1.5, "lost": 1,
         "parent": {"days": [2]}, "extra": true}
        """;
    assertThat(fields(read(order, payload.getBytes(UTF_8))))
        .containsExactly(
            "id UUID: UUID 000000000000000000000000000000ff",
            "at INSTANT: INSTANT 2024-01-01T00:00:00Z",
            "count INTEGER(64): NULL",
            "small INTEGER(16): INTEGER 1",
            "price DECIMAL: DECIMAL 1.28",
            "days DATE[]: [DATE 1970-01-02]",
            "either JSON: DECIMAL 1.5",
            "lost ANY: INTEGER 1",
            "parent JSON: {days=[DATE 1970-01-03]}",
            "extra ANY: BOOLEAN true");
  }

  @Test
  void refusesCircularSchemasAndDamagedPayloads() {
    assertThatThrownBy(() -> read(registry.register("JSON", "{\"$ref\":\"#\"}"), new byte[] {'1'}))
        .isInstanceOf(BadRecord.class)
        .hasMessageContaining("circle");
    assertThatThrownBy(() -> read(registry.register("JSON", "{}"), new byte[] {'{'}))
        .isInstanceOf(BadRecord.class)
        .hasMessageContaining("not valid JSON");
  }
}
