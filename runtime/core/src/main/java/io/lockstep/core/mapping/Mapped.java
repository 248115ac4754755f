package io.lockstep.core.mapping;

import io.lockstep.api.batch.Write;
import io.lockstep.api.problem.Fault;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a list of records became. A row's origin, like a bad record's, is the record's index in that
 * list.
 *
 * @param write null if no record made a row
 * @param bad in the order of the records
 * @param taken how many of the records were looked at: all, unless their rows outgrew a batch first
 * @param passedOver how many make no row by design, such as skipped tombstones and heartbeats
 */
public record Mapped(@Nullable Write write, List<Bad> bad, int taken, int passedOver) {
  public record Bad(int origin, Fault fault) {}
}
