package io.lockstep.api.problem;

import java.util.List;

/** Going on would lose or double data, and only a person may choose that. */
public final class NeedsDecision extends ProblemException {
  public NeedsDecision(List<Problem> problems) {
    super(problems);
  }

  public NeedsDecision(String cause, String remedy) {
    this(List.of(new Problem(cause, remedy)));
  }
}
