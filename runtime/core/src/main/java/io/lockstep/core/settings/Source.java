package io.lockstep.core.settings;

import com.fasterxml.jackson.core.JsonPointer;

/** Where a {@code column.*} setting takes its value from. */
public sealed interface Source {
  /** A field of the value, or of a change event's row. */
  record Field(JsonPointer pointer) implements Source {}

  /** A field of the whole change event. */
  record Event(JsonPointer pointer) implements Source {}

  record Header(String name) implements Source {}

  record Constant(String text) implements Source {}

  /** A whole part of the record. */
  enum Part implements Source {
    TOPIC,
    PARTITION,
    OFFSET,
    TIMESTAMP,
    KEY,
    VALUE,
    HEADERS
  }
}
