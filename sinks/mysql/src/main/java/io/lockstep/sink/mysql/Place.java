package io.lockstep.sink.mysql;

import io.lockstep.api.problem.Misconfiguration;
import io.lockstep.api.table.TableName;
import java.sql.Connection;
import java.sql.SQLException;

/**
 * Where a table is or would be. The server folds no name, quoted or not, beyond what its {@code
 * lower_case_table_names} does to all.
 *
 * @param local whether that is the connection's own database
 */
record Place(String database, String table, boolean local) {
  static Place of(Connection connection, TableName name) throws SQLException {
    String own = Script.text(connection, "SELECT DATABASE()", 1);
    String database = name.schema() == null ? own : Names.cut(name.schema().text());
    String table = Names.cut(name.table().text());
    if (!Names.isValid(database) || !Names.isValid(table)) {
      throw new Misconfiguration(
          "MySQL cannot have a table named " + name,
          "Set table to a name that has no character past U+FFFF and does not end in a space");
    }
    return new Place(database, table, database.equals(own));
  }

  /** The name as SQL writes it. */
  String sql() {
    return local ? Names.quote(table) : fullName();
  }

  String fullName() {
    return Names.quote(database) + "." + Names.quote(table);
  }

  /** A condition on two columns of {@code information_schema}, such as {@code table_schema}. */
  String isIn(String databaseColumn, String tableColumn) {
    return "%s = %s AND %s = %s"
        .formatted(databaseColumn, Names.literal(database), tableColumn, Names.literal(table));
  }
}
