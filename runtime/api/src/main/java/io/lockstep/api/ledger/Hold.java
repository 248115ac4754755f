package io.lockstep.api.ledger;

/** Why a partition waits at its stored position. */
public record Hold(Reason reason, String message) {
  /** What has to happen for the partition to go on. */
  public enum Reason {
    /** The next record is bad: fix the table or the settings, or take the record. */
    BAD_RECORD,
    /** The log no longer holds what the position stands for: a person must move it. */
    LOG_CHANGED,
    /** The same, but new records would hide it, so the hold lasts until the position is moved. */
    LOG_TRUNCATED,
    /** The settings do not fit the table. */
    SETTINGS,
    /** The database lacks something, such as a right or a table partition. */
    OBSTACLE;

    /** Whether the position itself is in doubt, rather than the records after it. */
    public boolean doubtsPosition() {
      return this == LOG_CHANGED || this == LOG_TRUNCATED;
    }
  }
}
