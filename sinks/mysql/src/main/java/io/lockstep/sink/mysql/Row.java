package io.lockstep.sink.mysql;

import io.lockstep.sink.jdbc.Buffer;
import io.lockstep.sink.jdbc.Cells;

/** One row's cells, as SQL. */
record Row(MyTable table, Cells cells, int index) {
  void values(int[] columns, Buffer out) throws Misfit {
    for (int i = 0; i < columns.length; i++) {
      if (i > 0) {
        out.int8(',');
      }
      Literals.write(table.column(columns[i]), cells.values(), cells.cell(index, columns[i]), out);
    }
  }

  String values(int... columns) throws Misfit {
    Buffer out = new Buffer(Long.SIZE);
    values(columns, out);
    return out.text(0);
  }

  boolean isNull(int column) {
    return Literals.isNull(cells.values(), cells.cell(index, column));
  }
}
