package io.lockstep.sink.postgres;

import static io.lockstep.sink.jdbc.Verdict.Meaning.BLOCKED;
import static io.lockstep.sink.jdbc.Verdict.Meaning.FORBIDDEN;
import static io.lockstep.sink.jdbc.Verdict.Meaning.LOGIN_REFUSED;
import static io.lockstep.sink.jdbc.Verdict.Meaning.MISSING;
import static io.lockstep.sink.jdbc.Verdict.Meaning.REFUSED;
import static io.lockstep.sink.jdbc.Verdict.Meaning.ROLLED_BACK;
import static io.lockstep.sink.jdbc.Verdict.Meaning.ROW_BLOCKED;
import static io.lockstep.sink.jdbc.Verdict.Meaning.UNAVAILABLE;
import static java.util.Objects.requireNonNullElse;

import io.lockstep.api.problem.Problem;
import io.lockstep.sink.jdbc.Classifier;
import io.lockstep.sink.jdbc.Endpoint;
import io.lockstep.sink.jdbc.Verdict;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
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

  private static final String FIX_ROW =
      "Change the table to take the record, or set the record aside";
  private static final String SEE_LOG = "See the server's log for its own words";
  private static final String RETRIED = "Nothing is lost, and the work is tried again";
  private static final String REACH = "Check that it is running, and that connection.url is right";

  /** A rule applies to the codes that start with its own. The first that applies wins. */
  private record Rule(String code, Verdict.Meaning meaning, String cause, String remedy) {}

  private static final Rule NO_PARTITION =
      new Rule(
          "",
          ROW_BLOCKED,
          "{table} has no partition for a row",
          "Create the partition, or a default one");
  private static final Rule ROW_SECURITY =
      new Rule(
          "",
          ROW_BLOCKED,
          "a row security policy of {table} keeps a row out",
          "Let a policy admit it for {user}");
  private static final Rule WRAPAROUND =
      new Rule("", UNAVAILABLE, "{server} has run out of transaction ids", "Vacuum the database");

  private static final Rule TLS =
      new Rule(
          "",
          UNAVAILABLE,
          "the TLS connection to {server} cannot be made",
          "Check that its certificate is signed by the sslrootcert of connection.url, and names the host there");

  private static final List<Rule> RULES =
      List.of(
          new Rule(
              "2200H",
              BLOCKED,
              "a sequence of {table} has run out",
              "Raise its limit with ALTER SEQUENCE"),
          new Rule(
              "22001",
              REFUSED,
              "the value is too long for its column",
              "Widen the column, or set the record aside"),
          new Rule(
              "22003",
              REFUSED,
              "a number is out of range for its column",
              "Widen the column, or set the record aside"),
          new Rule("22007", REFUSED, "the value is not a valid date or time", FIX_ROW),
          new Rule("22008", REFUSED, "a date or time is out of range", FIX_ROW),
          new Rule("22P02", REFUSED, "the value is not valid for its column's type", FIX_ROW),
          new Rule(
              "22P05", REFUSED, "the value has a character that the database cannot hold", FIX_ROW),
          new Rule("22", REFUSED, "{table} cannot take one of the row's values{code}", FIX_ROW),
          new Rule(
              "23502",
              REFUSED,
              "the row has no value for a column of {table} that is NOT NULL",
              "Give the column a default or let it be null, or set the record aside"),
          new Rule(
              "23503",
              REFUSED,
              "the row breaks foreign key{constraint} of {table}",
              "Supply the row that it refers to or remove those that refer to it, or set the record aside"),
          new Rule(
              "23505",
              REFUSED,
              "the row repeats a value in unique index{constraint} of {table}",
              "Choose a write.mode that expects repeated keys, or set the record aside"),
          new Rule("23514", REFUSED, "the row fails check{constraint} of {table}", FIX_ROW),
          new Rule(
              "23", REFUSED, "the row breaks constraint{constraint} of {table}{code}", FIX_ROW),
          new Rule(
              "54000", REFUSED, "the row is too large for {table} or one of its indexes", FIX_ROW),
          new Rule(
              "P0001",
              REFUSED,
              "a trigger or function of {table} raised an exception for the row",
              "See the server's log for its text; change the trigger, or set the record aside"),
          new Rule(
              NO_ROW_TO_KEEP,
              REFUSED,
              "the record leaves a value unchanged, and {table} has no row to keep it from",
              "Load the row with a new snapshot, or set the record aside"),
          new Rule(
              IDENTITY_DIFFERS,
              REFUSED,
              "the record would change a column that is GENERATED ALWAYS AS IDENTITY",
              "Make the column GENERATED BY DEFAULT, or leave the field out with fields.exclude"),
          new Rule("40003", UNAVAILABLE, "{server} cannot say how a statement ended", RETRIED),
          new Rule("40P01", ROLLED_BACK, "the transaction was in a deadlock with another", RETRIED),
          new Rule("40", ROLLED_BACK, "{server} rolled the transaction back{code}", RETRIED),
          new Rule(
              "28",
              LOGIN_REFUSED,
              "{server} refuses the login of {user}",
              "Check connection.user, connection.password and the server's pg_hba.conf"),
          new Rule(
              "08004",
              LOGIN_REFUSED,
              "{server} refuses the login of {user}",
              "Check connection.password, and the TLS options in connection.url"),
          new Rule(
              "3D000",
              LOGIN_REFUSED,
              "{server} has no database {database}",
              "Create it, or correct connection.url"),
          new Rule(
              "08",
              UNAVAILABLE,
              "{server} cannot be reached, or the connection to it was lost",
              REACH),
          new Rule(
              "25006",
              UNAVAILABLE,
              "{server} is read-only",
              "Make it writable, or point connection.url at the primary"),
          new Rule("53100", UNAVAILABLE, "the disk of {server} is full", "Free some space"),
          new Rule(
              "53300",
              UNAVAILABLE,
              "{server} has no connection to spare",
              "Raise max_connections, or lower workers"),
          new Rule(
              "53", UNAVAILABLE, "{server} is short of memory or another resource{code}", SEE_LOG),
          new Rule(
              "57014",
              BLOCKED,
              "a statement on {table} was cancelled",
              "If statement_timeout did it, raise that for {user} or lower batch.max.bytes"),
          new Rule(
              "57",
              UNAVAILABLE,
              "{server} is stopping or starting, or has ended the session",
              RETRIED),
          new Rule("58", UNAVAILABLE, "{server} reports a failure of its system{code}", SEE_LOG),
          new Rule(
              "25P03",
              UNAVAILABLE,
              "{server} ended a transaction that had paused for too long",
              RETRIED),
          new Rule(
              "55P03",
              BLOCKED,
              "another session holds a lock on {table}",
              "Let that session finish, or end it; pg_locks shows which it is"),
          new Rule("42501", FORBIDDEN, "{user} lacks a right that {table} needs", SEE_LOG),
          new Rule(
              "42P01", MISSING, "{table}, or a table that it needs, does not exist", "Create it"),
          new Rule(
              "3F000",
              MISSING,
              "the schema of {table} does not exist",
              "Create it with CREATE SCHEMA"),
          new Rule(
              "44000",
              ROW_BLOCKED,
              "the check option of {table} keeps a row out",
              "Change the view to admit it"),
          new Rule(
              "21000",
              ROW_BLOCKED,
              "a statement on {table} met several rows where it allows one",
              "If it is write.sql, group the batch by key first"),
          new Rule("", ROW_BLOCKED, "{table} cannot be used{code}", SEE_LOG));

  private final Endpoint endpoint;

  PgErrors(Endpoint endpoint) {
    this.endpoint = endpoint;
  }

  @Override
  public Verdict classify(SQLException error, @Nullable String table) {
    // Without a code, the pool or the driver has failed and the server has said nothing.
    String code = requireNonNullElse(error.getSQLState(), "08000");
    ServerErrorMessage report = report(error);
    Rule rule = isAboutTls(error) ? TLS : rule(code, report);
    String constraint = isRaised(report) ? null : report.getConstraint();
    Problem problem =
        endpoint.problem(rule.cause(), rule.remedy(), table, constraint, "SQLSTATE " + code);
    if (rule.meaning() == FORBIDDEN) {
      problem = Grants.missing(report, endpoint, table).orElse(problem);
    }
    return new Verdict(rule.meaning(), isRaised(report) ? null : report.getColumn(), problem);
  }

  private static Rule rule(String code, ServerErrorMessage report) {
    return switch (code + " " + report.getRoutine()) {
      case "23514 ExecFindPartition" -> NO_PARTITION;
      case "42501 ExecWithCheckOptions" -> ROW_SECURITY;
      case "54000 GetNewTransactionId", "54000 GetNewMultiXactId" -> WRAPAROUND;
      default -> RULES.stream().filter(it -> code.startsWith(it.code())).findFirst().orElseThrow();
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
