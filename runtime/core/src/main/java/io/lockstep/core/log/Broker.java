package io.lockstep.core.log;

import static java.util.stream.Collectors.toSet;

import io.lockstep.api.ledger.Partition;
import io.lockstep.api.ledger.Position;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Questions to the Kafka cluster, from any thread. Each is answered within seconds, or throws
 * {@link io.lockstep.api.problem.Outage}, or {@link io.lockstep.api.problem.Misconfiguration} if
 * the cluster refuses the login or a right.
 */
public interface Broker {
  int brokerCount();

  /** The names of all topics but Kafka's own. */
  Set<String> topics();

  /** Describes those of the topics that exist. */
  Map<String, Topic> describe(Collection<String> topics);

  /** Those of the positions whose topics still have the ids that are stored in them. */
  default Set<Position> inSameTopics(Collection<Position> positions) {
    Map<String, Topic> topics =
        describe(positions.stream().map(at -> at.partition().topic()).collect(toSet()));
    return positions.stream()
        .filter(
            at -> {
              Topic topic = topics.get(at.partition().topic());
              return topic != null && topic.id().equals(at.topicId());
            })
        .collect(toSet());
  }

  /** The first offset that each partition still holds. */
  Map<Partition, Long> starts(Collection<Partition> partitions);

  /** The offset after each partition's last record, committed or not. */
  Map<Partition, Long> ends(Collection<Partition> partitions);

  /** The same, with each partition's present leader epoch. */
  Map<Partition, Tip> tips(Collection<Partition> partitions);

  /** How far each partition can be read: up to its first open transaction, or its end. */
  Map<Partition, Long> stableEnds(Collection<Partition> partitions);

  /** Each partition's first record stamped at or after the instant, or else its stable end. */
  Map<Partition, Long> offsetsAt(Collection<Partition> partitions, Instant instant);

  /** How long a topic keeps its tombstones; empty if it is not compacted, or will not say. */
  Optional<Duration> tombstoneLife(String topic);

  /** The offsets that a consumer group has committed. */
  Map<Partition, Long> committed(String group);

  /** The client ids of a consumer group's members. */
  List<String> members(String group);

  /**
   * Where a log ends.
   *
   * @param leaderEpoch {@link io.lockstep.api.ledger.Position#NO_EPOCH} if the broker does not say
   */
  record Tip(long end, int leaderEpoch) {}
}
