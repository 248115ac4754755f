package io.lockstep.core.simulation;

import io.lockstep.api.ledger.Partition;
import io.lockstep.core.log.Topic;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;

/**
 * Kafka's topics as plain lists. It remembers what retention and deletion take, for the checkers.
 */
final class ModelLog {
  /** What lies at an offset. */
  enum Sort {
    GOOD,
    UNDECODABLE,
    REFUSED,
    ABORTED,
    /** A transaction's marker, or a record that was compacted away. */
    GAP;

    boolean isCommitted() {
      return this != ABORTED && this != GAP;
    }
  }

  /** An entry's serial is unique among all partitions of all topics, and rises with its offset. */
  record Entry(int serial, long offset, Sort sort) {}

  /** One partition of one topic id. */
  static final class Segment {
    final List<Entry> entries = new ArrayList<>();
    long start;
    long stableEnd;
  }

  private final Map<String, Topic> topics = new TreeMap<>();
  private final Map<String, Segment> segments = new HashMap<>();
  private final List<Entry> bySerial = new ArrayList<>();
  private int topicIds;

  /** Makes the topic, in place of any other of that name. */
  void create(String name, int partitions) {
    topics.put(name, new Topic(name, "id" + topicIds++, partitions, Set.of()));
  }

  void addPartition(String name) {
    Topic topic = topics.get(name);
    topics.put(name, new Topic(name, topic.id(), topic.partitionCount() + 1, Set.of()));
  }

  /** Appends a transaction's entries, which may stay behind the stable end for a while. */
  void produce(Partition partition, Random random) {
    Segment segment = segment(partition);
    boolean aborted = random.nextInt(5) == 0;
    for (int count = random.nextInt(1, 8); count > 0; count--) {
      append(segment, aborted ? Sort.ABORTED : sort(random));
    }
    if (random.nextBoolean()) {
      append(segment, Sort.GAP);
    }
    if (random.nextInt(4) > 0) {
      segment.stableEnd = segment.entries.size();
    }
  }

  void expire(Partition partition, Random random) {
    Segment segment = segment(partition);
    segment.start = random.nextLong(segment.start, segment.stableEnd + 1);
  }

  void endTransactions() {
    segments.values().forEach(segment -> segment.stableEnd = segment.entries.size());
  }

  Map<String, Topic> topics() {
    return topics;
  }

  String topicId(Partition partition) {
    return topics.get(partition.topic()).id();
  }

  List<Partition> partitions() {
    return topics.values().stream().flatMap(topic -> topic.partitions().stream()).toList();
  }

  Segment segment(Partition partition) {
    return segment(partition, topicId(partition));
  }

  Segment segment(Partition partition, String topicId) {
    return segments.computeIfAbsent(topicId + "/" + partition.number(), key -> new Segment());
  }

  Entry entry(int serial) {
    return bySerial.get(serial);
  }

  private void append(Segment segment, Sort sort) {
    Entry entry = new Entry(bySerial.size(), segment.entries.size(), sort);
    bySerial.add(entry);
    segment.entries.add(entry);
  }

  private static Sort sort(Random random) {
    return switch (random.nextInt(25)) {
      case 0 -> Sort.UNDECODABLE;
      case 1 -> Sort.REFUSED;
      case 2, 3 -> Sort.GAP;
      default -> Sort.GOOD;
    };
  }
}
