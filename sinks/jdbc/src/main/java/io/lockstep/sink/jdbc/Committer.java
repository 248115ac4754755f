package io.lockstep.sink.jdbc;

import io.lockstep.api.batch.Batch;
import io.lockstep.api.batch.Outcome;
import io.lockstep.api.batch.Write;
import io.lockstep.api.problem.ProblemException;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Commits batches. The first attempt is made for speed and cannot say who is to blame for an error.
 * If it fails, a second transaction, which is always rolled back, finds out.
 */
final class Committer {
  private final Transactions transactions;
  private final Letters letters;
  private final Function<Transaction, BatchWriter> writers;

  Committer(
      Transactions transactions, Letters letters, Function<Transaction, BatchWriter> writers) {
    this.transactions = transactions;
    this.letters = letters;
    this.writers = writers;
  }

  Outcome commit(Batch batch) {
    Attempt attempt = new Attempt(batch);
    try {
      return transactions.attempt(false, attempt);
    } catch (SQLException error) {
      Verdict verdict = transactions.classify(error, null);
      if (attempt.commitSent() && !isDefinite(verdict)) {
        return new Outcome.Unknown(verdict.problem());
      }
      return verdict.isOutage() || !attempt.reachedTables
          ? new Outcome.Unavailable(verdict.problem())
          : investigate(batch, verdict);
    } catch (ProblemException noPassword) {
      return new Outcome.Unavailable(noPassword.problem());
    }
  }

  /** Whether an answer to COMMIT proves that nothing was committed. */
  private static boolean isDefinite(Verdict verdict) {
    return verdict.meaning() == Verdict.Meaning.ROLLED_BACK
        || verdict.meaning() == Verdict.Meaning.REFUSED;
  }

  private final class Attempt implements Transactions.Body<Outcome> {
    private final Batch batch;
    private @Nullable Transaction transaction;

    /** Whether the statements under way involve the user's tables. */
    private boolean reachedTables;

    Attempt(Batch batch) {
      this.batch = batch;
    }

    @Override
    public Outcome run(Transaction begun) throws SQLException {
      transaction = begun;
      BatchWriter writer = writers.apply(begun);
      reachedTables = !batch.writes().isEmpty();
      Optional<Outcome> objection = writer.open(batch.advances(), batch.writes());
      if (objection.isPresent()) {
        return objection.get();
      }
      reachedTables = false;
      if (!letters.settle(begun.connection(), batch.replayed())) {
        return new Outcome.Fenced();
      }
      letters.add(begun.connection(), batch.deadLetters());
      reachedTables = true;
      for (Write write : batch.writes()) {
        writer.write(write, 0, write.rows().size());
      }
      OptionalInt changed = writer.changed(batch.writes());
      if (changed.isPresent()) {
        return new Outcome.Outdated(changed.getAsInt());
      }
      begun.commit();
      return new Outcome.Committed();
    }

    boolean commitSent() {
      return transaction != null && transaction.commitSent();
    }
  }

  private Outcome investigate(Batch batch, Verdict first) {
    try {
      return transactions
          .attempt(false, transaction -> search(transaction, batch))
          .orElse(
              first.meaning() == Verdict.Meaning.REFUSED
                  ? new Outcome.Rejected(List.of())
                  : new Outcome.Unavailable(first.problem()));
    } catch (SQLException error) {
      return new Outcome.Unavailable(transactions.classify(error, null).problem());
    } catch (ProblemException noPassword) {
      return new Outcome.Unavailable(noPassword.problem());
    }
  }

  /** The conditions come first here too: rows that another worker has written are not bad. */
  private Optional<Outcome> search(Transaction transaction, Batch batch) throws SQLException {
    BatchWriter writer = writers.apply(transaction);
    if (writer.open(batch.advances(), List.of()).isPresent()
        || !letters.settle(transaction.connection(), batch.replayed())) {
      return Optional.of(new Outcome.Fenced());
    }
    return new RefusalSearch(writer, transactions::classify, System::nanoTime).run(batch.writes());
  }
}
