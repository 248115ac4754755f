package io.lockstep.formats.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.lockstep.api.problem.BadRecord;
import io.lockstep.formats.Decoder;
import io.lockstep.formats.Document;
import io.lockstep.formats.Side;
import io.lockstep.formats.types.BadSchema;
import io.lockstep.formats.types.Limits;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Kafka Connect's JSON. The schema is most of each record and rarely changes, so the bytes around
 * the payload are remembered, and a record that has the same is read from its payload alone.
 */
public final class ConnectJsonDecoder implements Decoder {
  private static final int MAX_FRAMES = 128;
  private static final int MAX_FRAME_BYTES = 2 << 20;

  /** All of a record but its payload. */
  @SuppressWarnings("ArrayRecordComponent") // Frames are never compared with each other.
  private record Frame(byte[] head, byte[] tail, Shape shape) {
    boolean surrounds(byte[] bytes) {
      int end = bytes.length;
      return end > size()
          && Arrays.equals(bytes, 0, head.length, head, 0, head.length)
          && Arrays.equals(bytes, end - tail.length, end, tail, 0, tail.length);
    }

    int size() {
      return head.length + tail.length;
    }
  }

  private final Side side;
  private final JsonReader reader;

  /** The most recently used first. */
  private final List<Frame> frames = new ArrayList<>();

  private long frameBytes;

  public ConnectJsonDecoder(Side side) {
    this.side = side;
    this.reader = new JsonReader(side);
  }

  @Override
  public void decode(byte[] bytes, byte @Nullable [] schemaId, Document into) {
    side.refuseRegistryFraming(bytes, schemaId);
    Frame frame = known(bytes);
    if (frame == null) {
      int start = JsonReader.start(bytes);
      frame = reader.parse(bytes, start, bytes.length, parser -> frame(parser, bytes, start, into));
      remember(frame);
    }
    reader.read(bytes, frame.head.length, bytes.length - frame.tail.length, frame.shape, into);
  }

  private @Nullable Frame known(byte[] bytes) {
    for (int i = 0; i < frames.size(); i++) {
      Frame frame = frames.get(i);
      if (frame.surrounds(bytes)) {
        if (i > 0) {
          frames.add(0, frames.remove(i));
        }
        return frame;
      }
    }
    return null;
  }

  private void remember(Frame frame) {
    frames.add(0, frame);
    frameBytes += frame.size();
    while (frames.size() > MAX_FRAMES || frameBytes > MAX_FRAME_BYTES) {
      frameBytes -= frames.remove(frames.size() - 1).size();
    }
  }

  private Frame frame(Parser parser, byte[] bytes, int start, Document schema) throws IOException {
    schema.clear();
    int from = 0;
    int to = 0;
    while (parser.nextToken() == JsonToken.FIELD_NAME) {
      String name = parser.currentName();
      parser.nextToken();
      if (name.equals("schema") && schema.values().size() == 0) {
        JsonReader.value(parser, null, Shape.ANY, schema, 0);
      } else if (name.equals("payload") && to == 0) {
        from = start + (int) parser.currentTokenLocation().getByteOffset();
        skip(parser);
        to = start + (int) parser.currentLocation().getByteOffset();
      } else {
        throw plainJson();
      }
    }
    if (to == 0 || schema.values().size() == 0) {
      throw plainJson();
    }
    try {
      byte[] tail = Arrays.copyOfRange(bytes, to, bytes.length);
      return new Frame(
          Arrays.copyOf(bytes, from),
          tail,
          ConnectSchema.shape(new SchemaNode(schema, Document.ROOT)));
    } catch (BadSchema e) {
      throw side.unreadable("has a schema in which " + e.getMessage());
    }
  }

  private static void skip(JsonParser parser) throws IOException {
    int depth = 0;
    for (JsonToken token = parser.currentToken(); ; token = parser.nextToken()) {
      if (token.isStructStart()) {
        Limits.checkDepth(depth++);
      } else if (token.isStructEnd()) {
        depth--;
      }
      if (depth == 0) {
        parser.finishToken();
        return;
      }
    }
  }

  private BadRecord plainJson() {
    return side.inOtherFormat("is plain JSON, not an envelope of schema and payload", "json");
  }
}
