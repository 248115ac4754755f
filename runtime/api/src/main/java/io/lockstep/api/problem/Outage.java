package io.lockstep.api.problem;

import java.util.List;

/** A server is away, or refuses all work. It is waited out, and never makes a record bad. */
public final class Outage extends ProblemException {
  public Outage(Problem problem) {
    super(List.of(problem));
  }

  public Outage(String cause, String remedy) {
    this(new Problem(cause, remedy));
  }
}
