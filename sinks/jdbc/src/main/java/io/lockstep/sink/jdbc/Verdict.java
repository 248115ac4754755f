package io.lockstep.sink.jdbc;

import io.lockstep.api.problem.Problem;
import org.jspecify.annotations.Nullable;

/**
 * What a database's error means.
 *
 * @param column the column at fault, where the database names one
 */
public record Verdict(Meaning meaning, @Nullable String column, Problem problem) {
  /** The sorts of error that are handled in different ways. */
  public enum Meaning {
    /** A row is at fault. */
    REFUSED,
    /** Some row cannot be written for now, through no fault of its own. */
    ROW_BLOCKED,
    /** A table cannot be used for now. */
    BLOCKED,
    /** The user lacks a right. */
    FORBIDDEN,
    /** A table or its schema is not there. */
    MISSING,
    /** The database refuses the login. */
    LOGIN_REFUSED,
    /** The database undid the transaction, and the same work may pass the next time. */
    ROLLED_BACK,
    /** The database is away or refuses all work, or the connection cannot be trusted. */
    UNAVAILABLE
  }

  /** Whether no table and no row is to blame. */
  public boolean isOutage() {
    return meaning == Meaning.LOGIN_REFUSED
        || meaning == Meaning.ROLLED_BACK
        || meaning == Meaning.UNAVAILABLE;
  }
}
