package io.lockstep.formats.protobuf;

import static io.lockstep.formats.protobuf.Message.NO_ONEOF;

import com.squareup.wire.schema.Field.Label;
import com.squareup.wire.schema.internal.parser.EnumElement;
import com.squareup.wire.schema.internal.parser.FieldElement;
import com.squareup.wire.schema.internal.parser.GroupElement;
import com.squareup.wire.schema.internal.parser.MessageElement;
import com.squareup.wire.schema.internal.parser.OneOfElement;
import io.lockstep.formats.protobuf.Declarations.Declared;
import io.lockstep.formats.protobuf.Message.Cardinality;
import io.lockstep.formats.protobuf.Message.Field;
import io.lockstep.formats.types.BadSchema;
import io.lockstep.formats.types.ConnectTypes;
import io.lockstep.formats.types.Meaning;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Turns declared messages into the ones that the reader follows. */
final class Compiler {
  private static final Pattern MAP = Pattern.compile("map<\\s*(\\S+)\\s*,\\s*(\\S+)\\s*>");

  /** A field's type; {@code entry} if it is a map's pair of key and value. */
  private record Content(
      Encoding encoding, @Nullable Message message, Map<Integer, String> symbols, boolean entry) {
    Content(Encoding encoding, @Nullable Message message, boolean entry) {
      this(encoding, message, Map.of(), entry);
    }
  }

  /** A field before its place is known. */
  private record Draft(
      String name,
      int number,
      int oneof,
      Cardinality cardinality,
      Content content,
      Map<String, String> parameters) {}

  private final Declarations declarations;
  private final Map<String, Message> compiled = new HashMap<>();

  Compiler(Declarations declarations) {
    this.declarations = declarations;
  }

  Message message(Declared type) {
    Message message = compiled.get(type.name());
    if (message != null) {
      return message;
    }
    message = new Message(type.name());
    compiled.put(type.name(), message);
    MessageElement element = (MessageElement) type.element();
    List<Draft> drafts = drafts(type, element.getFields(), element.getGroups(), NO_ONEOF);
    List<OneOfElement> oneofs = element.getOneOfs();
    for (int i = 0; i < oneofs.size(); i++) {
      drafts.addAll(drafts(type, oneofs.get(i).getFields(), oneofs.get(i).getGroups(), i));
    }
    define(message, drafts, oneofs.size());
    for (Declared inner :
        Declarations.messages(type.name(), element.getNestedTypes(), type.proto3())) {
      message.nested.add(message(inner));
    }
    return message;
  }

  private List<Draft> drafts(
      Declared scope, List<FieldElement> fields, List<GroupElement> groups, int oneof) {
    List<Draft> drafts = new ArrayList<>();
    for (FieldElement field : fields) {
      Content content = content(scope, field.getType());
      boolean implicit =
          oneof == NO_ONEOF && (scope.proto3() ? field.getLabel() == null : isEntry(scope));
      Cardinality cardinality = cardinality(field.getLabel(), content, implicit);
      Map<String, String> parameters = Options.parameters(field.getOptions());
      drafts.add(
          new Draft(field.getName(), field.getTag(), oneof, cardinality, content, parameters));
    }
    for (GroupElement group : groups) {
      Message message = new Message(scope.name() + "." + group.getName());
      define(message, drafts(scope, group.getFields(), List.of(), NO_ONEOF), 0);
      Content content = new Content(Encoding.GROUP, message, false);
      Cardinality cardinality = cardinality(group.getLabel(), content, false);
      String name = group.getName().toLowerCase(Locale.ROOT);
      drafts.add(new Draft(name, group.getTag(), oneof, cardinality, content, Map.of()));
    }
    return drafts;
  }

  private static Cardinality cardinality(@Nullable Label label, Content content, boolean implicit) {
    if (content.entry()) {
      return Cardinality.MAP;
    }
    if (label == Label.REPEATED) {
      return Cardinality.REPEATED;
    }
    return implicit && content.message() == null ? Cardinality.IMPLICIT : Cardinality.OPTIONAL;
  }

  private Content content(Declared scope, String name) {
    Encoding scalar = Encoding.scalar(name);
    if (scalar != null) {
      return new Content(scalar, null, false);
    }
    Matcher map = MAP.matcher(name);
    if (map.matches()) {
      Message entry = new Message(name);
      define(entry, List.of(half(scope, map, 1), half(scope, map, 2)), 0);
      return new Content(Encoding.MESSAGE, entry, true);
    }
    Declared type = declarations.resolve(scope.name(), name);
    if (type.element() instanceof EnumElement element) {
      boolean nothing = type.name().equals("google.protobuf.NullValue");
      return new Content(
          nothing ? Encoding.NULL : Encoding.ENUM, null, Declarations.symbols(element), false);
    }
    return new Content(Encoding.MESSAGE, message(type), isEntry(type));
  }

  private static boolean isEntry(Declared type) {
    if (!Options.isMapEntry(type.element().getOptions())) {
      return false;
    }
    if (((MessageElement) type.element()).getFields().size() != 2) {
      throw new BadSchema("the map entry " + type.name() + " is not a key and a value");
    }
    return true;
  }

  private Draft half(Declared scope, Matcher map, int number) {
    Content content = content(scope, map.group(number));
    Cardinality cardinality = cardinality(null, content, true);
    return new Draft("", number, NO_ONEOF, cardinality, content, Map.of());
  }

  private static void define(Message message, List<Draft> drafts, int oneofs) {
    List<Field> fields = new ArrayList<>();
    for (Draft draft : drafts.stream().sorted(Comparator.comparingInt(Draft::number)).toList()) {
      fields.add(field(draft, fields.size()));
    }
    message.define(fields, oneofs);
  }

  private static Field field(Draft draft, int slot) {
    Content content = draft.content();
    Map<String, String> parameters = draft.parameters();
    Meaning plain =
        content.message() == null
            ? content.encoding().meaning
            : WellKnownTypes.meaning(content.message().name, parameters::get);
    Meaning meaning =
        ConnectTypes.named(
            parameters.get("connect.name"),
            parameters::get,
            ConnectTypes.integer(parameters.get("connect.type"), plain));
    Meaning whole =
        switch (draft.cardinality()) {
          case IMPLICIT, OPTIONAL -> meaning;
          case REPEATED -> meaning.array();
          case MAP -> Meaning.NESTED;
        };
    return new Field(
        draft.name().intern(),
        draft.number(),
        slot,
        draft.oneof(),
        draft.cardinality(),
        content.encoding(),
        meaning,
        whole,
        content.message(),
        content.symbols());
  }
}
