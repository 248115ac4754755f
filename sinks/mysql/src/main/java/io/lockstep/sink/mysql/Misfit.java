package io.lockstep.sink.mysql;

import static java.util.Objects.requireNonNull;

import io.lockstep.api.problem.Problem;
import io.lockstep.sink.jdbc.Diagnosis;
import io.lockstep.sink.jdbc.Verdict;
import java.sql.SQLException;

/** A value that is refused before it is sent, because the server would change it or guess. */
final class Misfit extends SQLException {
  private final String column;
  private final String remedy;

  Misfit(String column, String cause, String remedy) {
    super(cause);
    this.column = column;
    this.remedy = remedy;
  }

  static Misfit of(MyColumn column, String cause) {
    return new Misfit(column.name(), cause, Diagnosis.FIX_ROW);
  }

  static Misfit outOfRange(MyColumn column) {
    return of(column, "the value is outside what " + column.column().typeName() + " holds");
  }

  static Misfit noValue(MyColumn column) {
    return new Misfit(
        column.name(),
        "the row has no value for a column that is NOT NULL",
        Diagnosis.NO_VALUE.remedy());
  }

  static Misfit noRowToKeep(MyColumn column) {
    return new Misfit(
        column.name(),
        "the record leaves a value unchanged, and the table has no row to keep it from",
        Diagnosis.NO_ROW_TO_KEEP.remedy());
  }

  Verdict verdict() {
    return new Verdict(
        Verdict.Meaning.REFUSED, column, new Problem(requireNonNull(getMessage()), remedy));
  }
}
