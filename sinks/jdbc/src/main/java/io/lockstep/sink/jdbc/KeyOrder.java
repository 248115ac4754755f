package io.lockstep.sink.jdbc;

import io.lockstep.api.value.Kind;
import io.lockstep.api.value.Values;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;

/** Compares rows by a key whose cells are all {@linkplain Proofs#isExact exact}. */
final class KeyOrder implements Comparator<Integer> {
  private final Cells cells;
  private final int[] key;

  KeyOrder(Cells cells, List<Integer> key) {
    this.cells = cells;
    this.key = key.stream().mapToInt(Integer::intValue).toArray();
  }

  @Override
  public int compare(Integer first, Integer second) {
    int order = 0;
    for (int i = 0; i < key.length && order == 0; i++) {
      order = compare(cells.values(), cells.cell(first, key[i]), cells.cell(second, key[i]));
    }
    return order;
  }

  private static int compare(Values values, int a, int b) {
    if (isNumber(values.kind(a))) {
      return Long.compare(number(values, a), number(values, b));
    }
    return Arrays.compareUnsigned(
        values.heap(),
        values.start(a),
        values.start(a) + values.length(a),
        values.heap(),
        values.start(b),
        values.start(b) + values.length(b));
  }

  static boolean isNumber(Kind kind) {
    return switch (kind) {
      case BOOLEAN, INTEGER, DECIMAL, DATE, TIME, TIMESTAMP, INSTANT -> true;
      default -> false;
    };
  }

  static long number(Values values, int cell) {
    if (values.kind(cell) != Kind.DECIMAL) {
      return values.number(cell);
    }
    byte[] text = values.heap();
    int start = values.start(cell);
    boolean negative = text[start] == '-';
    long number = 0;
    for (int i = negative ? start + 1 : start; i < start + values.length(cell); i++) {
      number = number * 10 + text[i] - '0';
    }
    return negative ? -number : number;
  }
}
