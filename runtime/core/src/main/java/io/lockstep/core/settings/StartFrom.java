package io.lockstep.core.settings;

import java.time.Instant;

/** Where a pipeline's first start begins to read. */
public sealed interface StartFrom {
  record Earliest() implements StartFrom {}

  record Latest() implements StartFrom {}

  /** The first record stamped at or after an instant. */
  record At(Instant instant) implements StartFrom {}

  /** Where another consumer group left off. */
  record Group(String id) implements StartFrom {}
}
