package io.lockstep.servers;

import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Pattern;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.jspecify.annotations.Nullable;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.images.builder.Transferable;

/** A throwaway Kafka cluster of one node, which keeps records for ever and can run transactions. */
public final class KafkaServer extends Server {
  /** For a JVM that starts fast and stays small. A benchmark wants the full compiler instead. */
  public static final List<String> LIGHT_JVM =
      List.of("-Xms128m", "-Xmx768m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1");

  private static final String IMAGE = "apache/kafka:4.4.0";
  private static final Pattern STARTED = Pattern.compile("Kafka Server started");
  private static final Map<String, String> DEFAULTS =
      Map.ofEntries(
          Map.entry("process.roles", "broker,controller"),
          Map.entry("node.id", "1"),
          Map.entry("controller.listener.names", "CONTROLLER"),
          Map.entry("offsets.topic.replication.factor", "1"),
          Map.entry("offsets.topic.num.partitions", "1"),
          Map.entry("transaction.state.log.replication.factor", "1"),
          Map.entry("transaction.state.log.min.isr", "1"),
          Map.entry("transaction.state.log.num.partitions", "1"),
          Map.entry("group.initial.rebalance.delay.ms", "0"),
          // A broker that comes back from a crash is refused until its old session ends.
          Map.entry("broker.heartbeat.interval.ms", "500"),
          Map.entry("broker.session.timeout.ms", "6000"),
          Map.entry("log.retention.ms", "-1"),
          Map.entry("log.cleaner.dedupe.buffer.size", "8388608"));
  private static @Nullable KafkaServer shared;

  private @Nullable Admin admin;

  private KafkaServer(Instance instance, int port) {
    super(instance, port);
  }

  /** This JVM's one broker for all who leave it running. Never close or crash it. */
  public static synchronized KafkaServer shared() {
    if (shared == null) {
      shared = start();
    }
    return shared;
  }

  public static KafkaServer start() {
    return start(Map.of());
  }

  /** Starts a broker with further settings: in Docker if possible. */
  public static KafkaServer start(Map<String, String> settings) {
    if (!Container.available()) {
      return startLocal(settings);
    }
    int port = Ports.free();
    String file = "/tmp/broker.properties";
    GenericContainer<?> container = new GenericContainer<>(IMAGE);
    container.withCopyToContainer(
        Transferable.of(settingsFile("0.0.0.0", port, "/tmp/data", settings)), file);
    container.setCommand(
        "sh",
        "-c",
        "cd /opt/kafka/bin && ./kafka-storage.sh format --ignore-formatted -t \"$0\" -c \"$1\""
            + " && exec ./kafka-server-start.sh \"$1\"",
        Uuid.randomUuid().toString(),
        file);
    return launched(new Container(container, port), port);
  }

  /**
   * Starts a broker as a local process even where Docker answers. Any {@code listeners} in the
   * settings, such as {@code SSL://127.0.0.1:} and one of {@link Ports#free()}, are added to the
   * plain one and advertised.
   */
  public static KafkaServer startLocal(Map<String, String> settings) {
    return startLocal(settings, LIGHT_JVM);
  }

  public static KafkaServer startLocal(Map<String, String> settings, List<String> jvmOptions) {
    int port = Ports.free();
    Scratch scratch = new Scratch("kafka");
    Path file = scratch.folder().resolve("broker.properties");
    String data = scratch.folder().resolve("data").toString();
    Unchecked.run(() -> Files.writeString(file, settingsFile(Ports.HOST, port, data, settings)));
    List<String> command = new ArrayList<>(jvmOptions);
    command.add(0, Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.add("-XX:-UsePerfData");
    command.add("-Djava.io.tmpdir=" + scratch.folder());
    command.add("-Dorg.slf4j.simpleLogger.defaultLogLevel=warn");
    command.add("-Dorg.slf4j.simpleLogger.log.kafka.server.KafkaRaftServer=info");
    // By name, because its imports are not on a dependent's class path.
    command.addAll(List.of("-cp", ServerJars.classpath(), "io.lockstep.servers.BrokerMain"));
    command.addAll(List.of(Uuid.randomUuid().toString(), file.toString()));
    return launched(new LocalProcess(scratch, command, "KILL"), port);
  }

  private static KafkaServer launched(Instance instance, int port) {
    KafkaServer server = new KafkaServer(instance, port);
    server.launch();
    return server;
  }

  private static String settingsFile(String bind, int port, String data, Map<String, String> more) {
    String controller = Ports.HOST + ":" + Ports.free();
    String others = more.containsKey("listeners") ? "," + more.get("listeners") : "";
    Properties all = new Properties();
    all.putAll(DEFAULTS);
    all.put("log.dirs", data);
    all.put("controller.quorum.voters", "1@" + controller);
    all.put("advertised.listeners", "PLAINTEXT://" + Ports.HOST + ":" + port + others);
    all.putAll(more);
    all.put(
        "listeners", "PLAINTEXT://" + bind + ":" + port + ",CONTROLLER://" + controller + others);
    StringWriter text = new StringWriter();
    Unchecked.run(() -> all.store(text, null));
    return text.toString();
  }

  public String bootstrapServers() {
    return Ports.HOST + ":" + port();
  }

  /** A client that closes with the server. */
  public synchronized Admin admin() {
    if (admin == null) {
      admin = Admin.create(Map.of("bootstrap.servers", bootstrapServers()));
    }
    return admin;
  }

  public void createTopic(String name, int partitions) {
    createTopic(name, partitions, Map.of());
  }

  /** Makes a topic, and waits until all its partitions answer. */
  public void createTopic(String name, int partitions, Map<String, String> settings) {
    NewTopic topic = new NewTopic(name, partitions, (short) 1).configs(settings);
    Unchecked.run(() -> admin().createTopics(List.of(topic)).all().get(1, TimeUnit.MINUTES));
    // The controller answers before the broker has heard of the topic.
    long deadline = System.nanoTime() + TimeUnit.MINUTES.toNanos(1);
    while (!Unchecked.get(admin().listTopics().names()::get).contains(name)
        && System.nanoTime() - deadline < 0) {
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(10));
    }
    Map<TopicPartition, OffsetSpec> ends = new HashMap<>();
    for (int partition = 0; partition < partitions; partition++) {
      ends.put(new TopicPartition(name, partition), OffsetSpec.latest());
    }
    Unchecked.run(() -> admin().listOffsets(ends).all().get(1, TimeUnit.MINUTES));
  }

  @Override
  boolean isReady(int launches) {
    return STARTED.matcher(log()).results().count() >= launches;
  }

  @Override
  public synchronized void close() {
    if (admin != null) {
      admin.close(Duration.ZERO);
    }
    super.close();
  }
}
