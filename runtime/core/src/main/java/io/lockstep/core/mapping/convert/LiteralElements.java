package io.lockstep.core.mapping.convert;

import java.util.function.Consumer;

/** Finds the elements in the SQL literal of an array or a range. */
final class LiteralElements {
  private static final String PUNCTUATION = "{}[](),";

  private LiteralElements() {}

  /** Hands over each element without its quotes and escapes. Wrong syntax is left unjudged. */
  static void forEach(String literal, Consumer<String> action) {
    StringBuilder element = new StringBuilder();
    boolean quoted = false;
    // An array's bounds may come first, as in [0:1]={a,b}.
    int at = literal.stripLeading().startsWith("[") ? literal.indexOf('=') + 1 : 0;
    while (at < literal.length()) {
      char character = literal.charAt(at++);
      if (character == '\\' && at < literal.length()) {
        element.append(literal.charAt(at++));
      } else if (character == '"') {
        quoted = !quoted;
      } else if (quoted || PUNCTUATION.indexOf(character) < 0) {
        element.append(character);
      } else if (!element.isEmpty()) {
        action.accept(element.toString());
        element.setLength(0);
      }
    }
  }
}
