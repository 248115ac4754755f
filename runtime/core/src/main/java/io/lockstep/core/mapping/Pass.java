package io.lockstep.core.mapping;

import static java.util.Objects.requireNonNull;

import io.lockstep.api.batch.Action;
import io.lockstep.api.batch.Rows;
import io.lockstep.api.batch.Write;
import io.lockstep.api.ledger.Partition;
import io.lockstep.api.problem.BadRecord;
import io.lockstep.core.log.LogRecord;
import io.lockstep.core.mapping.plan.Growth;
import io.lockstep.core.mapping.plan.Plan;
import io.lockstep.core.mapping.read.Incoming;
import io.lockstep.core.mapping.schema.DraftTable;
import io.lockstep.core.settings.TopicSettings.BadRecords;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One walk over a topic's records.
 *
 * <p>A record that needs a table or columns is tried against a draft that has them, and the draft
 * is kept only if the record is good. So each record meets the table that it would have met alone,
 * and the database still sees one change, at the end. The records are then walked again. If the
 * database refuses a name, a pass that makes the changes one by one finds whose it was.
 */
final class Pass {
  private final Destination destination;
  private final Incoming incoming;
  private final RowMemory memory;
  private final boolean stops;
  private final boolean oneByOne;
  private final List<Mapped.Bad> bad = new ArrayList<>();
  private @Nullable Filling filling;
  private @Nullable DraftTable draft;
  private int passedOver;
  private long setAside;
  private boolean outdated;
  private boolean changed;

  /** Rows, and the plan that makes them. */
  private record Filling(Plan plan, Rows rows) {}

  Pass(Destination destination, Incoming incoming, RowMemory memory, boolean oneByOne) {
    this.oneByOne = oneByOne;
    this.destination = destination;
    this.incoming = incoming;
    this.memory = memory;
    this.stops = destination.settings().badRecords() == BadRecords.STOP;
  }

  /**
   * Returns null if the table has changed, or was changed, so that another pass is needed.
   *
   * @throws BadRecord if the database refuses a name in a change that several records share
   */
  @Nullable Mapped over(List<LogRecord> records) {
    int taken = 0;
    Partition stopped = null;
    for (LogRecord record : records) {
      if (memory.isFull(setAside) || outdated) {
        break;
      }
      if (!record.partition().equals(stopped)) {
        try {
          take(record, taken);
        } catch (BadRecord refusal) {
          bad.add(new Mapped.Bad(taken, refusal.fault()));
          stopped = stops ? record.partition() : null;
          setAside += record.size();
        }
      }
      taken++;
    }
    return outdated || changed ? null : finish(taken);
  }

  private @Nullable Mapped finish(int taken) {
    Write write = null;
    if (draft != null) {
      destination.apply(draft.change());
      return null;
    }
    if (filling != null && filling.rows().size() > 0) {
      write = new Write(filling.plan().target(), filling.rows(), stops);
    }
    memory.setAside(setAside);
    return new Mapped(write, bad, taken, passedOver);
  }

  private void take(LogRecord record, int origin) {
    Action action = incoming.read(record);
    if (action == null) {
      passedOver++;
      return;
    }
    if (filling == null) {
      Plan plan = destination.plan();
      filling = plan == null ? null : fillingBy(plan);
    }
    if (filling == null && action != Action.WRITE) {
      passedOver++; // There is no table yet, so nothing to delete.
      return;
    }
    try {
      if (filling == null || !filling.plan().write(incoming, action, origin, filling.rows())) {
        outdated = destination.refresh();
        if (!outdated) {
          grow(action, origin);
        }
      }
    } catch (BadRecord refusal) {
      outdated = destination.refresh();
      throw refusal;
    }
  }

  private void grow(Action action, int origin) {
    Growth growth = destination.growth();
    DraftTable grown =
        filling == null
            ? growth.create(incoming)
            : growth.extend(filling.plan(), draft, incoming, action);
    Filling trial = fillingBy(destination.trialPlan(grown));
    if (!trial.plan().write(incoming, action, origin, trial.rows())) {
      throw new IllegalStateException("a draft lacks columns for the record that it was made for");
    }
    if (oneByOne) {
      trial.rows().removeLast();
      destination.apply(grown.change());
      filling = fillingBy(requireNonNull(destination.plan()));
      changed = true;
    } else {
      filling = trial;
      draft = grown;
    }
  }

  private Filling fillingBy(Plan plan) {
    return new Filling(plan, new Rows(memory.values(), plan.target().table().columns().size()));
  }
}
