package io.lockstep.formats.json;

import io.lockstep.api.value.Kind;
import io.lockstep.formats.types.BadSchema;
import io.lockstep.formats.types.ConnectTypes;
import io.lockstep.formats.types.Meaning;
import io.lockstep.formats.types.Numbers;
import io.lockstep.formats.types.Strings;
import java.util.List;
import java.util.Map;

/** Turns the schema in a Connect JSON record into a shape. */
final class ConnectSchema {
  static final Meaning FLOAT = Meaning.FLOAT.after(Numbers::notFinite);
  static final Meaning DOUBLE = Meaning.DOUBLE.after(Numbers::notFinite);

  private static final Map<String, Meaning> TYPES =
      Map.ofEntries(
          Map.entry("boolean", Meaning.BOOLEAN),
          Map.entry("int8", Meaning.INT16),
          Map.entry("int16", Meaning.INT16),
          Map.entry("int32", Meaning.INT32),
          Map.entry("int64", Meaning.INT64),
          Map.entry("float", FLOAT),
          Map.entry("double", DOUBLE),
          Map.entry("string", Meaning.TEXT),
          Map.entry("bytes", Meaning.BYTES),
          Map.entry("array", Meaning.NESTED),
          Map.entry("map", Meaning.NESTED),
          Map.entry("struct", Meaning.NESTED));

  private ConnectSchema() {}

  static boolean isSchema(SchemaNode schema) {
    String type = schema.get("type").text();
    return schema.is(Kind.NULL) || (type != null && TYPES.containsKey(type));
  }

  static Shape shape(SchemaNode schema) {
    if (!schema.exists()) {
      throw new BadSchema("an array or a map does not say what it holds");
    }
    if (schema.is(Kind.NULL)) {
      return Shape.ANY;
    }
    String type = schema.get("type").text();
    Meaning plain = type == null ? null : TYPES.get(type);
    if (type == null || plain == null) {
      throw new BadSchema("a type is missing, or is none of Kafka Connect's");
    }
    Shape shape = new Shape();
    switch (type) {
      case "struct" -> addFields(schema.get("fields"), shape);
      case "map" -> shape.withOthers(entry(schema));
      case "array" ->
          plain = shape.withOthers(shape(schema.get("items"))).others().meaning().array();
      default -> {}
    }
    SchemaNode parameters = schema.get("parameters");
    Meaning meaning =
        ConnectTypes.named(schema.get("name").text(), key -> parameters.get(key).text(), plain);
    return shape.means(type.equals("bytes") ? meaning.after(Strings::base64) : meaning);
  }

  private static void addFields(SchemaNode fields, Shape shape) {
    if (!fields.is(Kind.ARRAY)) {
      throw new BadSchema("a struct has no list of fields");
    }
    for (SchemaNode field : fields.members()) {
      String name = field.get("field").text();
      if (name == null) {
        throw new BadSchema("a struct's field has no name");
      }
      shape.addField(name, shape(field));
    }
  }

  /** A map is an object if its keys are strings, else a list of pairs. */
  private static Shape entry(SchemaNode map) {
    Shape key = shape(map.get("keys"));
    Shape value = shape(map.get("values"));
    return "string".equals(map.get("keys").get("type").text())
        ? value
        : new Shape().means(Meaning.NESTED).withFirstElements(List.of(key, value));
  }
}
