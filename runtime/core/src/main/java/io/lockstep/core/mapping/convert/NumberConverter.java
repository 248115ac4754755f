package io.lockstep.core.mapping.convert;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lockstep.api.problem.BadRecord;
import io.lockstep.api.value.Kind;
import io.lockstep.api.value.Values;
import java.util.regex.Pattern;

/** What the numeric columns share: text that is not spelled as JSON spells a number. */
abstract class NumberConverter extends ScalarConverter {
  private static final Pattern NOT_FINITE =
      Pattern.compile("\\s*[+-]?(nan|inf|infinity)\\s*", Pattern.CASE_INSENSITIVE);

  NumberConverter(Rules rules) {
    super(rules);
  }

  /** Converts a number that is spelled as JSON spells them. */
  abstract void parseNumber(byte[] text, int from, int end, Values to, int cell);

  @Override
  final void parse(byte[] text, int from, int end, Values to, int cell) {
    if (NumberText.isNumber(text, from, end)) {
      parseNumber(text, from, end, to, cell);
      return;
    }
    String other = new String(text, from, end - from, UTF_8);
    if (NOT_FINITE.matcher(other).matches()) {
      literal(text, from, end, to, cell);
    } else if (rules.schemalessEvents()) {
      to.setText(cell, Kind.LITERAL, debeziumInfinity(other));
    } else if (other.chars().anyMatch(Character::isDigit)) {
      literal(text, from, end, to, cell);
    } else {
      throw Unfit.because("the value is not a number");
    }
  }

  @Override
  final BadRecord refusal(Kind kind) {
    return kind == Kind.OBJECT && rules.schemalessEvents() ? encodedDecimal() : Unfit.kind(kind);
  }

  private static String debeziumInfinity(String text) {
    return switch (text) {
      case "POSITIVE_INFINITY" -> "Infinity";
      case "NEGATIVE_INFINITY" -> "-Infinity";
      default -> throw encodedDecimal();
    };
  }

  private static BadRecord encodedDecimal() {
    return Unfit.encoded("a decimal in base64", "decimal.handling.mode=string");
  }
}
