package io.lockstep.api.problem;

/** What went wrong and what to do about it. Neither part may quote a secret or a record's value. */
public record Problem(String cause, String remedy) {
  @Override
  public String toString() {
    return cause + ". " + remedy + ".";
  }
}
