package io.lockstep.testkit;

import io.lockstep.servers.MariaDbServer;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.extension.ConditionEvaluationResult;
import org.junit.jupiter.api.extension.ExecutionCondition;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * Marks tests that need a MariaDB server, which Maven cannot supply. Where there is none they are
 * skipped loudly, and with {@code CI=true} they fail.
 */
@Inherited
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.TYPE, ElementType.METHOD})
@ExtendWith(NeedsMariaDb.Condition.class)
public @interface NeedsMariaDb {
  /** Looks for the server. */
  final class Condition implements ExecutionCondition {
    @Override
    public ConditionEvaluationResult evaluateExecutionCondition(ExtensionContext context) {
      if (MariaDbServer.available()) {
        return ConditionEvaluationResult.enabled("MariaDB is available");
      }
      String notice =
          context.getDisplayName()
              + " DID NOT RUN: it needs MariaDB. Install mariadb-server, or start Docker.";
      if (Boolean.parseBoolean(System.getenv("CI"))) {
        throw new IllegalStateException(notice);
      }
      System.err.println("[WARNING] *** " + notice + " ***");
      return ConditionEvaluationResult.disabled(notice);
    }
  }
}
