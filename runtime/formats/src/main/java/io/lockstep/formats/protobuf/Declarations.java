package io.lockstep.formats.protobuf;

import com.squareup.wire.Syntax;
import com.squareup.wire.schema.Location;
import com.squareup.wire.schema.internal.parser.EnumElement;
import com.squareup.wire.schema.internal.parser.MessageElement;
import com.squareup.wire.schema.internal.parser.ProtoFileElement;
import com.squareup.wire.schema.internal.parser.ProtoParser;
import com.squareup.wire.schema.internal.parser.TypeElement;
import io.lockstep.formats.types.BadSchema;
import io.lockstep.formats.types.SchemaText;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The messages and enums of some {@code .proto} files, by their full names. */
final class Declarations {
  record Declared(String name, TypeElement element, boolean proto3) {}

  private final Map<String, Declared> types = new HashMap<>();

  /** Adds a file's types, and returns its top-level messages in their order. */
  List<Declared> add(SchemaText text) {
    ProtoFileElement file;
    try {
      file = ProtoParser.Companion.parse(Location.get(text.name()), text.text());
    } catch (RuntimeException e) {
      throw BadSchema.unparsed("proto2 or proto3", e);
    }
    String scope = file.getPackageName() == null ? "" : file.getPackageName();
    boolean proto3 = file.getSyntax() == Syntax.PROTO_3;
    declare(scope, file.getTypes(), proto3);
    return messages(scope, file.getTypes(), proto3);
  }

  static List<Declared> messages(String scope, List<TypeElement> elements, boolean proto3) {
    List<Declared> messages = new ArrayList<>();
    for (TypeElement element : elements) {
      if (element instanceof MessageElement) {
        messages.add(new Declared(join(scope, element.getName()), element, proto3));
      }
    }
    return messages;
  }

  static Map<Integer, String> symbols(EnumElement element) {
    Map<Integer, String> symbols = new HashMap<>();
    element.getConstants().forEach(c -> symbols.putIfAbsent(c.getTag(), c.getName()));
    return symbols;
  }

  /** Looks for a name from the innermost scope outwards; a leading dot means the outermost. */
  Declared resolve(String scope, String name) {
    Declared type = types.get(name.startsWith(".") ? name.substring(1) : join(scope, name));
    if (type != null) {
      return type;
    }
    if (scope.isEmpty()) {
      throw new BadSchema("neither it nor its references declare the type " + name);
    }
    return resolve(scope.substring(0, Math.max(0, scope.lastIndexOf('.'))), name);
  }

  private void declare(String scope, List<TypeElement> elements, boolean proto3) {
    for (TypeElement element : elements) {
      String name = join(scope, element.getName());
      // The built-in types come first and stay, since conversions rely on their fields.
      types.putIfAbsent(name, new Declared(name, element, proto3));
      declare(name, element.getNestedTypes(), proto3);
    }
  }

  private static String join(String scope, String name) {
    return scope.isEmpty() ? name : scope + "." + name;
  }
}
