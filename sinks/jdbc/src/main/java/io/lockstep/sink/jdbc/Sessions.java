package io.lockstep.sink.jdbc;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/** How one kind of database starts, shows and ends the sessions of transactions. */
public interface Sessions {
  /**
   * A session as the server sees it.
   *
   * @param awaitsClient whether the server is waiting for the network, not working or queueing
   * @param progress text that changes whenever the client is heard from
   * @param blockers the ids of the sessions whose locks it waits for
   */
  record Session(
      long id, String label, boolean awaitsClient, String progress, List<Long> blockers) {}

  /** Starts a transaction at READ COMMITTED, under its label, with a limit on lock waits. */
  void begin(Transaction transaction) throws SQLException;

  /** The sessions in this database whose labels start with {@code prefix}. */
  List<Session> list(Connection connection, String prefix) throws SQLException;

  /** Ends a session, unless it has gone on to another transaction. */
  void end(Connection connection, Session session) throws SQLException;
}
