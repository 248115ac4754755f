package io.lockstep.sink.jdbc;

import java.util.regex.Pattern;
import java.util.Map;
import io.lockstep.api.problem.Problem;
import java.util.regex.Matcher;
import org.jspecify.annotations.Nullable;
import static java.util.Objects.requireNonNull;

/**
 * The parts of a login that messages may show.
 *
 * @param address {@code host:port}, or several with commas
 */
public record Endpoint(String address, String database, String user) {
  private static final Pattern PLACEHOLDER = Pattern.compile("\\{(\\w+)}");

  /**
   * Words an error from names alone. The cause and the remedy may hold {@code {server}}, {@code
   * {database}}, {@code {user}} and {@code {table}}, and right after a word {@code {constraint}}
   * and {@code {code}}.
   */
  public Problem problem(
      String cause, String remedy, @Nullable String table, @Nullable String constraint, String code) {
    Map<String, String> words =
        Map.of(
            "server", "the database at " + address,
            "database", database,
            "user", "user " + user,
            "table", table == null ? "a table of Lockstep's" : "table " + table,
            "constraint", constraint == null ? "" : " " + constraint,
            "code", " (" + code + ")");
    return new Problem(fill(cause, words), fill(remedy, words));
  }

  private static String fill(String template, Map<String, String> words) {
    return PLACEHOLDER
        .matcher(template)
        .replaceAll(match -> Matcher.quoteReplacement(requireNonNull(words.get(match.group(1)))));
  }
}
