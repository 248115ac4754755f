package io.lockstep.sink.postgres;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.lockstep.sink.jdbc.Buffer;
import io.lockstep.sink.jdbc.Cells;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.BitSet;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyIn;

/** Streams rows with COPY: binary if every value has that form, and otherwise text. */
final class Copy {
  private static final int CHUNK = 1 << 16;
  private static final byte[] IN_TEXT = Buffer.escapes("\\\t\n\r", "\\tnr");

  private final Connection connection;
  private final Buffer out = new Buffer(CHUNK + CHUNK / 8);

  Copy(Connection connection) {
    this.connection = connection;
  }

  void write(PgTable table, Cells cells, BitSet named) throws SQLException {
    int[] columns = named.stream().toArray();
    boolean binary = named.stream().allMatch(column -> hasBinaryForm(table, cells, column));
    Codec[] codecs =
        named.stream()
            .mapToObj(column -> table.column(column).type())
            .map(type -> binary ? requireNonNull(type.codec()) : new Literals(type))
            .toArray(Codec[]::new);
    String names = named.stream().mapToObj(i -> table.column(i).quoted()).collect(joining(", "));
    String sql =
        "COPY %s (%s) FROM STDIN (FORMAT %s)"
            .formatted(table.name(), names, binary ? "binary" : "text");
    CopyIn copy = connection.unwrap(PGConnection.class).getCopyAPI().copyIn(sql);
    out.clear();
    if (binary) {
      out.ascii("PGCOPY\n\377\r\n\0");
      out.int64(0); // No flags and no extension.
    }
    for (int row = 0; row < cells.size(); row++) {
      if (binary) {
        binaryRow(cells, row, columns, codecs);
      } else {
        textRow(cells, row, columns, codecs);
      }
      if (out.size() >= CHUNK) {
        send(copy);
      }
    }
    if (binary) {
      out.int16(-1);
    }
    send(copy);
    copy.endCopy();
  }

  private static boolean hasBinaryForm(PgTable table, Cells cells, int column) {
    Codec codec = table.column(column).type().codec();
    return codec != null && codec.acceptsColumn(cells, column);
  }

  private void binaryRow(Cells cells, int row, int[] columns, Codec[] codecs) {
    out.int16(columns.length);
    for (int i = 0; i < columns.length; i++) {
      codecs[i].writeField(cells.values(), cells.cell(row, columns[i]), out);
    }
  }

  private void textRow(Cells cells, int row, int[] columns, Codec[] codecs) {
    for (int i = 0; i < columns.length; i++) {
      int cell = cells.cell(row, columns[i]);
      if (Codec.isNull(cells.values(), cell)) {
        out.ascii("\\N");
      } else {
        int from = out.size();
        codecs[i].write(cells.values(), cell, out);
        out.escape(from, IN_TEXT);
      }
      out.int8(i == columns.length - 1 ? '\n' : '\t');
    }
  }

  private void send(CopyIn copy) throws SQLException {
    copy.writeToCopy(out.array(), 0, out.size());
    out.clear();
  }
}
