package io.lockstep.core.worker;

import io.lockstep.api.problem.Problem;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a worker shows to other threads.
 *
 * @param turnedAt when its latest turn began, by the monotonic clock
 */
public record WorkerStatus(
    State state, @Nullable Problem outage, List<PartitionStatus> partitions, long turnedAt) {

  /** A worker is in exactly one of these. */
  public enum State {
    /** The group has not given it its share yet. */
    JOINING,
    /** Waits for records. */
    IDLE,
    /** Reads the stored offsets. */
    SYNCING,
    /** A batch is on its way to the database. */
    WRITING,
    /** A server is away; it keeps trying. */
    OUTAGE,
    STOPPED
  }
}
