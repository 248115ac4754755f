package io.lockstep.formats.json;

import com.fasterxml.jackson.core.io.SerializedString;
import io.lockstep.formats.types.Meaning;
import java.util.ArrayList;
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

  /** A named member; {@code position} counts the fields up to and including this one. */
  record Field(SerializedString name, Shape shape, int position) {}

  private final List<Field> fields = new ArrayList<>();
  private final Map<String, Field> byName = new HashMap<>();
  private List<Shape> firstElements = List.of();
  private Meaning meaning = Meaning.ANY;
  private @Nullable Shape others;

  Shape means(Meaning meaning) {
    this.meaning = meaning;
    return this;
  }

  void addField(String name, Shape shape) {
    Field field = new Field(new SerializedString(name.intern()), shape, fields.size() + 1);
    if (byName.putIfAbsent(name, field) == null) {
      fields.add(field);
    }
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

  /** The field that is expected after {@code position} others. */
  @Nullable Field fieldAt(int position) {
    return position < fields.size() ? fields.get(position) : null;
  }

  @Nullable Field field(String name) {
    return fields.isEmpty() ? null : byName.get(name);
  }

  Shape element(int index) {
    return index < firstElements.size() ? firstElements.get(index) : others();
  }

  Shape others() {
    return others == null ? ANY : others;
  }
}
