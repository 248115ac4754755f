package io.lockstep.core.mapping.convert;

import io.lockstep.api.value.Kind;
import io.lockstep.api.value.Values;
import java.time.temporal.ChronoUnit;

/** Takes a duration as it is; only the database knows what else an interval can be. */
final class IntervalConverter extends ScalarConverter {
  IntervalConverter(Rules rules) {
    super(rules);
  }

  @Override
  boolean take(Values from, int node, Values to, int cell) {
    if (!Epochs.isBareNumber(from.kind(node))) {
      return copyIf(Kind.DURATION, from, node, to, cell);
    }
    ChronoUnit unit = rules.ownUnit();
    if (unit != null) {
      to.setNumber(cell, Kind.DURATION, Epochs.micros(from, node, unit));
    } else if (rules.schemalessEvents()) {
      throw Unfit.encoded("a count of microseconds", "interval.handling.mode=string");
    }
    return unit != null;
  }

  @Override
  void parse(byte[] text, int from, int end, Values to, int cell) {
    literal(text, from, end, to, cell);
  }
}
