package io.lockstep.core.commit;

import static java.util.stream.Collectors.toSet;

import io.lockstep.api.Sink;
import io.lockstep.api.ledger.Hold;
import io.lockstep.api.ledger.Ledger;
import io.lockstep.api.ledger.Partition;
import io.lockstep.api.ledger.Position;
import io.lockstep.api.ledger.Standing;
import io.lockstep.api.problem.NeedsDecision;
import io.lockstep.api.problem.Problem;
import io.lockstep.api.problem.ProblemException;
import io.lockstep.core.log.Broker;
import io.lockstep.core.log.Topic;
import io.lockstep.core.settings.Settings;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The one cure for every doubt: read where partitions stand in the database, and see that the log
 * goes on from there.
 */
public final class Resync {
  /**
   * What a worker wants to know.
   *
   * @param reading where it believes that some of the partitions stand; if right, these need no
   *     more checks
   * @param unreadable positions from which its consumer could not go on
   */
  public record Request(
      Collection<Partition> partitions, Set<Position> reading, Set<Position> unreadable) {}

  private final Settings settings;
  private final Broker broker;
  private final Ledger ledger;
  private final TopicRules rules;
  private final LogCheck logCheck;

  public Resync(Settings settings, Broker broker, Sink sink, InstantSource clock) {
    this.settings = settings;
    this.broker = broker;
    this.ledger = sink.ledger();
    this.rules = new TopicRules(settings, sink.catalog());
    this.logCheck = new LogCheck(settings, broker, clock);
  }

  /** Gives a verdict on each partition that exists. */
  public Report resync(Request request) {
    try {
      return new Report(verdicts(request), null);
    } catch (ProblemException e) {
      return new Report(Map.of(), e.problem());
    }
  }

  private Map<Partition, Verdict> verdicts(Request request) {
    // The database first: if both are away, the pipeline's own thread names Kafka.
    Map<Partition, Standing> standings = standings();
    Map<String, Topic> topics =
        broker.describe(request.partitions().stream().map(Partition::topic).collect(toSet()));
    List<Partition> partitions =
        request.partitions().stream().filter(p -> topics.containsKey(p.topic())).toList();
    standings = enlisted(standings, partitions, topics);
    Map<String, Problem> unfit = rules.problems(topics.values(), standings.values());

    Map<Partition, Verdict> verdicts = new HashMap<>();
    List<Standing> doubted = new ArrayList<>();
    for (Partition partition : partitions) {
      Standing standing = standings.get(partition);
      if (standing == null) {
        continue;
      }
      Position at = standing.position();
      Problem problem = unfit.get(partition.topic());
      if (problem != null) {
        verdicts.put(partition, noted(standing, Holds.settings(partition, problem)));
      } else if (request.reading().contains(at) && at.topicId().equals(id(topics, partition))) {
        verdicts.put(partition, new Verdict(at, null));
      } else {
        doubted.add(standing);
      }
    }
    Map<Partition, Hold> holds = logCheck.holds(doubted, topics, request.unreadable());
    for (Standing standing : doubted) {
      Partition partition = standing.position().partition();
      verdicts.put(partition, noted(standing, holds.get(partition)));
    }
    return verdicts;
  }

  /** All standings, once partitions that came after the first start have theirs. */
  private Map<Partition, Standing> enlisted(
      Map<Partition, Standing> standings, List<Partition> partitions, Map<String, Topic> topics) {
    List<Partition> newcomers =
        partitions.stream()
            .filter(p -> !standings.containsKey(p))
            .filter(p -> topic(topics, p).serves(p))
            .toList();
    if (newcomers.isEmpty()) {
      return standings;
    }
    if (ledger.pipelineId().isEmpty()) {
      throw new NeedsDecision(
          "the database no longer has any record of the pipeline " + settings.name(),
          "Restore the schema lockstep, or restart the workers to begin anew at start.from");
    }
    ledger.enlist(
        broker.starts(newcomers).entrySet().stream()
            .map(
                start ->
                    Position.start(start.getKey(), id(topics, start.getKey()), start.getValue()))
            .toList());
    return standings();
  }

  private Map<Partition, Standing> standings() {
    Map<Partition, Standing> standings = new HashMap<>();
    ledger.standings().forEach(row -> standings.put(row.position().partition(), row));
    return standings;
  }

  /** Keeps the stored hold, which {@code status} shows, in step; an idle worker writes nothing. */
  private Verdict noted(Standing standing, @Nullable Hold hold) {
    Hold stored = standing.hold();
    boolean cured = hold == null && stored != null && stored.reason().doubtsPosition();
    if (cured || (hold != null && !hold.equals(stored))) {
      ledger.hold(standing.position(), hold);
    }
    return new Verdict(standing.position(), hold);
  }

  private static String id(Map<String, Topic> topics, Partition partition) {
    return topic(topics, partition).id();
  }

  private static Topic topic(Map<String, Topic> topics, Partition partition) {
    return Objects.requireNonNull(topics.get(partition.topic()));
  }
}
