package io.lockstep.core;

import io.lockstep.api.problem.Problem;
import io.micrometer.core.instrument.Clock;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Logs what lasts or repeats: when it begins, every ten minutes after, and when it ends. */
public final class Notices {
  private static final Logger LOG = LoggerFactory.getLogger(Notices.class);
  private static final long QUIET_NANOS = Duration.ofMinutes(10).toNanos();

  /** More matters than this at once are counted by the metrics, and not logged one by one. */
  private static final int MOST_MATTERS = 100;

  private record Notice(long at, boolean ended) {}

  private final Clock clock;
  private final Map<String, Notice> notices = new HashMap<>();

  public Notices(Clock clock) {
    this.clock = clock;
  }

  /** Logs the message, unless the same matter was logged lately. */
  public synchronized void warn(String matter, String message) {
    long now = clock.monotonicTime();
    notices.values().removeIf(notice -> now - notice.at() > QUIET_NANOS);
    if (notices.size() < MOST_MATTERS && !notices.containsKey(matter)) {
      notices.put(matter, new Notice(now, false));
      LOG.warn("{}", message);
    }
  }

  /** Logs an outage, whose cause is the matter. */
  public void waiting(Problem outage) {
    warn(outage.cause(), "Waiting, as " + outage);
  }

  /** Logs the message, if the matter was logged and its end was not. */
  public synchronized void ended(String matter, String message) {
    Notice notice = notices.get(matter);
    if (notice != null && !notice.ended()) {
      notices.put(matter, new Notice(notice.at(), true));
      LOG.info("{}", message);
    }
  }
}
