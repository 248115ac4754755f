package io.lockstep.sink.postgres;

import io.lockstep.api.value.Values;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/** Bytes on their way to the server, in network order. */
final class Buffer {
  private static final VarHandle SHORT = view(short[].class);
  private static final VarHandle INT = view(int[].class);
  private static final VarHandle LONG = view(long[].class);

  private byte[] bytes;
  private int size;

  Buffer(int capacity) {
    bytes = new byte[capacity];
  }

  void int8(int value) {
    int at = skip(1);
    bytes[at] = (byte) value;
  }

  void int16(int value) {
    setInt16(skip(Short.BYTES), value);
  }

  void int32(int value) {
    setInt32(skip(Integer.BYTES), value);
  }

  void int64(long value) {
    int at = skip(Long.BYTES);
    LONG.set(bytes, at, value);
  }

  void setInt16(int at, int value) {
    SHORT.set(bytes, at, (short) value);
  }

  void setInt32(int at, int value) {
    INT.set(bytes, at, value);
  }

  /** Leaves room for a length, which {@link #endLength} fills in. */
  int beginLength() {
    return skip(Integer.BYTES);
  }

  void endLength(int at) {
    setInt32(at, size - at - Integer.BYTES);
  }

  void bytesOf(Values values, int cell) {
    int length = values.length(cell);
    int at = skip(length);
    System.arraycopy(values.heap(), values.start(cell), bytes, at, length);
  }

  void ascii(String text) {
    for (int i = 0; i < text.length(); i++) {
      int8(text.charAt(i));
    }
  }

  /**
   * Escapes what was written since {@code from}, in place.
   *
   * @param escapes for each byte, what follows the backslash that replaces it; 0 to leave it
   */
  void escape(int from, byte[] escapes) {
    int end = size;
    int extra = 0;
    for (int i = from; i < end; i++) {
      extra += escapes[bytes[i] & 0xFF] == 0 ? 0 : 1;
    }
    skip(extra);
    for (int i = end - 1; extra > 0; i--) {
      byte escape = escapes[bytes[i] & 0xFF];
      bytes[i + extra] = escape == 0 ? bytes[i] : escape;
      if (escape != 0) {
        bytes[i + --extra] = '\\';
      }
    }
  }

  /** A table for {@link #escape}. */
  static byte[] escapes(String characters, String replacements) {
    byte[] table = new byte[256];
    for (int i = 0; i < characters.length(); i++) {
      table[characters.charAt(i)] = (byte) replacements.charAt(i);
    }
    return table;
  }

  /** Claims room, and returns where it starts. It may replace the array. */
  int skip(int length) {
    int at = size;
    size += length;
    if (size > bytes.length) {
      bytes = Arrays.copyOf(bytes, size + size / 2);
    }
    return at;
  }

  byte[] array() {
    return bytes;
  }

  byte[] copy() {
    return Arrays.copyOf(bytes, size);
  }

  int size() {
    return size;
  }

  void clear() {
    size = 0;
  }

  private static VarHandle view(Class<?> type) {
    return MethodHandles.byteArrayViewVarHandle(type, ByteOrder.BIG_ENDIAN);
  }
}
