package io.lockstep.sink.postgres;

import io.lockstep.api.batch.Target;
import io.lockstep.api.problem.Obstacle;
import io.lockstep.api.table.Catalog;
import io.lockstep.api.table.Column;
import io.lockstep.api.table.Table;
import io.lockstep.api.table.TableChange;
import io.lockstep.api.table.TableName;
import io.lockstep.sink.jdbc.Sql;
import io.lockstep.sink.jdbc.Transactions;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/** The user's tables in PostgreSQL. */
final class PgCatalog implements Catalog {
  /** The user's own queries queue up behind DDL that waits for a lock. */
  private static final String BRIEF_LOCK = "SET LOCAL lock_timeout = '1s'";

  /** A user named lockstep has the bookkeeping's schema first on the search path. */
  private static final String DEFAULT_SCHEMA =
      """
      SELECT name FROM unnest(current_schemas(false)) WITH ORDINALITY AS path(name, place)
      ORDER BY name = 'lockstep', place LIMIT 1""";

  private final Transactions transactions;

  PgCatalog(Transactions transactions) {
    this.transactions = transactions;
  }

  @Override
  public Optional<Table> describe(TableName name) {
    return transactions.onTable(
        name.toString(), connection -> TableReader.find(connection, name).map(Table.class::cast));
  }

  @Override
  public Table declare(String statement, String columns) {
    return transactions.onTable(
        UserStatement.RELATION,
        connection -> UserStatement.declare(connection, statement, columns));
  }

  @Override
  public Table apply(TableChange change) {
    if (change instanceof TableChange.Create create) {
      return transactions.onTable(
          create.name().toString(), connection -> create(connection, create));
    }
    TableChange.AddColumns add = (TableChange.AddColumns) change;
    String sql = Ddl.add(add);
    PgTable table = (PgTable) add.table();
    return transactions.onTable(
        table.name(),
        connection -> {
          PgTable now = present(TableReader.read(connection, table.oid()), table.name());
          List<String> names = now.columns().stream().map(Column::name).toList();
          if (add.columns().stream().allMatch(column -> names.contains(cut(column.name())))) {
            return now;
          }
          Sql.update(connection, BRIEF_LOCK + ";" + sql);
          return present(TableReader.read(connection, table.oid()), table.name());
        });
  }

  private static PgTable create(Connection connection, TableChange.Create change)
      throws SQLException {
    String name = fullName(connection, change.name());
    String sql = Ddl.create(name, change);
    // IF NOT EXISTS is no guard against a creation that has not committed yet.
    Sql.update(connection, "SELECT pg_advisory_xact_lock(hashtext('lockstep'), hashtext(?))", name);
    Optional<PgTable> existing = TableReader.find(connection, change.name());
    if (existing.isPresent()) {
      return existing.get();
    }
    String mark = "COMMENT ON TABLE " + name + " IS " + Names.literal(TableReader.MARK);
    Sql.update(connection, String.join(";", BRIEF_LOCK, sql, mark));
    return present(TableReader.find(connection, change.name()), name);
  }

  private static PgTable present(Optional<PgTable> table, String name) {
    return table.orElseThrow(
        () -> new Obstacle("table " + name + " is no longer there", "Restore it"));
  }

  private static String fullName(Connection connection, TableName name) throws SQLException {
    return Names.quote(schemaFor(connection, name)) + "." + Names.quote(Names.fold(name.table()));
  }

  /** The schema that a table of this name would be created in. */
  static String schemaFor(Connection connection, TableName name) throws SQLException {
    return name.schema() != null
        ? Names.fold(name.schema())
        : Sql.query(connection, DEFAULT_SCHEMA, row -> row.getString(1)).stream()
            .findFirst()
            .orElse("public");
  }

  @Override
  public String preview(TableChange change) {
    return change instanceof TableChange.Create create
        ? Ddl.create(
            transactions.onTable(null, connection -> fullName(connection, create.name())), create)
        : Ddl.add((TableChange.AddColumns) change);
  }

  @Override
  public String cut(String name) {
    return Names.cut(name);
  }

  @Override
  public String explain(Target target) {
    return Paths.explain(target);
  }
}
