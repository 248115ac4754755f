package io.lockstep.sink.jdbc;

import io.lockstep.api.Sink;
import io.lockstep.api.batch.Batch;
import io.lockstep.api.batch.Outcome;
import io.lockstep.api.ledger.Ledger;
import io.lockstep.api.table.Catalog;
import java.util.function.Function;

/** A sink put together from the shared parts and one database's own. */
public final class JdbcSink implements Sink {
  private final Transactions transactions;
  private final Ledger ledger;
  private final Catalog catalog;
  private final Committer committer;

  public JdbcSink(
      String pipeline,
      Transactions transactions,
      LedgerDialect dialect,
      Catalog catalog,
      Function<Transaction, BatchWriter> writers) {
    this.transactions = transactions;
    this.catalog = catalog;
    Letters letters = new Letters(pipeline, dialect);
    ledger = new JdbcLedger(pipeline, transactions, dialect, letters);
    committer = new Committer(transactions, letters, writers);
  }

  @Override
  public Ledger ledger() {
    return ledger;
  }

  @Override
  public Catalog catalog() {
    return catalog;
  }

  @Override
  public Outcome commit(Batch batch) {
    return committer.commit(batch);
  }

  @Override
  public void close() {
    transactions.close();
  }
}
