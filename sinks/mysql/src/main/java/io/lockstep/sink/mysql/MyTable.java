package io.lockstep.sink.mysql;

import static java.util.Objects.requireNonNull;

import io.lockstep.api.batch.Target;
import io.lockstep.api.table.Column;
import io.lockstep.api.table.Table;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A table as it was described.
 *
 * @param stamps of the table, or of those that the user's statement names
 * @param statement for the relation {@code batch}, the user's statement that reads it
 */
record MyTable(
    Place place,
    List<MyColumn> details,
    List<Column> columns,
    List<Integer> primaryKey,
    List<List<Integer>> uniqueKeys,
    boolean madeByLockstep,
    Set<Trait> traits,
    Map<Place, Stamp> stamps,
    @Nullable UserStatement statement)
    implements Table {

  static MyTable of(Target target) {
    return (MyTable) target.table();
  }

  @Override
  public String name() {
    return statement == null ? place.sql() : UserStatement.RELATION;
  }

  @Override
  public boolean holdsNul() {
    return true;
  }

  MyColumn column(int index) {
    return details.get(index);
  }

  boolean has(Trait trait) {
    return traits.contains(trait);
  }

  Stamp stamp() {
    return requireNonNull(stamps.get(place));
  }
}
