package io.lockstep.api.ledger;

import org.jspecify.annotations.Nullable;

/**
 * How far a partition has been applied: every record below {@code nextOffset}, and no other.
 *
 * @param topicId tells the topic from a later one of the same name
 * @param generation rises whenever a person moves the position
 * @param leaderEpoch of the last record read, to notice a truncated log; or {@link #NO_EPOCH}
 * @param table where the partition's rows went; null until some have, in this generation
 * @param badRun how many records in a row, up to here, became dead letters
 */
public record Position(
    Partition partition,
    String topicId,
    long generation,
    long nextOffset,
    int leaderEpoch,
    @Nullable String table,
    long badRun) {
  public static final int NO_EPOCH = -1;

  private static final long LONG_BAD_RUN = 1_000;

  /** A partition's first position. */
  public static Position start(Partition partition, String topicId, long offset) {
    return new Position(partition, topicId, 0, offset, NO_EPOCH, null, 0);
  }

  /** Whether so many dead letters came in a row that a setting is more likely wrong than they. */
  public boolean endsLongBadRun() {
    return badRun >= LONG_BAD_RUN;
  }

  /** The position after a batch. */
  public Position advanced(long nextOffset, int leaderEpoch, @Nullable String table, long badRun) {
    return new Position(partition, topicId, generation, nextOffset, leaderEpoch, table, badRun);
  }
}
