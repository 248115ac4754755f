package io.lockstep.app.send;

import io.lockstep.api.problem.Misconfiguration;
import io.lockstep.app.cli.ExitStatus;
import io.lockstep.app.cli.SettingsOption;
import io.lockstep.app.cli.Terminal;
import io.lockstep.core.kafka.KafkaBroker;
import io.lockstep.core.kafka.KafkaFailures;
import io.lockstep.core.log.Topic;
import io.lockstep.core.settings.Settings;
import io.lockstep.formats.Format;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Callable;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code lockstep send}. */
@Command(
    name = "send",
    description = "Writes JSON Lines from standard input to a topic, in transactions.",
    abbreviateSynopsis = true,
    footer = {
      "",
      "Example:",
      "  lockstep send orders.properties --topic orders --key id < orders.jsonl"
    })
public final class SendCommand implements Callable<Integer> {
  /** Kafka's codecs. */
  enum Compression {
    NONE,
    GZIP,
    SNAPPY,
    LZ4,
    ZSTD
  }

  private final Terminal terminal;

  @Mixin SettingsOption file = new SettingsOption();
  @Mixin RecordOptions records = new RecordOptions();

  @Option(
      names = "--compression",
      paramLabel = "CODEC",
      description = "One of none, gzip, snappy, lz4 and zstd.")
  @Nullable Compression compression;

  @Option(
      names = "--transaction-size",
      paramLabel = "N",
      description = "The most records in one transaction; ${DEFAULT-VALUE} by default.")
  int transactionSize = 10_000;

  @Option(
      names = "--transactional-id",
      paramLabel = "ID",
      description = "Stops any earlier sender with this id, and aborts what it left open.")
  String transactionalId = "lockstep-send-" + UUID.randomUUID();

  @Option(
      names = "--from-line",
      paramLabel = "N",
      description = "Starts at this line, to carry on after a failure.")
  long fromLine = 1;

  @Option(names = "--json", description = "Reports as JSON.")
  boolean json;

  SendCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() throws InterruptedException {
    if (transactionSize < 1 || fromLine < 1 || transactionalId.isBlank()) {
      throw new Misconfiguration(
          "--transaction-size or --from-line is below 1, or --transactional-id is empty",
          "Give another value, or leave the option out");
    }
    Settings settings = file.load();
    RecordMaker maker = new RecordMaker(records, keyFormat(settings));
    checkTopic(settings);
    Map<String, Object> config = producerConfig(settings);
    KafkaFailures failures = new KafkaFailures(settings.kafka());
    ProducerConfig filled = failures.construct(() -> new ProducerConfig(config));
    int longestLine = filled.getInt(ProducerConfig.MAX_REQUEST_SIZE_CONFIG);
    var limits =
        new Transactions.Limits(
            transactionSize,
            Duration.ofMillis(filled.getInt(ProducerConfig.TRANSACTION_TIMEOUT_CONFIG) / 3));
    try (Lines lines = new Lines(terminal.in(), longestLine, fromLine);
        Transactions transactions =
            new Transactions(
                failures.construct(() -> new KafkaProducer<byte[], byte[]>(config)),
                limits,
                fromLine)) {
      Sender sender = new Sender(lines, maker, transactions, failures);
      terminal.stop().onRequest(sender::stop);
      sender.run();
      report(transactions.committedRecords());
    }
    return ExitStatus.DONE;
  }

  private Format keyFormat(Settings settings) {
    return settings.topics().includes(records.topic)
        ? settings.topic(records.topic).keyFormat()
        : Format.TEXT;
  }

  /** A producer would create a mistyped topic, and wait a minute for a missing partition. */
  private void checkTopic(Settings settings) {
    try (KafkaBroker broker = new KafkaBroker(settings.kafka())) {
      Topic topic =
          broker.topics().contains(records.topic)
              ? broker.describe(List.of(records.topic)).get(records.topic)
              : null;
      if (topic == null) {
        throw new Misconfiguration(
            "the topic " + records.topic + " does not exist, or this user may not see it",
            "Check --topic, or create the topic first");
      }
      Integer partition = records.partition;
      if (partition != null && (partition < 0 || partition >= topic.partitions().size())) {
        throw new Misconfiguration(
            "the topic " + records.topic + " has no partition " + partition,
            "Give --partition a number from 0 to " + (topic.partitions().size() - 1));
      }
    }
  }

  private Map<String, Object> producerConfig(Settings settings) {
    Map<String, Object> config = new HashMap<>(settings.kafka());
    config.put(ProducerConfig.TRANSACTIONAL_ID_CONFIG, transactionalId);
    config.put(ProducerConfig.KEY_SERIALIZER_CLASS_CONFIG, ByteArraySerializer.class);
    config.put(ProducerConfig.VALUE_SERIALIZER_CLASS_CONFIG, ByteArraySerializer.class);
    config.putIfAbsent(ProducerConfig.METRIC_REPORTER_CLASSES_CONFIG, "");
    if (compression != null) {
      config.put(
          ProducerConfig.COMPRESSION_TYPE_CONFIG, compression.name().toLowerCase(Locale.ROOT));
    }
    return config;
  }

  private void report(long count) {
    // A topic's name holds nothing that JSON would escape.
    terminal
        .out()
        .println(
            json
                ? "{\"topic\":\"" + records.topic + "\",\"records\":" + count + "}"
                : "Committed "
                    + count
                    + (count == 1 ? " record to " : " records to ")
                    + records.topic
                    + ".");
  }
}
