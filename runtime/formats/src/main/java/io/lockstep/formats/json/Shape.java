package io.lockstep.formats.json;

import io.lockstep.formats.types.Meaning;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a schema says of a JSON value and its members. It types values and refuses none: what it
 * does not describe is read as plain JSON. It is built in steps, as a schema may refer to itself.
 */
final class Shape {
  static final Shape ANY = new Shape();

  private final Map<String, Shape> fields = new HashMap<>();
  private List<Shape> firstElements = List.of();
  private Meaning meaning = Meaning.ANY;
  private @Nullable Shape others;

  Shape means(Meaning meaning) {
    this.meaning = meaning;
    return this;
  }

  void addField(String name, Shape shape) {
    fields.putIfAbsent(name, shape);
  }

  /** Sets the shape of an array's elements, or of an object's members that are no fields. */
  Shape withOthers(Shape others) {
    this.others = others;
    return this;
  }

  Shape withFirstElements(List<Shape> firstElements) {
    this.firstElements = firstElements;
    return this;
  }

  Meaning meaning() {
    return meaning;
  }

  Shape member(String name) {
    return fields.getOrDefault(name, others());
  }

  Shape element(int index) {
    return index < firstElements.size() ? firstElements.get(index) : others();
  }

  Shape others() {
    return others == null ? ANY : others;
  }
}
