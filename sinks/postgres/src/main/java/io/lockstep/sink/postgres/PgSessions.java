package io.lockstep.sink.postgres;

import io.lockstep.sink.jdbc.Patience;
import io.lockstep.sink.jdbc.Sessions;
import io.lockstep.sink.jdbc.Sql;
import io.lockstep.sink.jdbc.Transaction;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** Sets transactions up, and finds them again by their {@code application_name}. */
final class PgSessions implements Sessions {
  private static final String LIST =
      """
      SELECT a.pid, a.application_name, coalesce(a.wait_event_type = 'Client', false),
        concat(a.state_change, ' ', c.bytes_processed),
        CASE WHEN a.wait_event_type = 'Lock' THEN pg_blocking_pids(a.pid) ELSE '{}' END
      FROM pg_stat_activity a LEFT JOIN pg_stat_progress_copy c USING (pid)
      WHERE a.datname = current_database() AND starts_with(a.application_name, ?)
        AND a.backend_type = 'client backend'
      """;

  private final Duration lockTimeout;

  PgSessions(Patience patience) {
    // Long enough for the watchdog to end a stalled session before its victim gives up.
    lockTimeout = patience.withBlocker().plus(patience.beforeLooking().multipliedBy(2));
  }

  /**
   * Every setting ends with the transaction. {@code synchronous_commit} is left as the owner set
   * it: rows and positions are one commit, and a crash keeps both or neither.
   */
  List<String> preamble(Transaction transaction) {
    return List.of(
        "SET TRANSACTION ISOLATION LEVEL READ COMMITTED",
        "SET LOCAL application_name = " + Names.literal(transaction.label()),
        "SET LOCAL lock_timeout = " + lockTimeout.toMillis(),
        "SET LOCAL idle_in_transaction_session_timeout = '2min'",
        "SET LOCAL TimeZone = 'UTC'",
        "SET LOCAL DateStyle = 'ISO, MDY'",
        "SET LOCAL IntervalStyle = postgres",
        "SET LOCAL jit = off",
        "SET CONSTRAINTS ALL IMMEDIATE");
  }

  @Override
  public void begin(Transaction transaction) throws SQLException {
    Sql.update(transaction.connection(), String.join(";", preamble(transaction)));
  }

  @Override
  public List<Session> list(Connection connection, String prefix, List<String> known)
      throws SQLException {
    return Sql.query(
        connection,
        LIST,
        row ->
            new Session(
                row.getLong(1),
                row.getString(2),
                row.getBoolean(3),
                row.getString(4),
                Stream.of((Integer[]) row.getArray(5).getArray()).map(Long::valueOf).toList()),
        prefix);
  }

  @Override
  public void end(Connection connection, Session session) throws SQLException {
    Sql.update(
        connection,
        "SELECT pg_terminate_backend(pid) FROM pg_stat_activity"
            + " WHERE pid = ? AND application_name = ?",
        session.id(),
        session.label());
  }
}
