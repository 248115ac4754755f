package io.lockstep.formats;

import io.lockstep.api.problem.Misconfiguration;
import io.lockstep.formats.json.ConnectJsonDecoder;
import io.lockstep.formats.json.JsonDecoder;
import io.lockstep.formats.registry.RegistrySettings;
import org.jspecify.annotations.Nullable;

/** Makes decoders. One instance serves all threads, so that they share what the registry said. */
public final class Decoders {
  private final @Nullable RegistrySettings registry;

  public Decoders(@Nullable RegistrySettings registry) {
    this.registry = registry;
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

  private Decoder registered(Side side) {
    throw new Misconfiguration(
        side.setting() + (registry == null ? " needs a registry" : " cannot read a registry yet"),
        "Set another format");
  }
}
