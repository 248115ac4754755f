package io.lockstep.core.commit;

import io.lockstep.api.batch.Batch;
import io.lockstep.api.batch.Outcome;
import io.lockstep.api.ledger.DeadLetter;
import io.lockstep.core.Notices;
import io.lockstep.core.log.LogRecord;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.DistributionSummary;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.util.function.Supplier;

/** Counts what deliveries do, and tells the log of dead letters. */
public final class CommitMeters {
  private final MeterRegistry registry;
  private final Notices notices;
  private final Timer commitTime;
  private final DistributionSummary batchSize;
  private final Counter passedOver;
  private final Counter deadLetters;
  private final Counter fences;
  private final Counter retries;

  public CommitMeters(MeterRegistry registry, Notices notices) {
    this.registry = registry;
    this.notices = notices;
    commitTime =
        Timer.builder("lockstep.commit")
            .description("Time in the database for a batch, whatever its outcome")
            .serviceLevelObjectives(
                Duration.ofMillis(10),
                Duration.ofMillis(100),
                Duration.ofSeconds(1),
                Duration.ofSeconds(10))
            .register(registry);
    batchSize =
        DistributionSummary.builder("lockstep.batch.records")
            .description("Records in a committed batch")
            .register(registry);
    passedOver = counter("passed.over", "Records that make no row by design").register(registry);
    deadLetters = counter("dead.letters", "Records set aside").register(registry);
    fences = counter("fences", "Batches dropped because an offset had moved").register(registry);
    retries = counter("retries", "Batches that failed for no record's fault").register(registry);
  }

  Outcome timeCommit(Supplier<Outcome> commit) {
    Timer.Sample sample = Timer.start(registry);
    Outcome outcome = commit.get();
    sample.stop(commitTime);
    return outcome;
  }

  void committed(Draft draft, Batch batch) {
    long records = 0;
    for (Slice part : draft.parts()) {
      long bytes = part.records().stream().mapToLong(LogRecord::size).sum();
      String topic = part.partition().topic();
      count(counter("records", "Records committed"), topic, part.records().size());
      count(counter("bytes", "Bytes of the keys and values committed"), topic, bytes);
      records += part.records().size();
    }
    batchSize.record((double) records);
    passedOver.increment(draft.passedOver());
    deadLetters.increment(batch.deadLetters().size());
    if (!batch.deadLetters().isEmpty()) {
      DeadLetter first = batch.deadLetters().get(0);
      notices.warn(
          "dead letters of " + first.id().partition().topic(),
          "Set aside " + first.error() + " To see all: lockstep dead-letters list FILE");
    }
  }

  void fenced() {
    fences.increment();
  }

  void retried() {
    retries.increment();
  }

  private void count(Counter.Builder counter, String topic, long amount) {
    counter.tag("topic", topic).register(registry).increment((double) amount);
  }

  private static Counter.Builder counter(String name, String description) {
    return Counter.builder("lockstep." + name).description(description);
  }
}
