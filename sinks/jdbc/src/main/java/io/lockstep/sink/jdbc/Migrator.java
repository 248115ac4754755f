package io.lockstep.sink.jdbc;

import io.lockstep.api.problem.Misconfiguration;
import io.lockstep.api.problem.Outage;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/** Keeps the bookkeeping tables at the version that this build knows. */
final class Migrator {
  /** What the last script stores in {@code schema_version}. */
  private static final int VERSION = 1;

  private final Transactions transactions;
  private final LedgerDialect dialect;

  Migrator(Transactions transactions, LedgerDialect dialect) {
    this.transactions = transactions;
    this.dialect = dialect;
  }

  void migrate() {
    try {
      int found = transactions.commit(true, this::upgrade);
      if (found > VERSION) {
        throw new Misconfiguration(
            "the bookkeeping tables are at version "
                + found
                + ", and this Lockstep knows "
                + VERSION,
            "Run the newer Lockstep that upgraded them");
      }
    } catch (SQLException error) {
      Verdict verdict = transactions.classify(error, null);
      throw switch (verdict.meaning()) {
        case LOGIN_REFUSED, FORBIDDEN -> new Misconfiguration(List.of(verdict.problem()));
        default -> new Outage(verdict.problem());
      };
    }
  }

  /** Returns the version that was there before. */
  private int upgrade(Connection connection) throws SQLException {
    int found = version(connection);
    if (found < VERSION) {
      dialect.lockForMigration(connection);
      found = version(connection);
    }
    if (found < VERSION) {
      FlywayRun.migrate(connection, dialect.flywaySettings(), found);
      if (version(connection) < VERSION) {
        throw FlywayRun.historyDisagrees();
      }
    }
    return found;
  }

  private int version(Connection connection) throws SQLException {
    if (!dialect.exists(connection, "schema_version")) {
      return 0;
    }
    String sql = "SELECT max(version) FROM " + dialect.table("schema_version");
    return Sql.query(connection, sql, row -> row.getInt(1)).get(0);
  }
}
