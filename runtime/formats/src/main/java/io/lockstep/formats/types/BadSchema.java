package io.lockstep.formats.types;

/** A schema cannot be used. The message is a clause that says why. */
public final class BadSchema extends RuntimeException {
  public BadSchema(String reason) {
    super(reason, null, false, false);
  }

  /** A schema that a library refused, with the start of its reason. */
  public static BadSchema unparsed(String language, RuntimeException refusal) {
    String reason = String.valueOf(refusal.getMessage()).lines().findFirst().orElse("");
    return new BadSchema(
        "it is not " + language + " (" + reason.substring(0, Math.min(reason.length(), 200)) + ")");
  }
}
