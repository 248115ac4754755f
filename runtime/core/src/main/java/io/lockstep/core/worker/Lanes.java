package io.lockstep.core.worker;

import static java.util.stream.Collectors.toSet;

import io.lockstep.api.ledger.Partition;
import io.lockstep.api.ledger.Position;
import io.lockstep.core.commit.Resync;
import io.lockstep.core.log.Feed;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** The partitions that one worker has. */
final class Lanes {
  private final Map<Partition, Lane> lanes = new LinkedHashMap<>();
  private final Feed feed;

  Lanes(Feed feed) {
    this.feed = feed;
  }

  void assign(Collection<Partition> partitions) {
    partitions.forEach(partition -> lanes.put(partition, new Lane(partition, feed)));
  }

  void revoke(Collection<Partition> partitions) {
    partitions.forEach(lanes::remove);
  }

  @SuppressWarnings("ReferenceEquality") // A partition that comes back gets a new lane.
  boolean has(Lane lane) {
    return lanes.get(lane.partition()) == lane;
  }

  void add(Feed.Fetched fetched) {
    Lane lane = lanes.get(fetched.partition());
    if (lane != null) {
      lane.add(fetched);
    }
  }

  void outOfRange(Partition partition, long offset) {
    Lane lane = lanes.get(partition);
    if (lane != null) {
      lane.outOfRange(offset);
    }
  }

  long bytes() {
    return lanes.values().stream().mapToLong(Lane::bytes).sum();
  }

  List<Lane> withSlices() {
    return lanes.values().stream().filter(Lane::hasSlice).toList();
  }

  /** All but those that wait for a later retry. */
  List<Lane> toResync(long now) {
    return lanes.values().stream()
        .filter(lane -> lane.isReading() || lane.untilRetry(now) == 0)
        .toList();
  }

  /** Nanoseconds until a paused lane wants a resync. */
  long untilRetry(long now) {
    return lanes.values().stream()
        .filter(lane -> !lane.isReading())
        .mapToLong(lane -> lane.untilRetry(now))
        .min()
        .orElse(Long.MAX_VALUE);
  }

  static Resync.Request request(List<Lane> lanes) {
    return new Resync.Request(
        lanes.stream().map(Lane::partition).toList(),
        lanes.stream().filter(Lane::isReading).map(Lane::stored).collect(toSet()),
        lanes.stream().flatMap(lane -> lane.unreadable().stream()).collect(toSet()));
  }

  List<Position> stored() {
    return statuses().stream().map(PartitionStatus::stored).filter(Objects::nonNull).toList();
  }

  List<PartitionStatus> statuses() {
    return lanes.values().stream().map(Lane::status).toList();
  }
}
