package io.lockstep.api.table;

import org.jspecify.annotations.Nullable;

/**
 * A table's name as the settings give it. How a database folds unquoted parts is up to its sink.
 */
public record TableName(@Nullable Identifier schema, Identifier table) {

  /** One part of a name, without its quotes. */
  public record Identifier(String text, boolean quoted) {
    @Override
    public String toString() {
      return quoted ? '"' + text.replace("\"", "\"\"") + '"' : text;
    }
  }

  public static TableName of(String unquoted) {
    return new TableName(null, new Identifier(unquoted, false));
  }

  @Override
  public String toString() {
    return schema == null ? table.toString() : schema + "." + table;
  }
}
