package io.lockstep.sink.mysql;

import io.lockstep.api.value.Kind;
import io.lockstep.testkit.NeedsMariaDb;
import io.lockstep.testkit.contract.Cell;
import io.lockstep.testkit.contract.PathsContract;
import java.util.List;

@NeedsMariaDb
class MariaDbPathsTest extends PathsContract {
  private static final List<Sort> KEYS =
      List.of(
          new Sort("int", List.of(1, 2, -3), List.of(Cell.literal("01"))),
          new Sort("int AUTO_INCREMENT", List.of(0, 1, 2), List.of(Cell.literal("1.5"))),
          new Sort("varchar(2)", List.of("a", "A", "á", "b"), List.of("a  ", "long")),
          new Sort("varchar(2) COLLATE utf8mb4_bin", List.of("a", "A", "é"), List.of("a ", "long")),
          new Sort(
              "varchar(2) COLLATE utf8mb4_nopad_bin", List.of("a", "A", "a "), List.of("a   ")),
          new Sort("char(2) COLLATE utf8mb4_nopad_bin", List.of("a", "a ", "b"), List.of("long")),
          new Sort(
              "decimal(2,0)", List.of(1, Cell.decimal("1"), 2), List.of(Cell.decimal("1.4"), 100)),
          new Sort("datetime", List.of(time(0), time(1_000_000)), List.of(time(999_999))));

  private static final List<Sort> COLUMNS =
      List.of(
          new Sort("int", List.of(1, 2, 3), List.of(Cell.literal("x"))),
          new Sort("int NOT NULL", List.of(1, 2, 3), List.of(Cell.ABSENT)),
          new Sort("int NOT NULL DEFAULT 2", List.of(1, 2, 3), List.of(Cell.ABSENT)),
          new Sort("varchar(3) DEFAULT 'd'", List.of("a", "A", "ééé"), List.of("long")),
          new Sort(
              "decimal(3,1)", List.of(1, Cell.decimal("1.04")), List.of(Cell.decimal("99.99"))),
          new Sort("int CHECK (%s > 0)", List.of(1, 2), List.of(0)),
          new Sort("float", List.of(real(0.1f), real(1e30f)), List.of(Cell.literal("NaN"))),
          new Sort(
              "bit(2)",
              List.of(Cell.literal("01"), Cell.literal("10")),
              List.of(Cell.literal("1"))),
          new Sort("datetime(3)", List.of(time(1_000), time(1_400)), List.of(time(Long.MAX_VALUE))),
          new Sort(
              "enum('up', 'down')",
              List.of(Cell.literal("up"), Cell.literal("down")),
              List.of(Cell.literal("1"), Cell.literal("x"))),
          new Sort(
              "json",
              List.of(new Cell(Kind.JSON, "[1]"), new Cell(Kind.JSON, "2")),
              List.of(new Cell(Kind.JSON, "[".repeat(40) + "]".repeat(40)))));

  MariaDbPathsTest() {
    super(new MariaDb(), KEYS, COLUMNS, 80);
  }

  private static Cell real(float value) {
    return new Cell(Kind.FLOAT, (double) value);
  }

  /** Only the server judges these, and one by one it is not shown a row that changes nothing. */
  @Override
  protected boolean isJudgedInDroppedRows(Sort sort) {
    return !sort.definition().matches("(enum|json).*");
  }

  @Override
  protected void createTables(String columns) {
    database.execute(
        "DROP TABLE IF EXISTS batched, alone",
        "CREATE TABLE batched " + columns,
        "CREATE TABLE alone "
            + columns.replace("PRIMARY KEY (c0)", "PRIMARY KEY (c0), UNIQUE (c0)"));
  }
}
