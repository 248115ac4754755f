package io.lockstep.core.mapping;

import io.lockstep.api.value.Values;

/** The values of all rows between two recyclings, and the limit on them and on dead letters. */
final class RowMemory {
  private final long limit;
  private Values values = new Values();
  private long setAside;

  RowMemory(long limit) {
    this.limit = limit;
  }

  Values values() {
    return values;
  }

  /** Counts the bytes of records that may become dead letters. */
  void setAside(long bytes) {
    setAside += bytes;
  }

  /** Whether it is full, with so many more bytes set aside. */
  boolean isFull(long moreSetAside) {
    return values.footprint() + setAside + moreSetAside > limit;
  }

  /** Keeps the room, unless one outsize record has stretched it. */
  void recycle() {
    setAside = 0;
    if (Math.max(values.footprint(), values.heap().length) > 2 * limit) {
      values = new Values();
    } else {
      values.clear();
    }
  }
}
