package io.lockstep.api.problem;

import java.util.List;
import java.util.stream.Collectors;

/**
 * A failure that users can act on. It has no stack trace and no cause: the message is complete, and
 * a library's own exception may quote a secret or a record.
 */
public abstract sealed class ProblemException extends RuntimeException
    permits BadRecord, Misconfiguration, NeedsDecision, Obstacle, Outage {
  private final transient List<Problem> problems;

  ProblemException(List<Problem> problems) {
    super(null, null, false, false);
    this.problems = List.copyOf(problems);
  }

  public List<Problem> problems() {
    return problems;
  }

  /** The first problem, and most often the only one. */
  public Problem problem() {
    return problems.get(0);
  }

  @Override
  public String getMessage() {
    return problems.stream().map(Problem::toString).collect(Collectors.joining("\n"));
  }
}
