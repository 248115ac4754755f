package io.lockstep.sink.jdbc;

import java.time.Duration;

/**
 * How long the watchdog waits.
 *
 * @param beforeLooking until it asks the server about a transaction, and twice the time between
 *     questions
 * @param withBlocker for a session of this pipeline that holds a lock and has stopped talking
 * @param withSilence for one of this process's connections on which nothing moves
 */
public record Patience(Duration beforeLooking, Duration withBlocker, Duration withSilence) {
  public static final Patience DEFAULT =
      new Patience(Duration.ofSeconds(1), Duration.ofSeconds(3), Duration.ofSeconds(20));
}
