package io.lockstep.app.cli;

import io.lockstep.api.problem.BadRecord;
import io.lockstep.api.problem.Misconfiguration;
import io.lockstep.api.problem.NeedsDecision;
import io.lockstep.api.problem.ProblemException;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** The one place where a failure becomes a message and an exit status. */
public final class ExitStatus {
  public static final int DONE = 0;
  public static final int FAILED = 1;
  public static final int WRONG_USAGE = 2;
  public static final int NEEDS_DECISION = 3;

  private ExitStatus() {}

  /** Tells the user of the failure that ends a command, and gives the status to exit with. */
  public static int report(Throwable failure) {
    if (failure instanceof ParameterException usage) {
      Logs.fatal(describe(usage));
      return WRONG_USAGE;
    }
    if (failure instanceof BadRecord bad) {
      Logs.fatal(bad.fault().toString());
    } else if (failure instanceof ProblemException known) {
      known.problems().forEach(problem -> Logs.fatal(problem.toString()));
    } else {
      Logs.fatal(
          "an unexpected failure. Please report it, with these lines.\n" + Logs.trace(failure));
    }
    return of(failure);
  }

  public static int of(Throwable failure) {
    if (failure instanceof Misconfiguration) {
      return WRONG_USAGE;
    }
    return failure instanceof NeedsDecision || failure instanceof BadRecord
        ? NEEDS_DECISION
        : FAILED;
  }

  private static String describe(ParameterException usage) {
    String help = usage.getCommandLine().getCommandSpec().qualifiedName() + " --help";
    String cause = String.valueOf(usage.getMessage());
    if (usage instanceof UnmatchedArgumentException stray) {
      // A stray key=value, or what follows it, may be a password that missed its --set.
      cause =
          "unknown argument '" + stray.getUnmatched().get(0).replaceAll("(?s)=.*", "=...") + "'";
      if (!stray.getSuggestions().isEmpty()) {
        cause += " (did you mean " + stray.getSuggestions().get(0) + "?)";
      }
    }
    return cause + ". See " + help + ".";
  }
}
