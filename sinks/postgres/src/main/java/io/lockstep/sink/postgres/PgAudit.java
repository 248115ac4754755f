package io.lockstep.sink.postgres;

import io.lockstep.api.table.Table;
import io.lockstep.sink.jdbc.AuditDialect;
import io.lockstep.sink.jdbc.Transaction;
import java.sql.Connection;
import java.sql.SQLException;

/** PostgreSQL's part of an audit. */
record PgAudit(PgSessions sessions) implements AuditDialect {
  @Override
  public void begin(Transaction transaction) throws SQLException {
    Script script = new Script(transaction.connection());
    sessions.begin(script, transaction, "REPEATABLE READ");
    script.add("SET LOCAL statement_timeout = 0"); // A large table may take any time to sort.
    script.add("SET LOCAL extra_float_digits = 3"); // Floats are compared as text inside arrays.
    script.flush();
  }

  @Override
  public Journal open(Connection connection, Table table) throws SQLException {
    return PgJournal.create(connection, (PgTable) table);
  }
}
