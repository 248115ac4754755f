package io.lockstep.sink.postgres;

import static io.lockstep.sink.jdbc.Verdict.Meaning.FORBIDDEN;
import static java.util.Objects.requireNonNullElse;

import io.lockstep.api.problem.Problem;
import io.lockstep.sink.jdbc.Classifier;
import io.lockstep.sink.jdbc.Diagnosis;
import io.lockstep.sink.jdbc.Endpoint;
import io.lockstep.sink.jdbc.Verdict;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.postgresql.util.PSQLException;
import org.postgresql.util.ServerErrorMessage;

/**
 * What PostgreSQL's errors mean. The server's message, detail and context quote rows, and so may a
 * trigger's text: the words here come from the SQLSTATE and from names alone.
 */
final class PgErrors implements Classifier {
  /** Raised by Lockstep's own statements. */
  static final String NO_ROW_TO_KEEP = "LS001";

  static final String IDENTITY_DIFFERS = "LS002";

  private final Endpoint endpoint;

  PgErrors(Endpoint endpoint) {
    this.endpoint = endpoint;
  }

  @Override
  public Verdict classify(SQLException error, @Nullable String table) {
    // Without a code, the pool or the driver has failed and the server has said nothing.
    String code = requireNonNullElse(error.getSQLState(), "08000");
    ServerErrorMessage report = report(error);
    Diagnosis diagnosis = isAboutTls(error) ? Rule.TLS : diagnose(code, report);
    String constraint = isRaised(report) ? null : report.getConstraint();
    Problem problem = endpoint.problem(diagnosis, table, constraint, "SQLSTATE " + code);
    if (diagnosis.meaning() == FORBIDDEN) {
      problem = Grants.missing(report, endpoint, table).orElse(problem);
    }
    return new Verdict(diagnosis.meaning(), isRaised(report) ? null : report.getColumn(), problem);
  }

  private static Diagnosis diagnose(String code, ServerErrorMessage report) {
    return switch (code + " " + report.getRoutine()) {
      case "23514 ExecFindPartition" -> Rule.NO_PARTITION;
      case "42501 ExecWithCheckOptions" -> Rule.ROW_SECURITY;
      case "54000 GetNewTransactionId", "54000 GetNewMultiXactId" -> Rule.WRAPAROUND;
      default -> Rule.diagnose(code);
    };
  }

  /** The driver gives these the code of a lost connection, and words in the JVM's language. */
  private static boolean isAboutTls(SQLException error) {
    return Arrays.stream(requireNonNullElse(error.getNextException(), error).getStackTrace())
        .anyMatch(frame -> frame.getClassName().startsWith("org.postgresql.ssl."));
  }

  /** Whether a user's function wrote the error, and may have put anything in any field. */
  private static boolean isRaised(ServerErrorMessage report) {
    return "exec_stmt_raise".equals(report.getRoutine())
        && !IDENTITY_DIFFERS.equals(report.getSQLState())
        && !NO_ROW_TO_KEEP.equals(report.getSQLState());
  }

  /** Whether the error may come from reading a value as its column's type. */
  static boolean mayBeAboutType(SQLException error) {
    return requireNonNullElse(error.getSQLState(), "").startsWith("22")
        || report(error).getDatatype() != null;
  }

  /** The server's own words, if they are about a statement's text and so hold no row. */
  static Optional<String> complaintAboutText(SQLException error) {
    String code = requireNonNullElse(error.getSQLState(), "");
    return code.matches("(42|22|0A|3F|55000).*") && !code.equals("42501")
        ? Optional.ofNullable(report(error).getMessage())
        : Optional.empty();
  }

  /** An error of our own, in the form that the server gives it. */
  static SQLException noRowToKeep(String column) {
    return new PSQLException(new ServerErrorMessage("C" + NO_ROW_TO_KEEP + "\0c" + column + "\0"));
  }

  private static ServerErrorMessage report(SQLException error) {
    SQLException first = requireNonNullElse(error.getNextException(), error);
    ServerErrorMessage report =
        first instanceof PSQLException server ? server.getServerErrorMessage() : null;
    return report == null ? new ServerErrorMessage("") : report;
  }
}
