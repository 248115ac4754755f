package io.lockstep.core.log;

import java.nio.ByteBuffer;

/**
 * A record's value, which may borrow its start from an earlier one. Connect JSON repeats its schema
 * in every record, so a batch then holds several times as many in the same memory.
 */
public final class Payload {
  /** It counts as at least this part of its length, or a poll could go on for minutes. */
  private static final int MOST_SHRINKAGE = 8;

  private final byte[] lender;
  private final int borrowed;
  private final byte[] rest;

  private Payload(byte[] lender, int borrowed, byte[] rest) {
    this.lender = lender;
    this.borrowed = borrowed;
    this.rest = rest;
  }

  public static Payload of(byte[] bytes) {
    return new Payload(bytes, 0, bytes);
  }

  /** Takes the bytes, as those of the value after this one. They borrow if that halves them. */
  public Payload next(ByteBuffer bytes) {
    int length = bytes.remaining();
    int mismatch = ByteBuffer.wrap(lender).mismatch(bytes);
    int common = mismatch < 0 ? length : mismatch;
    int borrows = common > length / 2 ? common : 0;
    byte[] own = new byte[length - borrows];
    bytes.get(bytes.position() + borrows, own);
    return borrows == 0 ? of(own) : new Payload(lender, borrows, own);
  }

  /** The whole value, which must not be changed. */
  public byte[] bytes() {
    return borrowed == 0 ? rest : joinedIn(new byte[length()]);
  }

  /** An array that starts with the value. It is {@code scratch} if that saves making one. */
  public byte[] bytes(byte[] scratch) {
    return borrowed == 0 || scratch.length < length() ? bytes() : joinedIn(scratch);
  }

  public int length() {
    return borrowed + rest.length;
  }

  /** The bytes that it counts for in a batch. */
  public int footprint() {
    return Math.max(rest.length, length() / MOST_SHRINKAGE);
  }

  private byte[] joinedIn(byte[] whole) {
    System.arraycopy(lender, 0, whole, 0, borrowed);
    System.arraycopy(rest, 0, whole, borrowed, rest.length);
    return whole;
  }
}
