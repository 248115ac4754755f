package io.lockstep.sink.postgres;

import io.lockstep.api.batch.Action;
import io.lockstep.api.batch.Rows;
import io.lockstep.api.batch.Target;
import io.lockstep.api.batch.WriteMode;
import io.lockstep.sink.jdbc.Cells;
import io.lockstep.sink.jdbc.Fold;
import io.lockstep.sink.jdbc.Shape;
import io.lockstep.sink.jdbc.Shapes;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Chooses how rows reach their table. Every path leaves what {@link OrderedPath} would. */
final class Paths {
  /** Below this, COPY's two round trips cost more than a statement that shares one. */
  private static final int MIN_COPY_ROWS = 128;

  /** Past this many statements, the loop on the server is quicker. */
  private static final int MAX_SETS = 32;

  private final Script script;

  Paths(Script script) {
    this.script = script;
  }

  static Shapes shapes(Target target) {
    PgTable table = PgTable.of(target);
    return new Shapes(target, column -> table.column(column).hasDefault());
  }

  static String explain(Target target) {
    String name = target.table().name();
    if (target.mode() == WriteMode.SQL) {
      return "Rows go to write.sql as sets, in the relation batch";
    }
    return obstacle(target)
        .map(reason -> "Rows go to %s one by one, because %s".formatted(name, reason))
        .orElseGet(
            () ->
                target.mode() == WriteMode.INSERT
                    ? "Rows go to %s as sets, by COPY, because nothing in it depends on their order"
                        .formatted(name)
                    : "Rows go to %s as sets, because the order of different keys cannot matter in it"
                        .formatted(name));
  }

  private static Optional<String> obstacle(Target target) {
    return PgTable.of(target).traits().stream()
        .filter(target.mode() == WriteMode.INSERT ? Trait::ordersInserts : Trait::ordersChanges)
        .map(Trait::reason)
        .findFirst();
  }

  void write(Target target, Rows rows, int from, int to) throws SQLException {
    PgTable table = PgTable.of(target);
    if (table.statement() != null) {
      table.statement().write(script, table, Cells.of(rows, from, to));
    } else if (obstacle(target).isPresent() || !asSets(target, rows, from, to)) {
      OrderedPath.write(script, target, rows, from, to);
    }
  }

  /** Writes the rows as sets and returns true, or else writes nothing. */
  private boolean asSets(Target target, Rows rows, int from, int to) throws SQLException {
    if (target.mode() != WriteMode.INSERT) {
      Fold fold = new Fold(target, rows, new PgProofs(PgTable.of(target)));
      return SetPath.write(script, target, fold.groups(from, to, shapes(target), MAX_SETS));
    }
    List<Fold.Group> runs = runs(target, rows, from, to);
    for (Fold.Group run : runs) {
      insert(target, run);
    }
    return !runs.isEmpty();
  }

  /**
   * Splits plain inserts where their shape changes; empty if there are others, or too many runs.
   */
  private static List<Fold.Group> runs(Target target, Rows rows, int from, int to) {
    Shapes shapes = shapes(target);
    List<Fold.Group> runs = new ArrayList<>();
    for (int row = from; row < to; ) {
      Fold.Group run = shapes.run(rows, row, to);
      Shape shape = run.shape();
      if (shape.action() != Action.WRITE
          || shape.named().isEmpty()
          || !shape.unchanged().isEmpty()
          || runs.size() == MAX_SETS) {
        return List.of();
      }
      runs.add(run);
      row += run.cells().size();
    }
    return runs;
  }

  private void insert(Target target, Fold.Group run) throws SQLException {
    PgTable table = PgTable.of(target);
    if (run.cells().size() < MIN_COPY_ROWS) {
      Source source = Source.of(script, table, run.cells(), run.shape().named());
      script.add(
          new Statements(target, run.shape()).insert("FROM " + source.relation()),
          source.parameters());
      return;
    }
    script.flush();
    Copy.write(script.connection(), table, run.cells(), run.shape().named());
  }
}
