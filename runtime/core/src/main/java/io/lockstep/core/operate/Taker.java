package io.lockstep.core.operate;

import io.lockstep.api.Sink;
import io.lockstep.api.batch.Advance;
import io.lockstep.api.batch.Batch;
import io.lockstep.api.batch.Outcome;
import io.lockstep.api.ledger.DeadLetter;
import io.lockstep.api.ledger.Hold;
import io.lockstep.api.ledger.Position;
import io.lockstep.api.ledger.RecordId;
import io.lockstep.api.ledger.Span;
import io.lockstep.api.ledger.Standing;
import io.lockstep.api.problem.NeedsDecision;
import io.lockstep.api.problem.Outage;
import io.lockstep.core.commit.Holds;
import io.lockstep.core.kafka.LogReader;
import io.lockstep.core.log.Broker;
import io.lockstep.core.log.LogRecord;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** Sets aside the record at which a partition has stopped, by a batch like any worker's. */
public final class Taker {
  private final Broker broker;
  private final Sink sink;
  private final LogReader reader;

  public Taker(Broker broker, Sink sink, LogReader reader) {
    this.broker = broker;
    this.sink = sink;
    this.reader = reader;
  }

  /** A record that is a dead letter now. */
  public record Taken(RecordId id, String error) {}

  /** Takes one record from each selected partition that a bad record stops. */
  public List<Taken> take(Selection selection) {
    List<Taken> taken = new ArrayList<>();
    for (Standing standing : sink.ledger().standings()) {
      Position at = standing.position();
      Hold hold = standing.hold();
      if (hold != null
          && hold.reason() == Hold.Reason.BAD_RECORD
          && selection.includes(at.partition())) {
        LogRecord record = first(at).orElseThrow(() -> gone(at));
        // It must be the record that the hold speaks of, and no other that has come to be first.
        String error = Holds.errorOf(record.id(), hold).orElseThrow(() -> gone(at));
        if (commit(at, record, record.deadLetter(error))) {
          taken.add(new Taken(record.id(), error));
        }
      }
    }
    return taken;
  }

  private Optional<LogRecord> first(Position at) {
    if (!isStored(at)) {
      return Optional.empty();
    }
    long end =
        Objects.requireNonNull(broker.stableEnds(List.of(at.partition())).get(at.partition()));
    // As in a worker, only the id after the fetch tells which topic the record came from.
    return reader
        .first(new Span(at.partition(), at.nextOffset(), end))
        .filter(record -> isStored(at));
  }

  private static NeedsDecision gone(Position at) {
    return new NeedsDecision(
        "the record that stopped "
            + at.partition()
            + " is no longer in the topic "
            + at.partition().topic(),
        "Start a worker, and see what it says: lockstep status FILE");
  }

  private boolean isStored(Position at) {
    return broker.inSameTopics(List.of(at)).contains(at);
  }

  private boolean commit(Position at, LogRecord record, DeadLetter letter) {
    Position after =
        at.advanced(record.offset() + 1, record.leaderEpoch(), at.table(), at.badRun() + 1);
    Outcome outcome =
        sink.commit(
            new Batch(List.of(new Advance(at, after)), List.of(), List.of(), List.of(letter)));
    if (outcome instanceof Outcome.Unavailable unavailable) {
      throw new Outage(unavailable.problem());
    }
    if (outcome instanceof Outcome.Unknown unknown) {
      throw new Outage(
          unknown.problem().cause(), "See whether the record was taken: lockstep status FILE");
    }
    return outcome instanceof Outcome.Committed;
  }
}
