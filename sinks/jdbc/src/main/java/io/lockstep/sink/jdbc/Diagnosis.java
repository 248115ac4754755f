package io.lockstep.sink.jdbc;

import static io.lockstep.sink.jdbc.Verdict.Meaning.MISSING;
import static io.lockstep.sink.jdbc.Verdict.Meaning.REFUSED;
import static io.lockstep.sink.jdbc.Verdict.Meaning.UNAVAILABLE;

/**
 * What a kind of error means, in words for {@link Endpoint#problem}. The constants are those that
 * every database has.
 */
public record Diagnosis(Verdict.Meaning meaning, String cause, String remedy) {
  public static final String FIX_ROW =
      "Change the table to take the record, or set the record aside";
  public static final String RETRIED = "Nothing is lost, and the work is tried again";
  private static final String WIDEN = "Widen the column, or set the record aside";

  public static final Diagnosis TOO_LONG =
      new Diagnosis(REFUSED, "the value is too long for its column", WIDEN);
  public static final Diagnosis OUT_OF_RANGE =
      new Diagnosis(REFUSED, "a number is out of range for its column", WIDEN);
  public static final Diagnosis BAD_VALUE =
      refused("{table} cannot take one of the row's values{code}");
  public static final Diagnosis NO_VALUE =
      new Diagnosis(
          REFUSED,
          "the row has no value for a column of {table} that is NOT NULL",
          "Give the column a default or let it be null, or set the record aside");
  public static final Diagnosis FOREIGN_KEY =
      new Diagnosis(
          REFUSED,
          "the row breaks foreign key{constraint} of {table}",
          "Supply the row that it refers to or remove those that refer to it, or set the record aside");
  public static final Diagnosis DUPLICATE =
      new Diagnosis(
          REFUSED,
          "the row repeats a value in unique index{constraint} of {table}",
          "Choose a write.mode that expects repeated keys, or set the record aside");
  public static final Diagnosis CHECK = refused("the row fails check{constraint} of {table}");
  public static final Diagnosis NO_ROW_TO_KEEP =
      new Diagnosis(
          REFUSED,
          "the record leaves a value unchanged, and {table} has no row to keep it from",
          "Load the row with a new snapshot, or set the record aside");
  public static final Diagnosis NO_TABLE =
      new Diagnosis(MISSING, "{table}, or a table that it needs, does not exist", "Create it");
  public static final Diagnosis READ_ONLY =
      new Diagnosis(
          UNAVAILABLE,
          "{server} is read-only",
          "Make it writable, or point connection.url at the primary");
  public static final Diagnosis SESSION_ENDED =
      new Diagnosis(
          UNAVAILABLE, "{server} is stopping or starting, or has ended the session", RETRIED);
  public static final Diagnosis UNREACHABLE =
      new Diagnosis(
          UNAVAILABLE,
          "{server} cannot be reached, or the connection to it was lost",
          "Check that it is running, and that connection.url is right");

  /** A row's fault, for which there is no more specific remedy. */
  public static Diagnosis refused(String cause) {
    return new Diagnosis(REFUSED, cause, FIX_ROW);
  }
}
