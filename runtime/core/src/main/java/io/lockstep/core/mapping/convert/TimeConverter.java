package io.lockstep.core.mapping.convert;

import static io.lockstep.core.mapping.convert.WallClock.DAY;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.lockstep.api.problem.BadRecord;
import io.lockstep.api.table.ColumnType;
import io.lockstep.api.value.Kind;
import io.lockstep.api.value.Values;
import java.time.temporal.ChronoUnit;

/** Fills a column of times of day that have no offset. */
final class TimeConverter extends ScalarConverter {
  private final WallClock clock;
  private final TimeLiterals literals;
  private final IsoTime iso = new IsoTime();

  TimeConverter(ColumnType type, Rules rules) {
    super(rules);
    this.clock = new WallClock(rules.zone());
    this.literals = new TimeLiterals(type, rules);
  }

  @Override
  boolean take(Values from, int node, Values to, int cell) {
    if (!Epochs.isBareNumber(from.kind(node))) {
      return copyIf(Kind.TIME, from, node, to, cell);
    }
    ChronoUnit unit = rules.ownUnit();
    if (unit == null) {
      throw bareNumber(rules);
    }
    long micros = Epochs.micros(from, node, unit);
    if (micros < 0 || micros > DAY) {
      throw Unfit.outOfRange();
    }
    to.setNumber(cell, Kind.TIME, micros);
    return true;
  }

  static BadRecord bareNumber(Rules rules) {
    return rules.schemalessEvents()
        ? Unfit.encoded("a count since midnight", "time.precision.mode=isostring")
        : new BadRecord(
            "a bare number does not say what it counts",
            "Send the time as 14:30:00, or, for a column without a zone, set epoch.unit.<column>");
  }

  @Override
  void parse(byte[] text, int from, int end, Values to, int cell) {
    if (iso.read(text, from, end) && iso.hasTime()) {
      to.setNumber(cell, Kind.TIME, iso.hasOffset() ? shownInZone() : iso.timeOfDay());
    } else {
      literal(text, from, end, to, cell);
      literals.check(new String(to.heap(), to.start(cell), to.length(cell), UTF_8));
    }
  }

  private long shownInZone() {
    if (iso.hasDate()) {
      return Math.floorMod(clock.readingAt(iso.instant()), DAY);
    }
    Long offset = clock.steadyOffset();
    if (offset == null) {
      throw new BadRecord(
          "the time has an offset but no date, and the offset of time.zone depends on the date",
          "Give the column a time zone, or send the time without an offset");
    }
    long reading = iso.instant() + offset;
    return reading == iso.timeOfDay() ? reading : Math.floorMod(reading, DAY);
  }
}
