package io.lockstep.formats;

import io.lockstep.api.problem.Misconfiguration;
import io.lockstep.formats.json.ConnectJsonDecoder;
import io.lockstep.formats.json.JsonDecoder;
import io.lockstep.formats.registry.Registry;
import io.lockstep.formats.registry.RegistrySettings;
import org.jspecify.annotations.Nullable;

/** Makes decoders. One instance serves all threads, so that they share what the registry said. */
public final class Decoders {
  private final @Nullable RegistrySettings settings;
  private @Nullable Registry registry;

  public Decoders(@Nullable RegistrySettings settings) {
    this.settings = settings;
  }

  /** A decoder of values. */
  public Decoder create(Format format) {
    return create(format, Side.VALUE);
  }

  /** A decoder of keys, whose errors name {@code key.format}. */
  public Decoder createForKeys(Format format) {
    return create(format, Side.KEY);
  }

  private Decoder create(Format format, Side side) {
    return switch (format) {
      case JSON -> new JsonDecoder(side);
      case CONNECT_JSON -> new ConnectJsonDecoder(side);
      case REGISTRY -> registered(side);
      case TEXT -> PlainDecoders.text(side);
      case BYTES -> PlainDecoders.bytes();
      case LONG -> PlainDecoders.integer(Long.BYTES, side);
      case INT -> PlainDecoders.integer(Integer.BYTES, side);
    };
  }

  /** The registry's client and libraries are loaded only if a topic needs them. */
  private synchronized Decoder registered(Side side) {
    if (settings == null) {
      throw new Misconfiguration(
          side.setting() + " is registry, but no schema registry is set", "Set registry.url");
    }
    if (registry == null) {
      registry = new Registry(settings);
    }
    return registry.decoder(side);
  }
}
