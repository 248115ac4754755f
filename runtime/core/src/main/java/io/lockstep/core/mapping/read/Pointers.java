package io.lockstep.core.mapping.read;

import static io.lockstep.formats.Document.NONE;

import com.fasterxml.jackson.core.JsonPointer;
import io.lockstep.api.value.Kind;
import io.lockstep.formats.Document;

/** Follows JSON pointers through a document. */
final class Pointers {
  private Pointers() {}

  /**
   * The node that a pointer names, or {@link Document#NONE}.
   *
   * @param inherit whether all inside a null or unchanged value is null or unchanged too
   */
  static int find(Document document, int from, JsonPointer pointer, boolean inherit) {
    int node = from;
    for (JsonPointer rest = pointer; node != NONE && !rest.matches(); rest = rest.tail()) {
      switch (document.kind(node)) {
        case OBJECT -> node = document.member(node, rest.getMatchingProperty());
        case ARRAY -> node = element(document, node, rest.getMatchingIndex());
        case NULL, UNCHANGED -> {
          return inherit ? node : NONE;
        }
        default -> node = NONE;
      }
    }
    return node == NONE || document.kind(node) == Kind.ABSENT ? NONE : node;
  }

  private static int element(Document document, int array, int index) {
    int member = array + 1;
    for (int i = 0; i < index && member < document.end(array); i++) {
      member = document.end(member);
    }
    return index >= 0 && member < document.end(array) ? member : NONE;
  }
}
