package io.lockstep.core.commit;

import io.lockstep.api.ledger.Partition;
import io.lockstep.api.ledger.Position;
import io.lockstep.core.log.LogRecord;
import java.util.List;

/**
 * All of a partition's committed records from a stored position up to {@code end}. The bounds are
 * never taken from the records, since compaction and aborted transactions leave gaps around them.
 */
public record Slice(Position from, List<LogRecord> records, long end, int endEpoch) {

  public Partition partition() {
    return from.partition();
  }

  boolean isEmpty() {
    return end == from.nextOffset();
  }

  /** This slice, cut short so that it ends at its first record at or after {@code offset}. */
  Slice before(long offset) {
    int cut = indexOf(offset);
    if (cut == records.size()) {
      return this;
    }
    // The epoch of the record left out, as the gap before it may reach into that epoch.
    LogRecord leftOut = records.get(cut);
    return new Slice(from, records.subList(0, cut), leftOut.offset(), leftOut.leaderEpoch());
  }

  /** What is left of this slice once a later position is stored. */
  Slice after(Position stored) {
    int cut = indexOf(stored.nextOffset());
    return new Slice(stored, records.subList(cut, records.size()), end, endEpoch);
  }

  /** Leaves the records out, as they must never reach a log. */
  @Override
  public String toString() {
    return partition() + ", offsets " + from.nextOffset() + " to " + end;
  }

  private int indexOf(long offset) {
    int low = 0;
    int high = records.size();
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (records.get(middle).offset() < offset) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }
}
