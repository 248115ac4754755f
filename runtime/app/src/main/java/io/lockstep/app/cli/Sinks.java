package io.lockstep.app.cli;

import io.lockstep.api.Sink;
import io.lockstep.api.SinkProvider;
import io.lockstep.api.problem.Misconfiguration;
import io.lockstep.core.settings.Settings;
import java.util.ArrayList;
import java.util.List;
import java.util.ServiceLoader;

/** Finds the sink that serves a pipeline's JDBC URL. */
public final class Sinks {
  private Sinks() {}

  /** Opens the sink, for that many calls at once, without connecting yet. */
  public static Sink open(Settings settings, int connections) {
    List<String> known = new ArrayList<>();
    for (SinkProvider provider : ServiceLoader.load(SinkProvider.class)) {
      if (provider.urlPrefixes().stream().anyMatch(settings.login().url()::startsWith)) {
        return provider.open(settings.name(), settings.login(), connections);
      }
      known.addAll(provider.urlPrefixes());
    }
    throw new Misconfiguration(
        "connection.url names a kind of database that Lockstep cannot write to",
        "Use a URL that starts with " + String.join(" or ", known));
  }
}
