package io.lockstep.core.operate;

import io.lockstep.api.ledger.RecordId;
import io.lockstep.api.problem.Fault;
import io.lockstep.core.log.LogRecord;
import java.util.ArrayList;
import java.util.List;

/** How a {@link Replay} went. */
public final class Replayed {
  private static final int MOST_EXAMPLES = 20;

  /** A letter that is still waiting. */
  public record Kept(RecordId id, String why) {}

  private final List<Kept> examples = new ArrayList<>();
  private long replayed;
  private long stillBad;
  private long overtaken;

  Replayed() {}

  public long replayed() {
    return replayed;
  }

  void replayed(int count) {
    replayed += count;
  }

  public long stillBad() {
    return stillBad;
  }

  /** Counts a letter, and gives its offset. */
  long stillBad(LogRecord letter, Fault fault) {
    return keep(++stillBad, letter, fault.toString());
  }

  /** How many were kept because they would undo later records. */
  public long overtaken() {
    return overtaken;
  }

  /** Counts a letter, and gives its offset. */
  long overtaken(LogRecord letter, String why) {
    return keep(++overtaken, letter, why);
  }

  /** The first few that were kept, for either reason. */
  public List<Kept> examples() {
    return examples;
  }

  long handled() {
    return replayed + stillBad + overtaken;
  }

  private long keep(long count, LogRecord letter, String why) {
    if (count <= MOST_EXAMPLES) {
      examples.add(new Kept(letter.id(), why));
    }
    return letter.offset();
  }
}
