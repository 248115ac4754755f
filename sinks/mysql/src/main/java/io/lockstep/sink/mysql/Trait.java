package io.lockstep.sink.mysql;

/** What in a table makes the order or the number of its writes show. */
enum Trait {
  TRIGGER("it has a trigger"),
  SECOND_UNIQUE("it has a second unique index"),
  FOREIGN_KEY("it takes part in a foreign key"),
  ROW_CHECK("it has a check or a computed column"),
  REMEMBERS("it keeps its rows' history, or the time of their last change");

  private final String reason;

  Trait(String reason) {
    this.reason = reason;
  }

  String reason() {
    return reason;
  }

  /**
   * Whether ON DUPLICATE KEY would do more than meet the key: it fires on any unique index, and
   * runs the insert's triggers for a row that it then updates.
   */
  boolean rulesOutUpsert() {
    return this == TRIGGER || this == SECOND_UNIQUE;
  }
}
