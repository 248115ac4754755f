package io.lockstep.api.problem;

import java.util.List;

/** A record cannot become a row, and trying again as things stand will not help. */
public final class BadRecord extends ProblemException {
  private final transient Fault fault;

  public BadRecord(Fault fault) {
    super(List.of(fault.problem()));
    this.fault = fault;
  }

  public BadRecord(String cause, String remedy) {
    this(new Fault(null, null, new Problem(cause, remedy)));
  }

  public Fault fault() {
    return fault;
  }
}
