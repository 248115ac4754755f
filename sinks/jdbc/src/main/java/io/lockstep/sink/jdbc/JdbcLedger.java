package io.lockstep.sink.jdbc;

import io.lockstep.api.ledger.Hold;
import io.lockstep.api.ledger.Ledger;
import io.lockstep.api.ledger.Move;
import io.lockstep.api.ledger.Partition;
import io.lockstep.api.ledger.Position;
import io.lockstep.api.ledger.Standing;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One pipeline's bookkeeping, in SQL that every supported database reads. */
final class JdbcLedger implements Ledger {
  private final String pipeline;
  private final Transactions transactions;
  private final LedgerDialect dialect;
  private final Positions positions;
  private final Letters letters;

  JdbcLedger(String pipeline, Transactions transactions, LedgerDialect dialect, Letters letters) {
    this.pipeline = pipeline;
    this.transactions = transactions;
    this.dialect = dialect;
    this.letters = letters;
    positions = new Positions(pipeline, dialect);
  }

  @Override
  public void migrate() {
    new Migrator(transactions, dialect).migrate();
  }

  @Override
  public Optional<String> pipelineId() {
    return transactions.readLedger(this::ids).stream().findFirst();
  }

  @Override
  public String begin(List<Position> starts) {
    String token = Digests.random(32);
    String insert =
        "INSERT INTO %s (name, id) VALUES (?, ?) %s"
            .formatted(dialect.table("pipelines"), dialect.onDuplicate("name", List.of()));
    String won = "SELECT 1 FROM %s WHERE name = ? AND id = ?".formatted(dialect.table("pipelines"));
    return transactions.onLedger(
        connection -> {
          Sql.update(connection, insert, pipeline, token);
          if (!Sql.query(connection, won, row -> true, pipeline, token).isEmpty()) {
            positions.enlist(connection, starts);
          }
          return ids(connection).get(0);
        });
  }

  /** The database's name is mixed in, so that a copy under another name is another pipeline. */
  private List<String> ids(Connection connection) throws SQLException {
    return Sql.query(
        connection,
        "SELECT id, %s FROM %s WHERE name = ?"
            .formatted(dialect.databaseName(), dialect.table("pipelines")),
        row -> Digests.of(row.getString(1) + "/" + row.getString(2), 12),
        pipeline);
  }

  @Override
  public void enlist(List<Position> starts) {
    change(connection -> positions.enlist(connection, starts));
  }

  @Override
  public List<Standing> standings() {
    return transactions.readLedger(positions::standings);
  }

  @Override
  public void hold(Position at, @Nullable Hold hold) {
    change(connection -> positions.hold(connection, at, hold));
  }

  @Override
  public List<Partition> moveUnlessPassed(List<Position> targets, Map<Partition, Long> limits) {
    return transactions.onLedger(
        connection -> {
          List<Partition> passed = positions.passed(connection, targets, limits);
          if (passed.isEmpty()) {
            positions.move(connection, targets);
            letters.forgetFrom(connection, targets);
          }
          return passed;
        });
  }

  @Override
  public List<Move> moves() {
    return transactions.readLedger(positions::moves);
  }

  private interface Change {
    void make(Connection connection) throws SQLException;
  }

  private void change(Change change) {
    transactions.onLedger(
        connection -> {
          change.make(connection);
          return true;
        });
  }
}
