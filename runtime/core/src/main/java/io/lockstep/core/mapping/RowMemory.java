package io.lockstep.core.mapping;

import io.lockstep.api.value.Values;

/** The values of all rows between two recyclings, and the limit on them. */
final class RowMemory {
  private final long limit;
  private Values values = new Values();

  RowMemory(long limit) {
    this.limit = limit;
  }

  Values values() {
    return values;
  }

  boolean isFull() {
    return values.footprint() > limit;
  }

  /** Keeps the room, unless one outsize record has stretched it. */
  void recycle() {
    if (Math.max(values.footprint(), values.heap().length) > 2 * limit) {
      values = new Values();
    } else {
      values.clear();
    }
  }
}
