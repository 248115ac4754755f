package io.lockstep.core.settings;

import io.lockstep.api.Login;
import io.lockstep.formats.registry.RegistrySettings;
import java.time.Duration;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A pipeline's settings, checked and with defaults filled in.
 *
 * @param kafka for every Kafka client: {@code bootstrap.servers} and the {@code kafka.*} keys
 *     without their prefix
 * @param batchMaxWait how long a batch that is not full may wait for more records
 * @param http null for none
 * @param perTopic throws {@link io.lockstep.api.problem.Misconfiguration} if the topic gets no
 *     valid table name
 */
public record Settings(
    String name,
    Map<String, String> kafka,
    Topics topics,
    Login login,
    int workers,
    StartFrom startFrom,
    @Nullable RegistrySettings registry,
    int batchMaxBytes,
    Duration batchMaxWait,
    @Nullable Listen http,
    Function<String, TopicSettings> perTopic) {

  /** Where to serve HTTP; a free port stands in for a taken one only if the user chose none. */
  public record Listen(String host, int port, boolean chosen) {}

  public TopicSettings topic(String topic) {
    return perTopic.apply(topic);
  }

  /** Only the name, because the rest may hold secrets. */
  @Override
  public String toString() {
    return "Settings of " + name;
  }
}
