package io.lockstep.core.mapping.schema;

import io.lockstep.api.table.Column;
import io.lockstep.api.table.Table;
import io.lockstep.api.table.TableChange;
import io.lockstep.api.table.TableChange.AddColumns;
import io.lockstep.api.table.TableChange.Create;
import io.lockstep.api.table.TableChange.NewColumn;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** A table as it will be after a change that has not been made. No sink can write to it. */
public record DraftTable(
    TableChange change,
    String name,
    List<Column> columns,
    List<Integer> primaryKey,
    List<List<Integer>> uniqueKeys,
    boolean madeByLockstep,
    boolean holdsNul)
    implements Table {

  public static DraftTable after(TableChange change) {
    if (change instanceof AddColumns add) {
      Table table = add.table();
      return new DraftTable(
          change,
          table.name(),
          joined(table.columns(), described(add.columns(), List.of())),
          table.primaryKey(),
          table.uniqueKeys(),
          table.madeByLockstep(),
          table.holdsNul());
    }
    Create create = (Create) change;
    List<String> names = create.columns().stream().map(NewColumn::name).toList();
    List<Integer> key = create.primaryKey().stream().map(names::indexOf).toList();
    // Whether U+0000 can be held is not known before the table is made, so none is let in.
    return new DraftTable(
        change,
        create.name().toString(),
        described(create.columns(), create.primaryKey()),
        key,
        key.isEmpty() ? List.of() : List.of(key),
        true,
        false);
  }

  /** The one change that makes this table with more columns. */
  public TableChange changeWith(List<NewColumn> more) {
    if (change instanceof AddColumns add) {
      return new AddColumns(add.table(), joined(add.columns(), more));
    }
    Create create = (Create) change;
    return new Create(create.name(), joined(create.columns(), more), create.primaryKey());
  }

  private static List<Column> described(List<NewColumn> columns, List<String> required) {
    List<Column> described = new ArrayList<>();
    for (NewColumn column : columns) {
      String typeName = column.type().family().name().toLowerCase(Locale.ROOT);
      described.add(
          new Column(
              column.name(), column.type(), typeName, required.contains(column.name()), false));
    }
    return described;
  }

  private static <T> List<T> joined(List<T> first, List<T> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }
}
