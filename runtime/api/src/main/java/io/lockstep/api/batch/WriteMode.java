package io.lockstep.api.batch;

/** What a row does to its table. */
public enum WriteMode {
  INSERT,
  /** Inserts, unless the key is there already. */
  INSERT_OR_IGNORE,
  /** Inserts or updates; columns that the row does not name stay. */
  UPSERT,
  /** Inserts or updates; columns that the row does not name return to their default. */
  REPLACE,
  /** Updates, and never inserts. */
  UPDATE,
  /** Feeds the user's own statement. */
  SQL;

  public boolean needsKey() {
    return this != INSERT && this != SQL;
  }

  public boolean updatesRows() {
    return this == UPSERT || this == REPLACE || this == UPDATE;
  }
}
