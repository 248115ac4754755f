package io.lockstep.formats.registry;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.lockstep.api.problem.BadRecord;
import io.lockstep.formats.Decoder;
import io.lockstep.formats.Side;
import io.lockstep.formats.avro.AvroPlan;
import io.lockstep.formats.json.JsonSchemaPlan;
import io.lockstep.formats.protobuf.ProtobufPlan;
import io.lockstep.formats.types.BadSchema;
import io.lockstep.formats.types.Plan;
import io.lockstep.formats.types.SchemaText;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Fetches and compiles schemas for all threads, and remembers those that were used last. */
public final class Registry {
  private static final Duration TIMEOUT = Duration.ofSeconds(5);

  /** A schema that is missing now may be registered or restored soon. */
  private static final Duration REFUSAL_LIFE = Duration.ofSeconds(10);

  private static final int MAX_SCHEMAS = 4096;
  private static final int MAX_CHARACTERS = 32 << 20;
  private static final int MAX_REFERENCES = 500;

  private sealed interface Entry {
    default int characters() {
      return 0;
    }
  }

  private record Compiled(Plan plan, @Override int characters) implements Entry {}

  private record Refused(BadRecord reason, long at) implements Entry {}

  private final Endpoints endpoints;
  private final LongSupplier nanoTime;
  private final Map<SchemaId, Entry> cache = new LinkedHashMap<>(16, 0.75f, true);
  private long characters;

  public Registry(RegistrySettings settings) {
    this(settings, TIMEOUT, System::nanoTime);
  }

  Registry(RegistrySettings settings, Duration timeout, LongSupplier nanoTime) {
    this.endpoints = new Endpoints(settings, timeout);
    this.nanoTime = nanoTime;
  }

  public Decoder decoder(Side side) {
    return new RegistryDecoder(this, side);
  }

  /** No lock is held while the registry is asked, so known schemas are served in an outage. */
  Plan plan(SchemaId id) {
    Entry entry = cached(id);
    if (entry == null) {
      entry = load(id);
      remember(id, entry);
    }
    if (entry instanceof Refused refused) {
      throw refused.reason();
    }
    return ((Compiled) entry).plan();
  }

  private synchronized @Nullable Entry cached(SchemaId id) {
    Entry entry = cache.get(id);
    return entry instanceof Refused refused
            && nanoTime.getAsLong() - refused.at() > REFUSAL_LIFE.toNanos()
        ? null
        : entry;
  }

  private synchronized void remember(SchemaId id, Entry entry) {
    Entry replaced = cache.put(id, entry);
    characters += entry.characters() - (replaced == null ? 0 : replaced.characters());
    Iterator<Entry> eldest = cache.values().iterator();
    while (cache.size() > MAX_SCHEMAS || characters > MAX_CHARACTERS) {
      characters -= eldest.next().characters();
      eldest.remove();
    }
  }

  private Entry load(SchemaId id) {
    JsonNode schema = endpoints.schemaAt(id.path()).orElse(null);
    if (schema == null) {
      return refused(
          "the schema registry does not know its schema " + id,
          "Check that registry.url names the registry that the producer uses");
    }
    try {
      List<SchemaText> texts = new ArrayList<>();
      collect("", schema, texts, new HashSet<>());
      Plan plan = compile(schema.path("schemaType").asText("AVRO"), texts);
      return new Compiled(plan, texts.stream().mapToInt(text -> text.text().length()).sum());
    } catch (BadSchema e) {
      return refused(
          "its schema " + id + " cannot be used: " + e.getMessage(),
          "Correct the schema and its references in the registry");
    }
  }

  private Refused refused(String cause, String remedy) {
    return new Refused(new BadRecord(cause, remedy), nanoTime.getAsLong());
  }

  /** Adds a schema after all that it refers to. */
  private void collect(String name, JsonNode schema, List<SchemaText> texts, Set<String> seen) {
    for (JsonNode reference : schema.path("references")) {
      String referred = reference.path("name").asText();
      if (!seen.add(referred)) {
        continue;
      }
      if (seen.size() > MAX_REFERENCES) {
        throw new BadSchema("it refers to more than " + MAX_REFERENCES + " others");
      }
      JsonNode found =
          endpoints
              .schemaAt(path(reference))
              .orElseThrow(() -> new BadSchema("the registry lacks its reference " + referred));
      collect(referred, found, texts, seen);
    }
    texts.add(new SchemaText(name, schema.path("schema").asText()));
    if (texts.stream().mapToLong(text -> text.text().length()).sum() > MAX_CHARACTERS) {
      throw new BadSchema(
          "it is longer than " + MAX_CHARACTERS + " characters with its references");
    }
  }

  private static String path(JsonNode reference) {
    String subject = URLEncoder.encode(reference.path("subject").asText(), UTF_8);
    int version = reference.path("version").asInt(-1);
    return "/subjects/"
        + subject.replace("+", "%20")
        + "/versions/"
        + (version < 0 ? "latest" : version + "?deleted=true");
  }

  private static Plan compile(String type, List<SchemaText> texts) {
    try {
      return switch (type) {
        case "AVRO" -> AvroPlan.compile(texts);
        case "PROTOBUF" -> ProtobufPlan.compile(texts);
        case "JSON" -> JsonSchemaPlan.compile(texts);
        default -> throw new BadSchema("it is not Avro, Protobuf or JSON Schema");
      };
    } catch (StackOverflowError e) {
      // The libraries that parse schemas recurse without a limit of their own.
      throw new BadSchema("it is nested too deeply");
    }
  }
}
