package io.lockstep.core.mapping;

import io.lockstep.core.log.LogRecord;
import java.util.List;

/**
 * Turns records into rows, and makes the tables and columns that the settings allow. It serves one
 * thread.
 *
 * <p>Calls throw {@link io.lockstep.api.problem.Outage} while the database or the registry is away,
 * {@link io.lockstep.api.problem.Obstacle} while a table must be waited for, and {@link
 * io.lockstep.api.problem.Misconfiguration} if the topic's settings do not fit its table.
 */
public interface Mapper {
  /**
   * Maps records of one topic, in which each partition's are together and in order. Where bad
   * records stop a partition, its records after the first bad one are left out.
   */
  Mapped map(String topic, List<LogRecord> records);

  /** Reuses the memory of all rows mapped so far, which must not be read again. */
  void recycle();

  /** Forgets what it knows of a topic's table, which has changed or may have. */
  void forget(String topic);
}
