package io.lockstep.core.kafka;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import io.lockstep.api.ledger.Partition;
import io.lockstep.api.ledger.Position;
import io.lockstep.api.problem.Outage;
import io.lockstep.core.log.Broker;
import io.lockstep.core.log.Topic;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.ListOffsetsResult.ListOffsetsResultInfo;
import org.apache.kafka.clients.admin.MemberDescription;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicCollection;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.TopicPartitionInfo;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.GroupIdNotFoundException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Asks a real cluster, through Kafka's admin client. */
public final class KafkaBroker implements Broker, AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(KafkaBroker.class);
  private static final int ANSWER_MS = 5_000;

  private final Admin admin;
  private final KafkaFailures failures;
  private final AtomicBoolean warnedOfConfigs = new AtomicBoolean();

  public KafkaBroker(Map<String, String> kafka) {
    Map<String, Object> config = new HashMap<>(kafka);
    config.put(AdminClientConfig.CLIENT_ID_CONFIG, "lockstep-admin");
    // Whatever the consumers are told, a silent cluster must be named within seconds.
    config.put(AdminClientConfig.REQUEST_TIMEOUT_MS_CONFIG, ANSWER_MS);
    config.put(AdminClientConfig.DEFAULT_API_TIMEOUT_MS_CONFIG, ANSWER_MS);
    config.putIfAbsent(AdminClientConfig.METRIC_REPORTER_CLASSES_CONFIG, "");
    failures = new KafkaFailures(kafka);
    admin = failures.construct(() -> Admin.create(config));
  }

  @Override
  public int brokerCount() {
    return await(admin.describeCluster().nodes()).size();
  }

  @Override
  public Set<String> topics() {
    return await(admin.listTopics().names());
  }

  @Override
  public Map<String, Topic> describe(Collection<String> topics) {
    return admin.describeTopics(topics).topicNameValues().values().stream()
        .flatMap(
            answer ->
                awaitUnless(UnknownTopicOrPartitionException.class::isInstance, answer).stream())
        .collect(toMap(TopicDescription::name, KafkaBroker::topic));
  }

  /** Every batch waits for this. Asking by id takes one request, and asking by name two. */
  @Override
  public Set<Position> inSameTopics(Collection<Position> positions) {
    Set<Uuid> ids = positions.stream().map(at -> Uuid.fromString(at.topicId())).collect(toSet());
    // Names tell which topic is gone, and serve brokers before 3.1, which cannot be asked by id.
    return awaitUnless(
                KafkaBroker::isAnswer,
                admin.describeTopics(TopicCollection.ofTopicIds(ids)).allTopicIds())
            .isPresent()
        ? Set.copyOf(positions)
        : Broker.super.inSameTopics(positions);
  }

  @Override
  public Map<Partition, Long> starts(Collection<Partition> partitions) {
    return offsets(partitions, OffsetSpec.earliest(), IsolationLevel.READ_UNCOMMITTED);
  }

  @Override
  public Map<Partition, Long> ends(Collection<Partition> partitions) {
    return offsets(partitions, OffsetSpec.latest(), IsolationLevel.READ_UNCOMMITTED);
  }

  @Override
  public Map<Partition, Tip> tips(Collection<Partition> partitions) {
    return Partitions.map(
        lookUp(partitions, OffsetSpec.latest(), IsolationLevel.READ_UNCOMMITTED),
        end -> new Tip(end.offset(), end.leaderEpoch().orElse(Position.NO_EPOCH)));
  }

  @Override
  public Map<Partition, Long> stableEnds(Collection<Partition> partitions) {
    return offsets(partitions, OffsetSpec.latest(), IsolationLevel.READ_COMMITTED);
  }

  @Override
  public Map<Partition, Long> offsetsAt(Collection<Partition> partitions, Instant instant) {
    // The ends come first, so that a record which arrives in between is not passed over.
    Map<Partition, Long> offsets = stableEnds(partitions);
    // Negative timestamps are the protocol's codes for "earliest" and "latest".
    OffsetSpec spec = OffsetSpec.forTimestamp(Math.max(0, instant.toEpochMilli()));
    Map<Partition, Long> found = offsets(partitions, spec, IsolationLevel.READ_COMMITTED);
    found.values().removeIf(offset -> offset < 0);
    offsets.putAll(found);
    return offsets;
  }

  @Override
  public Optional<Duration> tombstoneLife(String topic) {
    ConfigResource resource = new ConfigResource(ConfigResource.Type.TOPIC, topic);
    Optional<Map<ConfigResource, Config>> described =
        awaitUnless(
            AuthorizationException.class::isInstance,
            admin.describeConfigs(List.of(resource)).all());
    if (described.isEmpty() && !warnedOfConfigs.getAndSet(true)) {
      LOG.warn(
          "Kafka does not show the configuration of topic {}, so tombstones that expire during a long pause would go unnoticed. Allow this user DescribeConfigs on the topics.",
          topic);
    }
    return described
        .map(configs -> configs.get(resource))
        .filter(KafkaBroker::compacts)
        .map(config -> config.get(TopicConfig.DELETE_RETENTION_MS_CONFIG))
        .map(entry -> Duration.ofMillis(Long.parseLong(entry.value())));
  }

  @Override
  public Map<Partition, Long> committed(String group) {
    Map<TopicPartition, OffsetAndMetadata> committed =
        new HashMap<>(await(admin.listConsumerGroupOffsets(group).partitionsToOffsetAndMetadata()));
    committed.values().removeIf(offset -> offset == null);
    return Partitions.map(committed, OffsetAndMetadata::offset);
  }

  @Override
  public List<String> members(String group) {
    return awaitUnless(
            GroupIdNotFoundException.class::isInstance,
            admin.describeConsumerGroups(List.of(group)).all())
        .stream()
        .flatMap(groups -> groups.values().stream())
        .flatMap(description -> description.members().stream())
        .map(MemberDescription::clientId)
        .toList();
  }

  @Override
  public void close() {
    admin.close(Duration.ZERO);
  }

  private static boolean isAnswer(Throwable failure) {
    return !(failure instanceof TimeoutException);
  }

  private static Topic topic(TopicDescription description) {
    Set<Integer> leaderless =
        description.partitions().stream()
            .filter(partition -> partition.leader() == null || partition.leader().isEmpty())
            .map(TopicPartitionInfo::partition)
            .collect(toSet());
    return new Topic(
        description.name(),
        description.topicId().toString(),
        description.partitions().size(),
        leaderless);
  }

  private static boolean compacts(Config config) {
    var policy = config.get(TopicConfig.CLEANUP_POLICY_CONFIG);
    return policy != null && policy.value().contains(TopicConfig.CLEANUP_POLICY_COMPACT);
  }

  private Map<Partition, Long> offsets(
      Collection<Partition> partitions, OffsetSpec spec, IsolationLevel isolation) {
    return Partitions.map(lookUp(partitions, spec, isolation), ListOffsetsResultInfo::offset);
  }

  private Map<TopicPartition, ListOffsetsResultInfo> lookUp(
      Collection<Partition> partitions, OffsetSpec spec, IsolationLevel isolation) {
    Map<TopicPartition, OffsetSpec> specs =
        partitions.stream().collect(toMap(Partitions::toKafka, partition -> spec));
    return await(admin.listOffsets(specs, new ListOffsetsOptions(isolation)).all());
  }

  private <T> T await(KafkaFuture<T> answer) {
    return awaitUnless(failure -> false, answer).orElseThrow();
  }

  private <T> Optional<T> awaitUnless(Predicate<Throwable> absence, KafkaFuture<T> answer) {
    try {
      return Optional.of(answer.get());
    } catch (ExecutionException e) {
      Throwable failure = requireNonNullElse(e.getCause(), e);
      if (absence.test(failure)) {
        return Optional.empty();
      }
      throw failures.explain(failure);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new Outage("the wait for Kafka was cut short", "Start the command again");
    }
  }
}
