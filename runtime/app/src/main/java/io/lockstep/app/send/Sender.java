package io.lockstep.app.send;

import io.lockstep.api.problem.BadRecord;
import io.lockstep.api.problem.Misconfiguration;
import io.lockstep.api.problem.Obstacle;
import io.lockstep.api.problem.Problem;
import io.lockstep.api.problem.ProblemException;
import io.lockstep.core.kafka.KafkaFailures;
import org.apache.kafka.common.InvalidRecordException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.ApiException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.InvalidProducerEpochException;
import org.apache.kafka.common.errors.InvalidTimestampException;
import org.apache.kafka.common.errors.InvalidTxnStateException;
import org.apache.kafka.common.errors.ProducerFencedException;
import org.apache.kafka.common.errors.RecordBatchTooLargeException;
import org.apache.kafka.common.errors.RecordTooLargeException;

/** Sends lines until they end or something fails. Every failure says which lines are committed. */
final class Sender {
  private final Lines lines;
  private final RecordMaker maker;
  private final Transactions transactions;
  private final KafkaFailures failures;
  private volatile boolean stopped;

  Sender(Lines lines, RecordMaker maker, Transactions transactions, KafkaFailures failures) {
    this.lines = lines;
    this.maker = maker;
    this.transactions = transactions;
    this.failures = failures;
  }

  /** From any thread: commits the lines sent so far, and reads no more. */
  void stop() {
    stopped = true;
  }

  void run() throws InterruptedException {
    try {
      sendAll();
    } catch (ProblemException e) {
      throw abort(e);
    } catch (KafkaException | IllegalStateException e) {
      throw abort(explain(e));
    }
  }

  private void sendAll() throws InterruptedException {
    transactions.start();
    while (!lines.ended() && !stopped) {
      Line line = lines.poll();
      if (line != null) {
        transactions.send(line.number(), maker.make(line));
      }
      if (transactions.isDue(lines.idle())) {
        transactions.commit();
      }
    }
    transactions.commit();
    if (!lines.ended()) {
      throw new Obstacle("a signal stopped it before the input ended", "If there is more");
    }
  }

  private ProblemException abort(ProblemException failure) {
    transactions.abort();
    Problem problem = failure.problem();
    String cause = problem.cause() + "; " + transactions.progress();
    String remedy = problem.remedy() + ", then " + transactions.wayOn();
    if (failure instanceof BadRecord) {
      return new BadRecord(cause, remedy);
    }
    return failure instanceof Misconfiguration
        ? new Misconfiguration(cause, remedy)
        : new Obstacle(cause, remedy);
  }

  private ProblemException explain(RuntimeException thrown) {
    Transactions.Refusal refusal = transactions.refusal();
    if (refusal == null) {
      return explainAny(unwrapped(thrown));
    }
    Exception reason = refusal.reason();
    if (reason instanceof RecordTooLargeException
        || reason instanceof RecordBatchTooLargeException) {
      return Line.tooLarge(
          refusal.line(), "the topic's max.message.bytes or kafka.max.request.size");
    }
    // The broker refuses a whole batch for one of its records, so the line may be a later one.
    String near = "Kafka refuses line " + refusal.line() + " or one soon after";
    if (reason instanceof InvalidTimestampException) {
      return new BadRecord(
          near + " for its timestamp", "Keep within the topic's message.timestamp.*.max.ms");
    }
    if (reason instanceof InvalidRecordException) {
      return new BadRecord(
          near + " as invalid", "If the topic is compacted, give each record a --key");
    }
    return explainAny(unwrapped(reason));
  }

  private ProblemException explainAny(Throwable reason) {
    if (reason instanceof ProducerFencedException
        || reason instanceof InvalidProducerEpochException
        || reason instanceof InvalidTxnStateException) {
      return new Obstacle(
          "this sender was fenced: another took its transactional id, or its transaction timed out",
          "Make sure that no other sender has this input");
    }
    if (reason instanceof AuthorizationException) {
      return new Misconfiguration(
          "Kafka does not let this user send",
          "Allow it Write and Describe on the topic and on the --transactional-id");
    }
    return failures.explain(reason);
  }

  /** A producer that has failed once wraps that failure in all that it throws later. */
  private static Throwable unwrapped(Throwable failure) {
    Throwable cause = failure.getCause();
    return cause instanceof KafkaException && !(failure instanceof ApiException)
        ? unwrapped(cause)
        : failure;
  }
}
