package io.lockstep.core.log;

import io.lockstep.api.ledger.Partition;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * A topic as the cluster describes it now.
 *
 * @param leaderless the partitions that no broker serves
 */
public record Topic(String name, String id, int partitionCount, Set<Integer> leaderless) {
  /** Whether a broker can be asked about this partition of the topic. */
  public boolean serves(Partition partition) {
    return partition.number() < partitionCount && !leaderless.contains(partition.number());
  }

  public List<Partition> partitions() {
    return IntStream.range(0, partitionCount).mapToObj(n -> new Partition(name, n)).toList();
  }
}
