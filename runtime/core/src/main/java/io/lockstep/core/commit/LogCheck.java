package io.lockstep.core.commit;

import static java.util.stream.Collectors.groupingBy;

import io.lockstep.api.ledger.Hold;
import io.lockstep.api.ledger.Partition;
import io.lockstep.api.ledger.Position;
import io.lockstep.api.ledger.Standing;
import io.lockstep.core.log.Broker;
import io.lockstep.core.log.Topic;
import io.lockstep.core.settings.Settings;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Asks whether the log still goes on from stored positions, with nothing lost in between. */
public final class LogCheck {
  private final Settings settings;
  private final Broker broker;
  private final InstantSource clock;

  public LogCheck(Settings settings, Broker broker, InstantSource clock) {
    this.settings = settings;
    this.broker = broker;
    this.clock = clock;
  }

  /**
   * The reason to wait, for each partition that has one. It changes nothing.
   *
   * @param standings of partitions whose topics are among {@code topics}
   * @param unreadable positions from which a consumer could not go on
   */
  public Map<Partition, Hold> holds(
      List<Standing> standings, Map<String, Topic> topics, Set<Position> unreadable) {
    Map<Partition, Hold> holds = new HashMap<>();
    List<Standing> open = new ArrayList<>();
    for (Standing standing : standings) {
      Position at = standing.position();
      Topic topic = Objects.requireNonNull(topics.get(at.partition().topic()));
      if (!topic.id().equals(at.topicId())) {
        holds.put(at.partition(), Holds.recreated(at));
      } else if (standing.hold() != null && standing.hold().reason() == Hold.Reason.LOG_TRUNCATED) {
        holds.put(at.partition(), standing.hold());
      } else if (topic.leaderless().contains(at.partition().number())) {
        holds.put(at.partition(), Holds.unserved(at.partition()));
      } else {
        open.add(standing);
      }
    }
    if (!open.isEmpty()) {
      checkBounds(open, unreadable, holds);
    }
    return holds;
  }

  private void checkBounds(
      List<Standing> standings, Set<Position> unreadable, Map<Partition, Hold> holds) {
    Map<Partition, Long> starts = broker.starts(partitions(standings));
    Map<Partition, Broker.Tip> tips = broker.tips(partitions(standings));
    List<Standing> behind = new ArrayList<>();
    for (Standing standing : standings) {
      Position at = standing.position();
      long start = Objects.requireNonNull(starts.get(at.partition()));
      Broker.Tip tip = Objects.requireNonNull(tips.get(at.partition()));
      // A consumer that is told of an epoch ahead of the leader's waits for it in silence.
      boolean laterEpoch =
          tip.leaderEpoch() != Position.NO_EPOCH && at.leaderEpoch() > tip.leaderEpoch();
      if (at.nextOffset() < start) {
        holds.put(at.partition(), Holds.expired(at, start));
      } else if (at.nextOffset() > tip.end() || laterEpoch || unreadable.contains(at)) {
        holds.put(at.partition(), Holds.truncated(at));
      } else if (at.nextOffset() < tip.end() && at.table() != null) {
        behind.add(standing);
      }
    }
    behind.stream()
        .collect(groupingBy(standing -> standing.position().partition().topic()))
        .forEach(
            (topic, ofTopic) -> {
              if (settings.topic(topic).tombstonesDelete()) {
                broker.tombstoneLife(topic).ifPresent(life -> checkPause(ofTopic, life, holds));
              }
            });
  }

  /** A long pause is harmless if the topic was quiet: then the next record is still young. */
  private void checkPause(List<Standing> behind, Duration life, Map<Partition, Hold> holds) {
    List<Standing> paused = behind.stream().filter(at -> at.age().compareTo(life) > 0).toList();
    if (paused.isEmpty()) {
      return;
    }
    Map<Partition, Long> young = broker.offsetsAt(partitions(paused), clock.instant().minus(life));
    for (Standing standing : paused) {
      Position at = standing.position();
      if (Objects.requireNonNull(young.get(at.partition())) > at.nextOffset()) {
        holds.put(at.partition(), Holds.tombstonesGone(at, life));
      }
    }
  }

  private static List<Partition> partitions(List<Standing> standings) {
    return standings.stream().map(standing -> standing.position().partition()).toList();
  }
}
