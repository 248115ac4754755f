package io.lockstep.formats.protobuf;

import com.squareup.wire.schema.internal.parser.OptionElement;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The options that bear on what a field or a message means. */
final class Options {
  private Options() {}

  /** Serializers register a map as the repeated message that protoc makes of it. */
  static boolean isMapEntry(List<OptionElement> options) {
    return options.stream()
        .anyMatch(option -> option.getName().equals("map_entry") && isTrue(option.getValue()));
  }

  /** Kafka Connect's parameters, from {@code [(confluent.field_meta) = {params: [...]}]}. */
  static Map<String, String> parameters(List<OptionElement> options) {
    Map<String, String> parameters = new HashMap<>();
    for (OptionElement option : options) {
      if (option.getName().equals("confluent.field_meta")
          && option.getValue() instanceof Map<?, ?> meta) {
        Object params = meta.get("params");
        if (params instanceof List<?> pairs) {
          pairs.forEach(pair -> add(pair, parameters));
        } else if (params != null) {
          add(params, parameters);
        }
      }
    }
    return parameters;
  }

  private static void add(Object pair, Map<String, String> parameters) {
    if (pair instanceof Map<?, ?> entry) {
      parameters.put(String.valueOf(entry.get("key")), String.valueOf(entry.get("value")));
    }
  }

  private static boolean isTrue(Object value) {
    return value.toString().equals("true");
  }
}
