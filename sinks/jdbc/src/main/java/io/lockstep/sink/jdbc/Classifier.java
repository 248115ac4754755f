package io.lockstep.sink.jdbc;

import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** The one place that reads a database's errors. Its words quote no secret and no row. */
@FunctionalInterface
public interface Classifier {
  /**
   * Says what an error means.
   *
   * @param table the full name of the table that was being used, if it was one of the user's
   */
  Verdict classify(SQLException error, @Nullable String table);
}
