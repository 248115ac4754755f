package io.lockstep.sink.postgres;

import static java.util.stream.Collectors.joining;

import io.lockstep.api.batch.Rows;
import io.lockstep.api.batch.Target;
import io.lockstep.api.batch.WriteMode;
import io.lockstep.sink.jdbc.Cells;
import io.lockstep.sink.jdbc.Shape;
import io.lockstep.sink.jdbc.Shapes;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/**
 * Applies rows one by one, which is right for every table. The rows go to the server as a cursor,
 * and a loop there runs each one's statements: one round trip however shapes alternate, and plans
 * that are made once although nothing is prepared.
 */
final class OrderedPath {
  /** Keeps a loop quick to compile and to branch through. */
  private static final int MAX_SHAPES = 64;

  private static final String LOOP =
      """
      #variable_conflict use_column
      DECLARE lockstep_rows refcursor := 'lockstep_rows'; lockstep_row record;
      BEGIN
        LOOP
          FETCH lockstep_rows INTO lockstep_row;
          EXIT WHEN NOT FOUND;
          CASE lockstep_row.shape
      %s
          END CASE;
        END LOOP;
        CLOSE lockstep_rows;
      END""";

  private OrderedPath() {}

  static void write(Script script, Target target, Rows rows, int from, int to) throws SQLException {
    script.planAfresh();
    Shapes shapes = Paths.shapes(target);
    Cells cells = Cells.of(rows, 0, to);
    int[] order = new int[to - from];
    for (int row = from; row < to; ) {
      int first = row;
      Map<Shape, Integer> numbers = new LinkedHashMap<>();

      for (; row < to && numbers.size() < MAX_SHAPES; row++) {
        order[row - first] =
            numbers.computeIfAbsent(
                shapes.of(rows.action(row), cells, row), shape -> numbers.size());
      }
      run(
          script,
          target,
          Cells.of(rows, first, row),
          List.copyOf(numbers.keySet()),
          Arrays.copyOf(order, row - first));
    }
  }

  /** Runs one loop; {@code order} holds each row's index into {@code shapes}. */
  private static void run(
      Script script, Target target, Cells cells, List<Shape> shapes, int[] order)
      throws SQLException {
    BitSet columns = new BitSet();
    StringJoiner branches = new StringJoiner("\n");
    for (int i = 0; i < shapes.size(); i++) {
      columns.or(shapes.get(i).named());
      branches.add("WHEN " + i + " THEN " + block(new Statements(target, shapes.get(i))));
    }
    Source source =
        Source.of(
            script, PgTable.of(target), cells, columns, row -> shapes.get(order[row]).named());
    List<Object> parameters = new ArrayList<>(source.parameters());
    parameters.add(order);
    script.add(
        "DECLARE lockstep_rows NO SCROLL CURSOR FOR %s%s unnest(?) AS shape"
            .formatted(source.query(), columns.isEmpty() ? "" : ","),
        parameters);
    script.add("DO " + Names.literal(LOOP.formatted(branches)));
  }

  /** Giving each value its column's full type refuses a misfit even if no row is then touched. */
  private static String block(Statements sql) {
    String variables =
        sql.shape().named().stream()
            .mapToObj(
                i ->
                    "%1$s %2$s := lockstep_row.%1$s;"
                        .formatted(Source.name(i), sql.table().columns().get(i).typeName()))
            .collect(joining(" "));
    String body =
        switch (sql.shape().action()) {
          // Unlike TRUNCATE, this blocks no reader and shows none of them an empty table too early.
          case TRUNCATE -> "DELETE FROM " + sql.table().name() + ";";
          case DELETE -> sql.delete("") + ";";
          case MARK -> update(sql);
          case WRITE -> write(sql);
        };
    return "<<%s>> DECLARE %s BEGIN %s END;".formatted(Source.ROW, variables, body);
  }

  private static String write(Statements sql) {
    WriteMode mode = sql.target().mode();
    String otherwise;
    if (!sql.shape().unchanged().isEmpty()) {
      otherwise = raise(PgErrors.NO_ROW_TO_KEEP, sql.firstUnchanged());
    } else if (mode == WriteMode.UPDATE) {
      return update(sql);
    } else {
      otherwise = (mode.needsKey() ? sql.upsert("") : sql.insert("")) + ";";
    }
    return !mode.needsKey() || sql.upsertSuffices()
        ? otherwise
        : "IF %s THEN %s ELSE %s END IF;"
            .formatted(sql.exists("true"), mode.updatesRows() ? update(sql) : "NULL;", otherwise);
  }

  private static String update(Statements sql) {
    return sql.fixedIdentities().mapToObj(column -> keepIdentity(sql, column)).collect(joining(" "))
        + sql.update("").orElse("NULL")
        + ";";
  }

  private static String keepIdentity(Statements sql, int column) {
    PgColumn identity = sql.table().column(column);
    String differs =
        "t.%s IS DISTINCT FROM %s AND %s"
            .formatted(identity.quoted(), Source.value(column), sql.isNotOlder(Source::value));
    return "IF %s THEN %s END IF;"
        .formatted(sql.exists(differs), raise(PgErrors.IDENTITY_DIFFERS, identity.column().name()));
  }

  private static String raise(String code, String column) {
    return "RAISE SQLSTATE '%s' USING COLUMN = %s;".formatted(code, Names.literal(column));
  }
}
