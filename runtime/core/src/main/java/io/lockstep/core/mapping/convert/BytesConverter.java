package io.lockstep.core.mapping.convert;

import io.lockstep.api.problem.BadRecord;
import io.lockstep.api.value.Kind;
import io.lockstep.api.value.Values;
import io.lockstep.formats.Document;
import java.nio.ByteBuffer;
import java.util.Base64;

/** Takes bytes as they are, and a string as base64. */
final class BytesConverter extends Converter {
  @Override
  void convertValue(Document from, int node, Values to, int cell) {
    Values values = from.values();
    switch (from.kind(node)) {
      case BYTES, UUID ->
          to.setBytes(cell, Kind.BYTES, values.heap(), values.start(node), values.length(node));
      case TEXT -> {
        ByteBuffer bytes = decode(values.bytes(node));
        to.setBytes(cell, Kind.BYTES, bytes.array(), bytes.arrayOffset(), bytes.remaining());
      }
      default -> throw Unfit.kind(from.kind(node));
    }
  }

  private static ByteBuffer decode(ByteBuffer text) {
    try {
      return Base64.getDecoder().decode(text);
    } catch (IllegalArgumentException notBase64) {
      throw new BadRecord(
          "the string is not base64, and the column holds bytes",
          "Send bytes as standard base64, or make the column a text column");
    }
  }
}
