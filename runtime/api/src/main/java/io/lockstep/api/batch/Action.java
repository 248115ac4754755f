package io.lockstep.api.batch;

/** What one row asks for. */
public enum Action {
  /** Writes the row as the target's mode says. */
  WRITE,
  /** Deletes the row with this key, whatever its version. */
  DELETE,
  /** Sets the named columns of the row with this key, if there is one, whatever its version. */
  MARK,
  /** Empties the table. */
  TRUNCATE
}
