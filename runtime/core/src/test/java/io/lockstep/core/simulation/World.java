package io.lockstep.core.simulation;

import io.lockstep.api.problem.Outage;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** What all actors of one history share. */
final class World {
  final Random random;
  final ModelLog log = new ModelLog();
  final ModelStore store;

  /** Commits that were sent and never answered, and may yet happen. */
  final List<ModelStore.Transaction> inDoubt = new ArrayList<>();

  private final Runnable otherActors;
  boolean faulty = true;

  World(long seed, ModelStore store, Runnable otherActors) {
    this.random = new Random(seed);
    this.store = store;
    this.otherActors = otherActors;
  }

  /** True once in so many times, until the faults end. */
  boolean misfortune(int oneIn) {
    return faulty && random.nextInt(oneIn) == 0;
  }

  /** A request is on its way to a server: anything may happen before it arrives, or it may not. */
  void travel() {
    if (misfortune(4)) {
      otherActors.run();
    }
    if (misfortune(40)) {
      throw new Outage("the server is away", "Wait");
    }
  }

  <T> T any(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
