package io.lockstep.core.commit;

import io.lockstep.api.Sink;
import io.lockstep.api.batch.Batch;
import io.lockstep.api.batch.Outcome;
import io.lockstep.api.ledger.Partition;
import io.lockstep.api.ledger.Position;
import io.lockstep.api.ledger.RecordId;
import io.lockstep.api.problem.Outage;
import io.lockstep.api.problem.ProblemException;
import io.lockstep.core.log.Broker;
import io.lockstep.core.log.LogRecord;
import io.lockstep.core.mapping.Mapper;
import io.lockstep.core.settings.Settings;
import io.lockstep.core.settings.TopicSettings.BadRecords;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;

/**
 * Takes fetched records into the database: as one batch if all goes well, and as several if records
 * are bad or tables change. It serves one thread. The argument for it is in docs/design.md.
 */
public final class Delivery {
  /** This many failed tries mean no headway, beyond the two that it takes to stop a partition. */
  private static final int MOST_TRIES_WITHOUT_COMMIT = 1_000;

  /** A record is copied several times on its way, so a process takes outsize ones in turn. */
  private static final Object OUTSIZE_TURN = new Object();

  private final Settings settings;
  private final Broker broker;
  private final Sink sink;
  private final Mapper mapper;
  private final CommitMeters meters;

  public Delivery(Settings settings, Broker broker, Sink sink, Mapper mapper, CommitMeters meters) {
    this.settings = settings;
    this.broker = broker;
    this.sink = sink;
    this.mapper = mapper;
    this.meters = meters;
  }

  /**
   * Delivers the slices, or as much of them as it gets to before {@code givingUp} turns true.
   *
   * @param outsize whether one of their records {@linkplain LogRecord#isOutsize is}
   */
  public Report deliver(List<Slice> slices, boolean outsize, BooleanSupplier givingUp) {
    if (!outsize) {
      return report(slices, givingUp);
    }
    synchronized (OUTSIZE_TURN) {
      try {
        return report(slices, givingUp);
      } finally {
        mapper.recycle();
      }
    }
  }

  private Report report(List<Slice> slices, BooleanSupplier givingUp) {
    try {
      Backlog backlog = new Backlog(fromStoredTopics(slices));
      drain(backlog, givingUp);
      Map<Partition, Verdict> verdicts = backlog.verdicts();
      for (Verdict verdict : verdicts.values()) {
        if (verdict.hold() != null) {
          sink.ledger().hold(verdict.position(), verdict.hold());
        }
      }
      return new Report(verdicts, null);
    } catch (ProblemException e) {
      meters.retried();
      return new Report(Map.of(), e.problem());
    }
  }

  /**
   * Records carry no topic id. But ids are never reused: if a topic has the stored id now, after
   * the fetch, then it had it during the fetch.
   */
  private List<Slice> fromStoredTopics(List<Slice> slices) {
    Set<Position> sound = broker.inSameTopics(slices.stream().map(Slice::from).toList());
    return slices.stream().filter(slice -> sound.contains(slice.from())).toList();
  }

  private void drain(Backlog backlog, BooleanSupplier givingUp) {
    int tries = 0;
    while (!backlog.isEmpty() && !givingUp.getAsBoolean()) {
      if (++tries > MOST_TRIES_WITHOUT_COMMIT + 2 * backlog.stoppedPartitions()) {
        throw new Outage("the tables change faster than a batch commits", "Let the changes finish");
      }
      Draft draft = new Draft(backlog, settings, mapper);
      if (draft.isEmpty()) {
        backlog.reconsider();
        continue;
      }
      Batch batch = draft.batch();
      Outcome outcome = meters.timeCommit(() -> sink.commit(batch));
      if (outcome instanceof Outcome.Committed) {
        batch.advances().forEach(advance -> backlog.stored(advance.to()));
        backlog.reconsider();
        meters.committed(draft, batch);
        tries = 0;
      } else if (outcome instanceof Outcome.Fenced) {
        meters.fenced();
        return;
      } else {
        learn(outcome, draft, backlog);
      }
    }
  }

  private void learn(Outcome failure, Draft draft, Backlog backlog) {
    if (failure instanceof Outcome.Rejected rejected) {
      rejected(rejected.refusals(), draft, backlog);
    } else if (failure instanceof Outcome.Outdated outdated) {
      mapper.forget(draft.topic(outdated.write()));
      backlog.reconsider();
    } else if (failure instanceof Outcome.Blocked blocked) {
      blocked(blocked, draft, backlog);
      backlog.reconsider();
    } else if (failure instanceof Outcome.Unavailable unavailable) {
      throw new Outage(unavailable.problem());
    } else {
      // It may have committed. Only the stored offsets can tell, and they are read next.
      throw new Outage(((Outcome.Unknown) failure).problem());
    }
  }

  private void rejected(List<Outcome.Refusal> refusals, Draft draft, Backlog backlog) {
    if (refusals.isEmpty()) {
      halve(draft, backlog);
    }
    long room = settings.batchMaxBytes();
    for (Outcome.Refusal refusal : refusals) {
      LogRecord refused = draft.record(refusal.write(), refusal.origin());
      RecordId record = refused.id();
      if (settings.topic(record.partition().topic()).badRecords() == BadRecords.STOP) {
        backlog.stop(record, Holds.badRecord(record, refusal.fault()));
        backlog.endBatchBefore(record);
        return;
      }
      backlog.refuse(record, refusal.fault());
      backlog.endBatchBefore(new RecordId(record.partition(), record.offset() + 1));
      // A dead letter has all of its bytes, where the record may have borrowed most.
      room -= refused.size();
      if (room <= 0) {
        return;
      }
    }
  }

  /** No row is refused in its turn, yet together they are. */
  private static void halve(Draft draft, Backlog backlog) {
    List<LogRecord> written = draft.written();
    if (written.size() > 1) {
      backlog.endBatchBefore(written.get(written.size() / 2).id());
    }
  }

  private void blocked(Outcome.Blocked blocked, Draft draft, Backlog backlog) {
    if (blocked.origin().isPresent()) {
      RecordId record = draft.record(blocked.write(), blocked.origin().getAsInt()).id();
      backlog.stop(record, Holds.obstacle(record.partition(), blocked.problem()));
    } else {
      draft.stop(
          draft.topic(blocked.write()), partition -> Holds.obstacle(partition, blocked.problem()));
    }
  }
}
