package io.lockstep.formats.protobuf;

import static io.lockstep.formats.Shown.show;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import com.google.protobuf.BytesValue;
import com.google.protobuf.CodedOutputStream;
import com.google.protobuf.Duration;
import com.google.protobuf.Int32Value;
import com.google.protobuf.ListValue;
import com.google.protobuf.NullValue;
import com.google.protobuf.Struct;
import com.google.protobuf.Timestamp;
import com.google.protobuf.Value;
import io.lockstep.api.problem.BadRecord;
import io.lockstep.formats.Document;
import io.lockstep.formats.RegistryFixture;
import io.lockstep.servers.registry.RegistryServer.Reference;
import io.lockstep.servers.registry.RegistryServer.Registered;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.HexFormat;
import org.junit.jupiter.api.Test;

class ProtobufTest extends RegistryFixture {
  private static final String KNOWN =
      """
      syntax = "proto3";
      package shop;
      import "google/protobuf/timestamp.proto";
      import "confluent/meta.proto";
      message Order {
        google.protobuf.Timestamp at = 1;
        google.protobuf.Duration took = 2;
        google.protobuf.Int32Value zero = 3;
        .google.protobuf.StringValue unset = 4;
        google.protobuf.Struct doc = 5;
        google.type.Date day = 6;
        google.type.TimeOfDay opens = 7;
        confluent.type.Decimal price = 8 [(confluent.field_meta) = {
          params: [{key: "precision", value: "9"}, {key: "scale", value: "2"}]}];
        map<int32, string> labels = 9;
        repeated TagsEntry tags = 10;
        optional int32 small = 11 [(confluent.field_meta) = {
          params: [{key: "connect.type", value: "int16"}]}];
        int64 seen = 12 [(confluent.field_meta) = {
          params: [{key: "connect.name", value: "io.debezium.time.MicroTimestamp"}]}];
        repeated google.protobuf.Timestamp times = 13;
        google.type.DayOfWeek weekday = 14;
        message TagsEntry { option map_entry = true; string key = 1; uint32 value = 2; }
      }
      """;

  @Test
  void givesWellKnownTypesTheirMeaning() throws IOException {
    Value list =
        Value.newBuilder()
            .setListValue(
                ListValue.newBuilder()
                    .addValues(Value.newBuilder().setNullValue(NullValue.NULL_VALUE))
                    .addValues(Value.newBuilder().setStringValue("x")))
            .build();
    ByteArrayOutputStream payload = new ByteArrayOutputStream();
    payload.write(0);
    CodedOutputStream out = CodedOutputStream.newInstance(payload);
    out.writeMessage(1, Timestamp.newBuilder().setSeconds(-1).setNanos(1000).build());
    out.writeMessage(2, Duration.newBuilder().setSeconds(-1).setNanos(-500_000_000).build());
    out.writeMessage(3, Int32Value.of(0));
    out.writeMessage(5, Struct.newBuilder().putFields("a", list).build());
    out.writeBytes(6, ByteString.fromHex("08e80f1002181d"));
    out.writeBytes(7, ByteString.fromHex("0801"));
    out.writeBytes(8, ByteString.fromHex("0a0200801802"));
    out.writeBytes(9, ByteString.fromHex("0807120161"));
    out.writeBytes(10, ByteString.fromHex("0a0162"));
    out.writeMessage(13, Timestamp.newBuilder().setNanos(1).build());
    out.writeEnum(14, 99);
    out.writeString(500, "not in the schema");
    out.flush();
    assertThat(fields(read(registry.register("PROTOBUF", KNOWN), payload.toByteArray())))
        .containsExactly(
            "at INSTANT: INSTANT 1969-12-31T23:59:59.000001Z",
            "took INTERVAL: DURATION -1500000",
            "zero INTEGER(32): INTEGER 0",
            "unset TEXT: NULL",
            "doc JSON: {a=[NULL, TEXT x]}",
            "day DATE: DATE 2024-02-29",
            "opens TIME: TIME 3600000000",
            "price DECIMAL(9,2): DECIMAL 1.28",
            "labels JSON: {7=TEXT a}",
            "tags JSON: {b=INTEGER 0}",
            "small INTEGER(16): NULL",
            "seen TIMESTAMP: TIMESTAMP 1970-01-01T00:00",
            "times INSTANT[]: [TEXT 1970-01-01T00:00:00.000000001Z]",
            "weekday TEXT: TEXT 99");
  }

  @Test
  void picksTheMessageByItsIndexesInPayloadOrHeader() {
    Registered common =
        registry.register("PROTOBUF", "package a.b; message Id { optional int32 n = 1; }");
    Registered schema =
        registry.register(
            "PROTOBUF",
            """
            package a;
            import "common.proto";
            message First { optional group Part = 1 { optional int32 n = 2; } }
            enum Skipped { NONE = 0; }
            message Second { message Unused {} message Inner { optional b.Id id = 1; } }
            """,
            new Reference("common.proto", common));
    assertThat(show(read(schema, hex("000b10050c")))).isEqualTo("{part={n=INTEGER 5}}");
    assertThat(show(read(schema, hex("0402020a020807")))).isEqualTo("{id={n=INTEGER 7}}");
    Document document = new Document();
    decoder.decode(hex("0a020807"), 4, schema.header(hex("040202")), document);
    assertThat(show(document)).isEqualTo("{id={n=INTEGER 7}}");
    assertThatThrownBy(() -> read(schema, hex("0204"))).hasMessageContaining("damaged");
  }

  @Test
  void refusesEndlessNestingAndUnusableSchemas() {
    ByteString nested = ByteString.EMPTY;
    for (int i = 0; i < 300; i++) {
      nested = BytesValue.of(nested).toByteString().concat(ByteString.fromHex("1001"));
    }
    byte[] payload = ByteString.fromHex("00").concat(nested).toByteArray();
    assertRefused("message M { optional M m = 1; }", payload, "200 levels");
    assertRefused("message M { optional Lost m = 1; }", payload, "the type Lost");
    assertRefused("message M {", payload, "is not proto2 or proto3");
    assertRefused("message M { optional int32 m = 1; }", payload, "damaged");
  }

  private void assertRefused(String schema, byte[] payload, String cause) {
    assertThatThrownBy(() -> read(registry.register("PROTOBUF", schema), payload))
        .isInstanceOf(BadRecord.class)
        .hasMessageContaining(cause);
  }

  private static byte[] hex(String digits) {
    return HexFormat.of().parseHex(digits);
  }
}
