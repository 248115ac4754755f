package io.lockstep.api.problem;

import org.jspecify.annotations.Nullable;

/** What is wrong with a record, and in which field and column, as far as that is known. */
public record Fault(@Nullable String field, @Nullable String column, Problem problem) {
  @Override
  public String toString() {
    return (field == null ? "" : "field " + field + ", ")
        + (column == null ? "" : "column " + column + ": ")
        + problem;
  }
}
