package io.lockstep.core.mapping.convert;

import static java.time.format.DateTimeFormatter.ISO_LOCAL_DATE;
import static java.time.format.DateTimeFormatter.ISO_LOCAL_TIME;
import static java.time.format.DateTimeFormatter.ISO_ZONED_DATE_TIME;
import static java.time.format.DateTimeFormatter.RFC_1123_DATE_TIME;

import java.time.DateTimeException;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.util.List;
import java.util.Locale;
import java.util.OptionalLong;

/** Reads the rarer forms of a time that states its zone, to keep its instant. */
final class NamedZoneTime {
  private static final int MAX_YEAR = 9999;

  private static final DateTimeFormatter WITH_REGION =
      new DateTimeFormatterBuilder()
          .append(ISO_LOCAL_DATE)
          .appendPattern("['T'][' ']")
          .append(ISO_LOCAL_TIME)
          .appendLiteral(' ')
          .appendZoneRegionId()
          .toFormatter(Locale.ROOT);

  /** No abbreviation but of UTC: CET is a fixed offset to SQL, and has summers to Java. */
  private static final String REGION_OR_UTC = ".* (UTC|GMT|[A-Za-z]+/\\S+)";

  private NamedZoneTime() {}

  /** Microseconds since 1970, if the text has one of the forms. */
  static OptionalLong instant(String text) {
    for (DateTimeFormatter form : List.of(WITH_REGION, RFC_1123_DATE_TIME, ISO_ZONED_DATE_TIME)) {
      if (form.equals(WITH_REGION) && !text.matches(REGION_OR_UTC)) {
        continue;
      }
      try {
        ZonedDateTime time =
            ZonedDateTime.parse(text, form.withResolverStyle(ResolverStyle.STRICT));
        if (time.getYear() >= 1000 && time.getYear() <= MAX_YEAR) {
          return OptionalLong.of(
              micros(form.equals(WITH_REGION) ? time.withLaterOffsetAtOverlap() : time));
        }
      } catch (DateTimeException anotherForm) {
        // The next form may fit.
      }
    }
    return OptionalLong.empty();
  }

  private static long micros(ZonedDateTime time) {
    return time.toEpochSecond() * WallClock.SECOND + (long) Math.rint(time.getNano() / 1e9 * 1e6);
  }
}
