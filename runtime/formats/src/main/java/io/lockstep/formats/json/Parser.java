package io.lockstep.formats.json;

import com.fasterxml.jackson.core.ErrorReportConfiguration;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamWriteConstraints;
import com.fasterxml.jackson.core.io.ContentReference;
import com.fasterxml.jackson.core.io.IOContext;
import com.fasterxml.jackson.core.json.UTF8StreamJsonParser;
import com.fasterxml.jackson.core.sym.ByteQuadsCanonicalizer;
import com.fasterxml.jackson.core.util.BufferRecycler;
import io.lockstep.api.value.Kind;
import io.lockstep.api.value.Values;
import io.lockstep.formats.types.Limits;

/**
 * Jackson's parser of UTF-8, made to read one record after another. For a small record, a parser of
 * its own costs a fifth of the time and all of the garbage.
 */
final class Parser extends UTF8StreamJsonParser {
  private static final byte[] NOTHING = {};

  /** The reader checks depth and numbers itself, to say which limit was passed. */
  private static final StreamReadConstraints CONSTRAINTS =
      StreamReadConstraints.builder()
          .maxNameLength(Limits.NAME_LENGTH)
          .maxNumberLength(Integer.MAX_VALUE)
          .maxStringLength(Integer.MAX_VALUE)
          .build();

  /** Names may never repeat, as in maps keyed by ids. Past this many bytes, they are forgotten. */
  private static final int MAX_NAME_BYTES = 1 << 20;

  private int names;
  private long nameBytes;

  Parser() {
    super(
        new IOContext(
            CONSTRAINTS,
            StreamWriteConstraints.defaults(),
            ErrorReportConfiguration.defaults(),
            new BufferRecycler(),
            ContentReference.redacted(),
            false),
        JsonParser.Feature.collectDefaults(),
        null,
        null,
        ByteQuadsCanonicalizer.createRoot()
            .makeChild(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES.getMask()),
        NOTHING,
        0,
        0,
        0,
        false);
  }

  /** Points it at the next text. Positions count from {@code from}. */
  void open(byte[] bytes, int from, int to) {
    _inputBuffer = bytes;
    _inputPtr = from;
    _inputEnd = to;
    _currInputProcessed = -from;
  }

  /** Skips white space, and says whether anything is left. A token would close it at the end. */
  boolean hasMore() {
    for (; _inputPtr < _inputEnd; _inputPtr++) {
      byte next = _inputBuffer[_inputPtr];
      if (next != ' ' && next != '\n' && next != '\r' && next != '\t') {
        return true;
      }
    }
    return false;
  }

  /** Lets go of a text that was read whole, and returns the parser for the next. */
  Parser next() {
    if (_symbols.size() != names) {
      names = _symbols.size();
      nameBytes += _inputEnd + _currInputProcessed;
    }
    _inputBuffer = NOTHING;
    return nameBytes > MAX_NAME_BYTES ? new Parser() : this;
  }

  /** Copies the string at hand straight from the text, if it has no escapes, and says whether. */
  boolean copyPlainString(Values values, int node) {
    byte[] bytes = _inputBuffer;
    for (int at = _inputPtr; _tokenIncomplete && at < _inputEnd; at++) {
      int next = bytes[at] & 0xFF;
      if (next == '"') {
        values.setBytes(node, Kind.TEXT, bytes, _inputPtr, at - _inputPtr);
        _inputPtr = at + 1;
        _tokenIncomplete = false;
        return true;
      }
      if (next == '\\' || next < ' ') {
        break;
      }
    }
    return false;
  }
}
