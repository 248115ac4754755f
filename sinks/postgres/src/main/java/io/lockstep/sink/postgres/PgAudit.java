package io.lockstep.sink.postgres;

import io.lockstep.api.table.Table;
import io.lockstep.sink.jdbc.AuditDialect;
import io.lockstep.sink.jdbc.Sql;
import io.lockstep.sink.jdbc.Transaction;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** PostgreSQL's part of an audit. */
record PgAudit(PgSessions sessions) implements AuditDialect {
  /** A large table may take any time to sort, and floats are compared as text inside arrays. */
  private static final List<String> SETTINGS =
      List.of(
          "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ",
          "SET LOCAL statement_timeout = 0",
          "SET LOCAL extra_float_digits = 3");

  @Override
  public void begin(Transaction transaction) throws SQLException {
    List<String> statements = new ArrayList<>(sessions.preamble(transaction));
    statements.addAll(SETTINGS);
    Sql.update(transaction.connection(), String.join(";", statements));
  }

  @Override
  public Journal open(Connection connection, Table table) throws SQLException {
    return PgJournal.create(connection, (PgTable) table);
  }
}
