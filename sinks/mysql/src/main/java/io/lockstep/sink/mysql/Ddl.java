package io.lockstep.sink.mysql;

import static java.util.stream.Collectors.joining;

import io.lockstep.api.problem.BadRecord;
import io.lockstep.api.table.ColumnType;
import io.lockstep.api.table.Family;
import io.lockstep.api.table.Table;
import io.lockstep.api.table.TableChange;
import io.lockstep.api.table.TableChange.NewColumn;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.StringJoiner;

/** The statements that create a table and add columns. */
final class Ddl {
  /** The most that DECIMAL holds, and what a number of no stated size is given. */
  static final ColumnType WIDEST = ColumnType.decimal(65, 30);

  private static final Set<String> RESERVED =
      Set.of("DB_ROW_ID", "DB_TRX_ID", "DB_ROLL_PTR", "FTS_DOC_ID");
  private static final int INDEX_BYTES = 3072;
  private static final int CHARACTER_BYTES = 4;

  /** No type of a fixed size takes more of an index than a UUID's 36 characters. */
  private static final int FIXED_BYTES = 36 * CHARACTER_BYTES;

  /** The first two, MariaDB's and MySQL's, also tell 'a' from 'a '. */
  private static final String COLLATION =
      """
      SELECT collation_name FROM information_schema.collations
      WHERE collation_name IN ('utf8mb4_nopad_bin', 'utf8mb4_0900_bin', 'utf8mb4_bin')
      ORDER BY collation_name = 'utf8mb4_bin', collation_name DESC""";

  private final String characters;

  Ddl(Connection connection) throws SQLException {
    characters = "CHARACTER SET utf8mb4 COLLATE " + Script.text(connection, COLLATION, 1);
  }

  /** The options of a table that takes any text, and tells all texts apart. */
  String options() {
    return "ENGINE = InnoDB ROW_FORMAT = DYNAMIC " + characters;
  }

  String create(Place place, TableChange.Create change) {
    List<NewColumn> key =
        change.columns().stream().filter(it -> change.primaryKey().contains(it.name())).toList();
    StringJoiner parts = new StringJoiner(", ", "CREATE TABLE " + place.sql() + " (", ") ");
    for (NewColumn column : change.columns()) {
      parts.add(name(column) + " " + (key.contains(column) ? keyType(column, key) : type(column)));
    }
    if (!key.isEmpty()) {
      parts.add(
          change.primaryKey().stream()
              .map(Names::quote)
              .collect(joining(", ", "PRIMARY KEY (", ")")));
    }
    return parts + options() + " COMMENT " + Names.literal(TableReader.MARK);
  }

  /** The table may be a user's, whose own character set holds less. */
  String add(Table table, List<NewColumn> columns) {
    return columns.stream()
        .map(
            column ->
                "ADD COLUMN %s %s%s"
                    .formatted(name(column), type(column), isText(column) ? " " + characters : ""))
        .collect(joining(", ", "ALTER TABLE " + table.name() + " ", ""));
  }

  private static String name(NewColumn column) {
    String name = Names.cut(column.name());
    if (!Names.isValid(name) || RESERVED.contains(name.toUpperCase(Locale.ROOT))) {
      throw new BadRecord(
          "MySQL cannot have a column whose name is empty, ends in a space, holds U+0000 or a"
              + " character past U+FFFF, or is one of InnoDB's own",
          "Map the field to another name with column.<name>, or leave it out with fields.exclude");
    }
    return Names.quote(name);
  }

  /** An index takes no unbounded type, so those in a key share what room it has. */
  private static String keyType(NewColumn column, List<NewColumn> key) {
    if (!isUnbounded(column)) {
      return type(column);
    }
    long unbounded = key.stream().filter(Ddl::isUnbounded).count();
    long bytes = (INDEX_BYTES - (key.size() - unbounded) * FIXED_BYTES) / unbounded;
    return column.type().family() == Family.BYTES
        ? "varbinary(" + bytes + ")"
        : "varchar(" + bytes / CHARACTER_BYTES + ")";
  }

  private static boolean isUnbounded(NewColumn column) {
    return Set.of("longtext", "longblob", "json").contains(type(column));
  }

  private static boolean isText(NewColumn column) {
    return type(column).equals("longtext");
  }

  private static String type(NewColumn column) {
    ColumnType type = column.type();
    return switch (type.family()) {
      case BOOLEAN -> "boolean";
      case INTEGER -> integer(type);
      case DECIMAL -> decimal(type);
      case FLOAT -> "float";
      case DOUBLE -> "double";
      case TEXT, ZONED_TIME, INTERVAL, BITS, RANGE, OTHER -> "longtext";
      case JSON, ARRAY, MAP -> "json";
      case BYTES -> "longblob";
      case UUID -> "char(36)";
      case DATE -> "date";
      case TIME -> "time(6)";
      case TIMESTAMP -> "datetime(6)";
      case INSTANT -> "datetime(6) COMMENT " + Names.literal(MyColumn.IN_UTC);
    };
  }

  private static String integer(ColumnType type) {
    if (type.size() == 0 || type.size() > Long.SIZE) {
      return "decimal(" + WIDEST.size() + ",0)";
    }
    String name =
        type.size() <= Short.SIZE ? "smallint" : type.size() <= Integer.SIZE ? "int" : "bigint";
    return type.unsigned() ? name + " unsigned" : name;
  }

  private static String decimal(ColumnType type) {
    boolean fits =
        type.size() > 0
            && type.size() <= WIDEST.size()
            && type.scale() >= 0
            && type.scale() <= Math.min(type.size(), WIDEST.scale());
    ColumnType held = fits ? type : WIDEST;
    return "decimal(" + held.size() + "," + held.scale() + ")";
  }
}
