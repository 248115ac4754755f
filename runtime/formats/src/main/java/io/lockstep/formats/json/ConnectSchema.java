package io.lockstep.formats.json;

import static io.lockstep.formats.Document.NONE;

import io.lockstep.api.value.Kind;
import io.lockstep.formats.Document;
import io.lockstep.formats.types.BadSchema;
import io.lockstep.formats.types.ConnectTypes;
import io.lockstep.formats.types.Meaning;
import io.lockstep.formats.types.Nodes;
import io.lockstep.formats.types.Numbers;
import io.lockstep.formats.types.Strings;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Turns the schema in a Connect JSON record into a shape. */
final class ConnectSchema {
  private static final Map<String, Meaning> TYPES =
      Map.ofEntries(
          Map.entry("boolean", Meaning.BOOLEAN),
          Map.entry("int8", Meaning.INT16),
          Map.entry("int16", Meaning.INT16),
          Map.entry("int32", Meaning.INT32),
          Map.entry("int64", Meaning.INT64),
          Map.entry("float", Meaning.FLOAT.after(Numbers::notFinite)),
          Map.entry("double", Meaning.DOUBLE.after(Numbers::notFinite)),
          Map.entry("string", Meaning.TEXT),
          Map.entry("bytes", Meaning.BYTES),
          Map.entry("array", Meaning.NESTED),
          Map.entry("map", Meaning.NESTED),
          Map.entry("struct", Meaning.NESTED));

  private final Document schema;

  private ConnectSchema(Document schema) {
    this.schema = schema;
  }

  static boolean isSchema(Document document, int node) {
    String type = Nodes.text(document, node, "type");
    return type != null && TYPES.containsKey(type);
  }

  static Shape compile(Document schema) {
    return new ConnectSchema(schema).shape(Document.ROOT);
  }

  private Shape shape(int node) {
    if (node == NONE) {
      throw new BadSchema("an array or a map does not say what it holds");
    }
    if (schema.kind(node) == Kind.NULL) {
      return Shape.ANY;
    }
    String type = Nodes.text(schema, node, "type");
    Meaning plain = type == null ? null : TYPES.get(type);
    if (type == null || plain == null) {
      throw new BadSchema("a type is missing, or is none of Kafka Connect's");
    }
    Shape shape = new Shape();
    switch (type) {
      case "struct" -> addFields(node, shape);
      case "map" -> shape.withOthers(entry(node));
      case "array" ->
          plain = shape.withOthers(shape(schema.member(node, "items"))).others().meaning().array();
      default -> {}
    }
    Meaning meaning =
        ConnectTypes.named(Nodes.text(schema, node, "name"), key -> parameter(node, key), plain);
    return shape.means(type.equals("bytes") ? meaning.after(Strings::base64) : meaning);
  }

  private void addFields(int struct, Shape shape) {
    int fields = Nodes.member(schema, struct, "fields", Kind.ARRAY);
    if (fields == NONE) {
      throw new BadSchema("a struct has no list of fields");
    }
    for (int field = fields + 1; field < schema.end(fields); field = schema.end(field)) {
      String name = Nodes.text(schema, field, "field");
      if (name == null) {
        throw new BadSchema("a struct's field has no name");
      }
      shape.addField(name, shape(field));
    }
  }

  /** A map is an object if its keys are strings, else a list of pairs. */
  private Shape entry(int map) {
    int keys = schema.member(map, "keys");
    Shape key = shape(keys);
    Shape value = shape(schema.member(map, "values"));
    return "string".equals(Nodes.text(schema, keys, "type"))
        ? value
        : new Shape().means(Meaning.NESTED).withFirstElements(List.of(key, value));
  }

  private @Nullable String parameter(int node, String key) {
    int parameters = schema.member(node, "parameters");
    if (parameters == NONE) {
      return null;
    }
    int number = Nodes.member(schema, parameters, key, Kind.INTEGER);
    return number == NONE
        ? Nodes.text(schema, parameters, key)
        : Long.toString(schema.values().number(number));
  }
}
