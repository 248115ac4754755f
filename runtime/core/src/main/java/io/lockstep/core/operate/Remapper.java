package io.lockstep.core.operate;

import io.lockstep.api.ledger.Span;
import io.lockstep.core.log.LogRecord;
import io.lockstep.core.mapping.Mapped;
import io.lockstep.core.mapping.Mapper;
import io.lockstep.core.settings.Settings;
import io.lockstep.core.settings.TopicSettings.BadRecords;
import java.util.List;
import java.util.function.BiConsumer;

/** Maps records that a worker has seen before, where a bad one stops none of the others. */
public final class Remapper {
  private final Settings settings;
  private final Mapper mapper;

  public Remapper(Settings settings, Mapper mapper) {
    this.settings = settings;
    this.mapper = mapper;
  }

  /** What the first of a partition's records became; {@code taken} says how many. */
  public Mapped mapFirst(List<LogRecord> records) {
    String topic = records.get(0).partition().topic();
    mapper.recycle();
    Mapped mapped = mapper.map(topic, records);
    if (mapped.bad().isEmpty() || settings.topic(topic).badRecords() != BadRecords.STOP) {
      return mapped;
    }
    Mapped.Bad stop = mapped.bad().get(0);
    return new Mapped(mapped.write(), List.of(stop), stop.origin() + 1, mapped.passedOver());
  }

  /** Maps all of a partition's records, and hands out each part with what it became. */
  public void mapAll(List<LogRecord> records, BiConsumer<List<LogRecord>, Mapped> parts) {
    for (int done = 0; done < records.size(); ) {
      List<LogRecord> rest = records.subList(done, records.size());
      Mapped mapped = mapFirst(rest);
      parts.accept(rest.subList(0, mapped.taken()), mapped);
      done += mapped.taken();
    }
  }

  /** The offsets from the first of a partition's records to the last. */
  public static Span span(List<LogRecord> records) {
    LogRecord first = records.get(0);
    return new Span(
        first.partition(), first.offset(), records.get(records.size() - 1).offset() + 1);
  }

  void forget(String topic) {
    mapper.forget(topic);
  }
}
