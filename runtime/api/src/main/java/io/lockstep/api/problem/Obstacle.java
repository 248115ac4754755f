package io.lockstep.api.problem;

import java.util.List;

/** One table or topic cannot be used for now, through no record's fault. Others may go on. */
public final class Obstacle extends ProblemException {
  public Obstacle(Problem problem) {
    super(List.of(problem));
  }

  public Obstacle(String cause, String remedy) {
    this(new Problem(cause, remedy));
  }
}
