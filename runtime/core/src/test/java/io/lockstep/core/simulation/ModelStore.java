package io.lockstep.core.simulation;

import io.lockstep.api.batch.Advance;
import io.lockstep.api.ledger.Hold;
import io.lockstep.api.ledger.Partition;
import io.lockstep.api.ledger.Position;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** A database's committed state: for each partition its position, and all that was done for it. */
final class ModelStore {
  /** A record that became a row, or a dead letter. */
  record Effect(Partition partition, int serial, long offset, boolean deadLetter) {}

  /** What one generation of a position stands for. */
  record Generation(String topicId, long from, long to, List<Effect> effects) {}

  /** Immutable, so that a backup is a copy of the map. */
  record Account(Position position, Hold hold, List<Generation> generations) {}

  /** A batch, in a form that outlives the worker's buffers. */
  record Transaction(List<Advance> advances, List<Effect> effects) {}

  private final boolean comparesOffsets;
  private Map<Partition, Account> accounts = new TreeMap<>();
  private Map<Partition, Account> backup = Map.of();

  ModelStore(boolean comparesOffsets) {
    this.comparesOffsets = comparesOffsets;
  }

  Map<Partition, Account> accounts() {
    return accounts;
  }

  void enlist(Position start) {
    accounts.putIfAbsent(start.partition(), new Account(start, null, List.of(begin(start))));
  }

  void hold(Position at, Hold hold) {
    if (standsAt(at)) {
      Account account = accounts.get(at.partition());
      accounts.put(at.partition(), new Account(account.position(), hold, account.generations()));
    }
  }

  void move(Partition partition, String topicId, long offset) {
    Account account = accounts.get(partition);
    long generation = account.position().generation() + 1;
    Position to = new Position(partition, topicId, generation, offset, Position.NO_EPOCH, null, 0);
    accounts.put(
        partition, new Account(to, null, concat(account.generations(), List.of(begin(to)))));
  }

  boolean accepts(Transaction transaction) {
    return transaction.advances().stream().map(Advance::from).allMatch(this::standsAt);
  }

  /** Applies the transaction if its conditions hold, and says whether they did. */
  boolean commit(Transaction transaction) {
    if (!accepts(transaction)) {
      return false;
    }
    transaction.advances().forEach(advance -> store(advance.to()));
    for (Effect effect : transaction.effects()) {
      Account account = accounts.get(effect.partition());
      Generation last = last(account);
      replaceLast(
          account.position(),
          new Generation(
              last.topicId(), last.from(), last.to(), concat(last.effects(), List.of(effect))));
    }
    return true;
  }

  void backUp() {
    backup = new TreeMap<>(accounts);
  }

  void restore() {
    accounts = new TreeMap<>(backup);
  }

  private boolean standsAt(Position expected) {
    Account account = accounts.get(expected.partition());
    return account != null
        && account.position().topicId().equals(expected.topicId())
        && account.position().generation() == expected.generation()
        && (!comparesOffsets || account.position().nextOffset() == expected.nextOffset());
  }

  private void store(Position to) {
    Generation last = last(accounts.get(to.partition()));
    replaceLast(to, new Generation(last.topicId(), last.from(), to.nextOffset(), last.effects()));
  }

  private void replaceLast(Position position, Generation generation) {
    List<Generation> generations =
        new ArrayList<>(accounts.get(position.partition()).generations());
    generations.set(generations.size() - 1, generation);
    accounts.put(position.partition(), new Account(position, null, generations));
  }

  private static Generation last(Account account) {
    return account.generations().get(account.generations().size() - 1);
  }

  private static Generation begin(Position at) {
    return new Generation(at.topicId(), at.nextOffset(), at.nextOffset(), List.of());
  }

  private static <T> List<T> concat(List<T> first, List<T> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }
}
