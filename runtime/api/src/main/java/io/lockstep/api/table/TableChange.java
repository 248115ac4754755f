package io.lockstep.api.table;

import java.util.List;

/** The only two things that Lockstep does to a user's schema. Neither drops or narrows anything. */
public sealed interface TableChange {
  /** Creates a table; {@code primaryKey} names some of its columns, or none. */
  record Create(TableName name, List<NewColumn> columns, List<String> primaryKey)
      implements TableChange {}

  /** Adds columns that may be null. */
  record AddColumns(Table table, List<NewColumn> columns) implements TableChange {}

  /** A column to make, in the database's nearest type that loses nothing. */
  record NewColumn(String name, ColumnType type) {}
}
