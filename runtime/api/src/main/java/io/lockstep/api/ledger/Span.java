package io.lockstep.api.ledger;

/** A partition's offsets from {@code from} up to, and without, {@code to}. */
public record Span(Partition partition, long from, long to) {
  public long length() {
    return Math.max(0, to - from);
  }

  public Span startingAt(long offset) {
    return new Span(partition, offset, to);
  }
}
