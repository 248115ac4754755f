package io.lockstep.api;

import java.util.List;

/** Opens one kind of database. Found through {@link java.util.ServiceLoader}. */
public interface SinkProvider {
  /** How the JDBC URLs that it serves begin, such as {@code jdbc:postgresql:}. */
  List<String> urlPrefixes();

  /**
   * Opens a sink without connecting yet.
   *
   * @param connections how many calls may be under way at once
   */
  Sink open(String pipeline, Login login, int connections);
}
