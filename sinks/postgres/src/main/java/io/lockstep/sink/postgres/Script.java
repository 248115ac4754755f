package io.lockstep.sink.postgres;

import io.lockstep.sink.jdbc.Sql;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.postgresql.core.BaseConnection;
import org.postgresql.jdbc.PgArray;

/** Statements that wait to be sent together, in one round trip. */
final class Script {
  private static final int MAX_PARAMETERS = 10_000;
  private static final int MAX_BYTES = 1 << 20;

  /** Looks at one statement's result: its rows, or how many it changed. */
  @FunctionalInterface
  interface Reader {
    void read(Statement result) throws SQLException;
  }

  private final Connection connection;
  private final List<String> statements = new ArrayList<>();
  private final List<Object> parameters = new ArrayList<>();
  private final List<Reader> readers = new ArrayList<>();
  private long bytes;

  Script(Connection connection) {
    this.connection = connection;
  }

  Connection connection() {
    return connection;
  }

  void add(String statement) throws SQLException {
    add(statement, List.of());
  }

  void add(String statement, List<?> values) throws SQLException {
    add(statement, values, result -> {});
  }

  /** Adds exactly one statement, since results are matched to readers by their order. */
  void add(String statement, List<?> values, Reader reader) throws SQLException {
    statements.add(statement);
    parameters.addAll(values);
    readers.add(reader);
    if (parameters.size() > MAX_PARAMETERS || bytes > MAX_BYTES) {
      flush();
    }
  }

  /** A parameter that sends an array in its binary form. */
  Object array(int arrayOid, byte[] binary) throws SQLException {
    bytes += binary.length;
    return new PgArray(connection.unwrap(BaseConnection.class), arrayOid, binary);
  }

  void flush() throws SQLException {
    if (statements.isEmpty()) {
      return;
    }
    // The line break ends a comment that a user's statement may end in.
    try (PreparedStatement all = connection.prepareStatement(String.join("\n;", statements))) {
      Sql.bind(all, parameters);
      all.execute();
      for (Reader reader : readers) {
        reader.read(all);
        all.getMoreResults();
      }
    } finally {
      statements.clear();
      parameters.clear();
      readers.clear();
      bytes = 0;
    }
  }
}
