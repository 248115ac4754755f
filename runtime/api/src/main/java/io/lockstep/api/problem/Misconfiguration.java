package io.lockstep.api.problem;

import java.util.List;

/** The settings are wrong, in themselves or for the servers and tables that they name. */
public final class Misconfiguration extends ProblemException {
  public Misconfiguration(List<Problem> problems) {
    super(problems);
  }

  public Misconfiguration(String cause, String remedy) {
    this(List.of(new Problem(cause, remedy)));
  }
}
