package io.lockstep.sink.mysql;

import static java.util.Objects.requireNonNullElse;

import io.lockstep.api.table.Column;
import io.lockstep.api.table.ColumnType;
import io.lockstep.api.table.Family;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A column, with what writing to it needs.
 *
 * @param type the type's bare name, such as {@code varchar}
 * @param precision the first number after that name, such as a time's digits of a second; else 0
 * @param collation empty for what is no text
 * @param extra the catalog's notes in lower case, such as {@code auto_increment}
 * @param needsValue whether it is NOT NULL with no default
 * @param refusesNull whether a null is refused before it is sent
 */
record MyColumn(
    Column column,
    String type,
    int precision,
    String collation,
    String extra,
    boolean hasDefault,
    boolean needsValue,
    boolean refusesNull) {

  /** The comment by which a DATETIME holds instants, since TIMESTAMP ends in 2038. */
  static final String IN_UTC = "instant in UTC";

  private static final Pattern TYPE = Pattern.compile("(\\w+)(?:\\((\\d+)(?:,(\\d+))?\\))?");

  /** Reads a table's columns. Unlike {@code information_schema}, this sees temporary tables. */
  static List<MyColumn> read(Connection connection, String table, Stamp stamp) throws SQLException {
    return Script.query(connection, "SHOW FULL COLUMNS FROM " + table, row -> of(row, stamp));
  }

  private static MyColumn of(ResultSet row, Stamp stamp) throws SQLException {
    String name = row.getString("Field");
    String typeName = row.getString("Type");
    Matcher parts = TYPE.matcher(typeName);
    if (!parts.lookingAt()) {
      throw new IllegalStateException("not a type: " + typeName);
    }
    String type = parts.group(1);
    int precision = Integer.parseInt(requireNonNullElse(parts.group(2), "0"));
    int scale = Integer.parseInt(requireNonNullElse(parts.group(3), "0"));
    ColumnType kind = describe(type, precision, scale, typeName.contains(" unsigned"));
    if (kind.family() == Family.TEXT && stamp.checksJson(name)) {
      kind = ColumnType.of(Family.JSON);
    } else if (type.equals("datetime") && IN_UTC.equals(row.getString("Comment"))) {
      kind = ColumnType.of(Family.INSTANT);
    }
    String extra = row.getString("Extra").toLowerCase(Locale.ROOT);
    boolean computed = extra.contains("virtual generated") || extra.contains("stored generated");
    boolean counted = extra.contains("auto_increment");
    boolean notNull = row.getString("Null").equals("NO");
    boolean hasDefault = counted || row.getString("Default") != null;
    boolean needsValue = notNull && !hasDefault && !computed;
    // A trigger may fill the gap. For these two the server would itself, with a number or the time.
    boolean refusesNull =
        notNull && (stamp.triggers().isEmpty() || counted || type.equals("timestamp"));
    return new MyColumn(
        new Column(name, kind, typeName, needsValue && refusesNull, computed),
        type,
        precision,
        requireNonNullElse(row.getString("Collation"), ""),
        extra,
        hasDefault,
        needsValue,
        refusesNull);
  }

  private static ColumnType describe(String type, int precision, int scale, boolean unsigned) {
    return switch (type) {
      case "tinyint" ->
          precision == 1 ? ColumnType.of(Family.BOOLEAN) : ColumnType.integer(8, unsigned);
      case "smallint", "year" -> ColumnType.integer(16, unsigned);
      case "mediumint" -> ColumnType.integer(24, unsigned);
      case "int" -> ColumnType.integer(32, unsigned);
      case "bigint" -> ColumnType.integer(64, unsigned);
      case "decimal" -> new ColumnType(Family.DECIMAL, precision, scale, unsigned, null);
      case "float" -> ColumnType.of(Family.FLOAT);
      case "double" -> ColumnType.of(Family.DOUBLE);
      case "char", "varchar" -> ColumnType.sized(Family.TEXT, precision);
      case "tinytext", "text", "mediumtext", "longtext" -> ColumnType.of(Family.TEXT);
      case "json" -> ColumnType.of(Family.JSON);
      case "binary", "varbinary", "tinyblob", "blob", "mediumblob", "longblob" ->
          ColumnType.of(Family.BYTES);
      case "uuid" -> ColumnType.of(Family.UUID);
      case "date" -> ColumnType.of(Family.DATE);
      case "time" -> ColumnType.of(Family.TIME);
      case "datetime" -> ColumnType.of(Family.TIMESTAMP);
      case "timestamp" -> ColumnType.of(Family.INSTANT);
      case "bit" -> ColumnType.sized(Family.BITS, precision);
      default -> ColumnType.of(Family.OTHER);
    };
  }

  String name() {
    return column.name();
  }

  String quoted() {
    return Names.quote(column.name());
  }

  Family family() {
    return column.type().family();
  }

  boolean isCounted() {
    return extra.contains("auto_increment");
  }

  boolean isStampedOnUpdate() {
    return extra.contains("on update");
  }
}
