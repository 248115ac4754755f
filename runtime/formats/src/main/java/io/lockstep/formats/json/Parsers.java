package io.lockstep.formats.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.util.BufferRecycler;
import io.lockstep.formats.types.Limits;
import java.io.IOException;

/**
 * Opens parsers of UTF-8 for one thread.
 *
 * <p>Jackson keeps the names that it has seen, so that a known name costs no string. It copies that
 * table for each record with a new name, which gets slow where names never repeat, as in maps keyed
 * by ids. So the table starts afresh once it has been copied often.
 */
final class Parsers {
  private static final int MAX_COPIES = 256;

  private final BufferRecycler buffers = new BufferRecycler();
  private Factory factory = new Factory(buffers);
  private int names;
  private int copies;

  JsonParser open(byte[] bytes, int from, int to) throws IOException {
    if (factory.names() != names) {
      if (++copies == MAX_COPIES) {
        factory = new Factory(buffers);
        copies = 0;
      }
      names = factory.names();
    }
    return factory.createParser(bytes, from, to - from);
  }

  private static final class Factory extends JsonFactory {
    private final transient BufferRecycler buffers;

    Factory(BufferRecycler buffers) {
      // The reader checks depth and numbers itself, to say which limit was passed.
      super(
          new JsonFactoryBuilder()
              .disable(Feature.CHARSET_DETECTION)
              .disable(Feature.INTERN_FIELD_NAMES)
              .disable(Feature.FAIL_ON_SYMBOL_HASH_OVERFLOW)
              .streamReadConstraints(
                  StreamReadConstraints.builder()
                      .maxNameLength(Limits.NAME_LENGTH)
                      .maxNumberLength(Integer.MAX_VALUE)
                      .maxStringLength(Integer.MAX_VALUE)
                      .build()));
      this.buffers = buffers;
    }

    int names() {
      return _byteSymbolCanonicalizer.size();
    }

    @Override
    public BufferRecycler _getBufferRecycler() {
      return buffers;
    }
  }
}
