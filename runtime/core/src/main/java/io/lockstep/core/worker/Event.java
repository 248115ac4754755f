package io.lockstep.core.worker;

import io.lockstep.api.ledger.Partition;
import java.util.Collection;
import java.util.Map;

/** Everything that happens to a worker, apart from records and the passing of time. */
sealed interface Event {
  record Assigned(Collection<Partition> partitions) implements Event {}

  record Revoked(Collection<Partition> partitions) implements Event {}

  record OutOfRange(Map<Partition, Long> offsets) implements Event {}

  record Resynced(Job job) implements Event {}

  record Delivered(Job job) implements Event {}

  record Shutdown() implements Event {}
}
