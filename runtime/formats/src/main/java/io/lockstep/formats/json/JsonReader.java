package io.lockstep.formats.json;

import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import io.lockstep.api.problem.BadRecord;
import io.lockstep.api.value.Kind;
import io.lockstep.api.value.Values;
import io.lockstep.formats.Document;
import io.lockstep.formats.Side;
import io.lockstep.formats.types.Limits;
import io.lockstep.formats.types.Utf8;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Reads one strict JSON text into a document, typed by a shape. It serves one thread. */
final class JsonReader {
  private static final byte[] BOM = {(byte) 0xEF, (byte) 0xBB, (byte) 0xBF};

  /** An integer of up to this many characters fits a long, whatever they are. */
  private static final int SHORT_INTEGER = 18;

  private final Side side;
  private @Nullable Parser spare;

  JsonReader(Side side) {
    this.side = side;
  }

  /** Reads a value, of which the parser holds the first token. */
  interface Visitor<T> {
    T visit(Parser parser) throws IOException;
  }

  /** Where the text starts, after a byte order mark. */
  static int start(byte[] bytes) {
    return bytes.length >= BOM.length && Arrays.equals(bytes, 0, BOM.length, BOM, 0, BOM.length)
        ? BOM.length
        : 0;
  }

  void read(byte[] bytes, int from, int to, Shape shape, Document into) {
    into.clear();
    parse(bytes, from, to, parser -> value(parser, null, shape, into, 0));
  }

  /** Has the visitor read the one value that the bytes must hold. */
  <T> T parse(byte[] bytes, int from, int to, Visitor<T> visitor) {
    // Jackson lets overlong forms through.
    int invalid = Utf8.firstInvalid(bytes, from, to);
    if (invalid != Utf8.VALID) {
      throw side.unreadable("is not JSON in UTF-8 at byte " + invalid);
    }
    // A parser that fails is left in the middle of its text, so it is not handed back.
    Parser parser = spare == null ? new Parser() : spare;
    spare = null;
    try {
      parser.open(bytes, from, to);
      if (parser.nextToken() == null) {
        throw side.unreadable("is empty, which is not JSON");
      }
      T result = visitor.visit(parser);
      if (parser.hasMore()) {
        throw new JsonParseException(parser, "text after the value");
      }
      spare = parser.next();
      return result;
    } catch (StreamConstraintsException e) {
      throw Limits.longName();
    } catch (JsonProcessingException e) {
      throw malformed(from + e.getLocation().getByteOffset());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private BadRecord malformed(long position) {
    return side.unreadable("is not valid JSON near byte " + position);
  }

  /** Appends the value at the parser's token, and returns the document. */
  static Document value(Parser parser, @Nullable String name, Shape shape, Document into, int depth)
      throws IOException {
    int node = into.add(name, shape.meaning().type());
    Values values = into.values();
    switch (parser.currentToken()) {
      case VALUE_STRING -> {
        if (!parser.copyPlainString(values, node)) {
          characters(parser, Kind.TEXT, values, node);
        }
      }
      case VALUE_NUMBER_INT -> integer(parser, values, node);
      case VALUE_NUMBER_FLOAT -> decimal(parser, values, node);
      case VALUE_TRUE -> values.setNumber(node, Kind.BOOLEAN, 1);
      case VALUE_FALSE -> values.setNumber(node, Kind.BOOLEAN, 0);
      case START_OBJECT -> {
        members(parser, shape, into, depth);
        into.close(node, Kind.OBJECT);
      }
      case START_ARRAY -> {
        Limits.checkDepth(depth);
        for (int index = 0; parser.nextToken() != JsonToken.END_ARRAY; index++) {
          value(parser, null, shape.element(index), into, depth + 1);
        }
        into.close(node, Kind.ARRAY);
      }
      default -> values.set(node, Kind.NULL);
    }
    shape.meaning().convert(into, node);
    return into;
  }

  private static void members(Parser parser, Shape shape, Document into, int depth)
      throws IOException {
    Limits.checkDepth(depth);
    int position = 0;
    while (true) {
      // Fields mostly come in the schema's order, and comparing one name beats looking it up.
      Shape.Field field = shape.fieldAt(position);
      if (field == null) {
        parser.nextToken();
      }
      if (field == null || !parser.nextFieldName(field.name())) {
        if (parser.currentToken() == JsonToken.END_OBJECT) {
          return;
        }
        field = shape.field(parser.currentName());
      }
      String name = field == null ? checkedName(parser) : field.name().getValue();
      position = field == null ? position : field.position();
      parser.nextToken();
      value(parser, name, field == null ? shape.others() : field.shape(), into, depth + 1);
    }
  }

  private static String checkedName(JsonParser parser) throws IOException {
    String name = parser.currentName();
    for (int i = 0; i < name.length(); i++) {
      if (Character.isSurrogate(name.charAt(i))) {
        return wellFormed(name, parser);
      }
    }
    return name;
  }

  private static String wellFormed(String text, JsonParser parser) throws JsonParseException {
    if (text.codePoints().anyMatch(point -> Character.getType(point) == Character.SURROGATE)) {
      throw new JsonParseException(parser, "a lone surrogate", parser.currentTokenLocation());
    }
    return text;
  }

  private static void integer(JsonParser parser, Values values, int node) throws IOException {
    int length = parser.getTextLength();
    boolean fits =
        length <= SHORT_INTEGER
            || (length <= SHORT_INTEGER + 2
                && parser.getNumberType() != JsonParser.NumberType.BIG_INTEGER);
    long number = fits ? parser.getLongValue() : 0;
    // A zero of two characters is -0, whose sign a floating-point column keeps.
    if (number != 0 || length == 1) {
      values.setNumber(node, Kind.INTEGER, number);
    } else {
      decimal(parser, values, node);
    }
  }

  private static void decimal(JsonParser parser, Values values, int node) throws IOException {
    Limits.checkNumberLength(parser.getTextLength());
    characters(parser, Kind.DECIMAL, values, node);
  }

  private static void characters(JsonParser parser, Kind kind, Values values, int node)
      throws IOException {
    char[] characters = parser.getTextCharacters();
    int offset = parser.getTextOffset();
    int length = parser.getTextLength();
    int start = values.reserve(length);
    byte[] heap = values.heap();
    int seen = 0;
    for (int i = 0; i < length; i++) {
      char character = characters[offset + i];
      seen |= character;
      heap[start + i] = (byte) character;
    }
    if (seen < 0x80) {
      values.setReserved(node, kind, length);
    } else {
      String text = new String(characters, offset, length);
      values.setText(node, kind, seen < Character.MIN_SURROGATE ? text : wellFormed(text, parser));
    }
  }
}
