package io.lockstep.core.kafka;

import io.lockstep.api.ledger.Partition;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.kafka.common.TopicPartition;

/** Between Kafka's name for a partition and the one that sinks know. */
final class Partitions {
  private Partitions() {}

  static TopicPartition toKafka(Partition partition) {
    return new TopicPartition(partition.topic(), partition.number());
  }

  static Partition of(TopicPartition partition) {
    return new Partition(partition.topic(), partition.partition());
  }

  static List<Partition> of(Collection<TopicPartition> partitions) {
    return partitions.stream().map(Partitions::of).toList();
  }

  static <T> Map<Partition, Long> offsets(Map<TopicPartition, T> map, Function<T, Long> offset) {
    Map<Partition, Long> offsets = new HashMap<>();
    map.forEach((partition, value) -> offsets.put(of(partition), offset.apply(value)));
    return offsets;
  }
}
