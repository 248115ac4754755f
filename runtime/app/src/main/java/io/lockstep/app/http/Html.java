package io.lockstep.app.http;

import java.util.Arrays;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Markup. Whatever is put into it is escaped, unless it is markup itself. */
final class Html {
  private final String markup;

  private Html(String markup) {
    this.markup = markup;
  }

  /** Fills each {@code %s} of a template, which must be a constant. */
  @SuppressWarnings("AnnotateFormatMethod") // The arguments are all turned to text first.
  static Html of(String template, Object... parts) {
    return new Html(template.formatted(Arrays.stream(parts).map(Html::escaped).toArray()));
  }

  static Html join(Stream<Html> parts) {
    return new Html(parts.map(Html::toString).collect(Collectors.joining("\n")));
  }

  private static String escaped(Object part) {
    return part instanceof Html html
        ? html.markup
        : part.toString()
            .replace("&", "&amp;")
            .replace("<", "&lt;")
            .replace(">", "&gt;")
            .replace("\"", "&quot;")
            .replace("'", "&#39;");
  }

  @Override
  public String toString() {
    return markup;
  }
}
