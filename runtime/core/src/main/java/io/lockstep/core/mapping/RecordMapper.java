package io.lockstep.core.mapping;

import io.lockstep.api.ledger.Ledger;
import io.lockstep.api.problem.BadRecord;
import io.lockstep.api.table.Catalog;
import io.lockstep.api.table.Table;
import io.lockstep.core.log.LogRecord;
import io.lockstep.core.mapping.plan.Route;
import io.lockstep.core.mapping.read.Incoming;
import io.lockstep.core.settings.Settings;
import io.lockstep.formats.Decoders;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** Maps records by the settings of their topics. */
public final class RecordMapper implements Mapper {
  /** Past this, the topic that was used longest ago must have its table described again. */
  private static final int MAX_TOPICS = 5000;

  /** One to find the table outdated, two to change it, one to map, and some for races. */
  private static final int MAX_PASSES = 6;

  private final Settings settings;
  private final Catalog catalog;
  private final Ledger ledger;
  private final Consumer<String> news;
  private final Incoming incoming;
  private final RowMemory memory;
  private final Map<String, Destination> destinations = new LinkedHashMap<>(16, 0.75f, true);

  public RecordMapper(Settings settings, Decoders decoders, Catalog catalog, Ledger ledger) {
    this(settings, decoders, catalog, ledger, unheard -> {});
  }

  /** A mapper that tells {@code news} how each table is written, and each change made to one. */
  public RecordMapper(
      Settings settings, Decoders decoders, Catalog catalog, Ledger ledger, Consumer<String> news) {
    this.news = news;
    this.settings = settings;
    this.catalog = catalog;
    this.ledger = ledger;
    this.incoming = new Incoming(decoders);
    this.memory = new RowMemory(settings.batchMaxBytes());
  }

  /** Holds a topic's settings against its table, which it returns, and changes nothing. */
  public Optional<Table> validate(String topic) {
    return destination(topic).validate(settings.topics());
  }

  /** Starts from another mapper's description of a topic's table. It may be out of date. */
  public void assume(String topic, Table table) {
    destination(topic).assume(table);
  }

  @Override
  public Mapped map(String topic, List<LogRecord> records) {
    Destination destination = destination(topic);
    destination.mayHaveChanged();
    incoming.begin(destination.settings());
    long before = memory.values().mark();
    boolean oneByOne = false;
    for (int passes = 0; passes < MAX_PASSES; passes++) {
      Mapped mapped = null;
      try {
        mapped = new Pass(destination, incoming, memory, oneByOne).over(records);
      } catch (BadRecord refusedName) {
        oneByOne = true;
      } finally {
        if (mapped == null) {
          memory.values().rewind(before);
        }
      }
      if (mapped != null) {
        return mapped;
      }
    }
    throw destination.keepsChanging();
  }

  @Override
  public void recycle() {
    memory.recycle();
    incoming.release();
  }

  @Override
  public void forget(String topic) {
    Destination destination = destinations.get(topic);
    if (destination != null) {
      destination.forget();
    }
  }

  /**
   * Where the topic's values go: each {@code column.*} setting, then each field that was met since
   * its table was last described.
   */
  public List<Route> routes(String topic) {
    return destination(topic).routes();
  }

  private Destination destination(String topic) {
    Destination destination = destinations.get(topic);
    if (destination == null) {
      destination = new Destination(topic, settings.topic(topic), catalog, ledger, news);
      destinations.put(topic, destination);
      if (destinations.size() > MAX_TOPICS) {
        destinations.remove(destinations.keySet().iterator().next());
      }
    }
    return destination;
  }
}
