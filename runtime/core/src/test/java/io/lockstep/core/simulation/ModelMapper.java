package io.lockstep.core.simulation;

import io.lockstep.api.batch.Action;
import io.lockstep.api.batch.Rows;
import io.lockstep.api.batch.Target;
import io.lockstep.api.batch.Write;
import io.lockstep.api.batch.WriteMode;
import io.lockstep.api.problem.Fault;
import io.lockstep.api.problem.Obstacle;
import io.lockstep.api.problem.Problem;
import io.lockstep.api.table.Column;
import io.lockstep.api.table.Table;
import io.lockstep.api.value.Kind;
import io.lockstep.api.value.Values;
import io.lockstep.core.log.LogRecord;
import io.lockstep.core.mapping.Mapped;
import io.lockstep.core.mapping.Mapper;
import io.lockstep.core.settings.Settings;
import io.lockstep.core.settings.TopicSettings.BadRecords;
import io.lockstep.core.simulation.ModelLog.Sort;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;

/** Makes a row of a record's serial and partition, and is as awkward as a mapper may be. */
final class ModelMapper implements Mapper {
  static final int SERIAL = 0;
  static final int PARTITION = 1;
  static final Fault FAULT = new Fault(null, null, new Problem("it is bad", "Mend it"));

  private final World world;
  private final Settings settings;
  private final Values values = new Values();

  ModelMapper(World world, Settings settings) {
    this.world = world;
    this.settings = settings;
  }

  @Override
  public Mapped map(String topic, List<LogRecord> records) {
    world.travel();
    if (world.misfortune(40)) {
      throw new Obstacle("the table is gone", "Wait");
    }
    int fewest = values.size() == 0 ? 1 : 0;
    int taken =
        world.misfortune(6) ? world.random.nextInt(fewest, records.size() + 1) : records.size();
    boolean stops = settings.topic(topic).badRecords() == BadRecords.STOP;
    Rows rows = new Rows(values, 2);
    List<Mapped.Bad> bad = new ArrayList<>();
    Set<Integer> stopped = new HashSet<>();
    for (int origin = 0; origin < taken; origin++) {
      LogRecord record = records.get(origin);
      int serial = ModelFeed.serial(record.value().bytes());
      if (stops && stopped.contains(record.partition().number())) {
        continue;
      }
      if (world.log.entry(serial).sort() == Sort.UNDECODABLE) {
        bad.add(new Mapped.Bad(origin, FAULT));
        stopped.add(record.partition().number());
      } else {
        int row = rows.add(Action.WRITE, origin);
        values.setNumber(rows.cell(row, SERIAL), Kind.INTEGER, serial);
        values.setNumber(rows.cell(row, PARTITION), Kind.INTEGER, record.partition().number());
      }
    }
    Target target =
        new Target(
            new Named(topic), WriteMode.INSERT, List.of(), OptionalInt.empty(), ZoneOffset.UTC);
    return new Mapped(rows.size() == 0 ? null : new Write(target, rows, stops), bad, taken, 0);
  }

  @Override
  public void recycle() {
    values.clear();
  }

  @Override
  public void forget(String topic) {}

  /** A table that has its topic's name, and nothing else that the commit protocol looks at. */
  private record Named(String name) implements Table {
    @Override
    public List<Column> columns() {
      return List.of();
    }

    @Override
    public List<Integer> primaryKey() {
      return List.of();
    }

    @Override
    public List<List<Integer>> uniqueKeys() {
      return List.of();
    }

    @Override
    public boolean madeByLockstep() {
      return false;
    }

    @Override
    public boolean holdsNul() {
      return false;
    }
  }
}
