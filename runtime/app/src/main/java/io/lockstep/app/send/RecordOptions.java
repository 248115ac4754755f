package io.lockstep.app.send;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say what record a line becomes. */
final class RecordOptions {
  @Option(
      names = "--topic",
      required = true,
      paramLabel = "TOPIC",
      description = "An existing topic.")
  String topic = "";

  @Option(
      names = "--key",
      paramLabel = "FIELD",
      description = "Takes the key from a field: its name, or a pointer such as /customer/id.")
  @Nullable String key;

  @Option(names = "--tombstones", description = "Sends each line's key with a null value.")
  boolean tombstones;

  @Option(
      names = "--header",
      paramLabel = "NAME=VALUE",
      description = "Gives every record this header. May be repeated.")
  List<String> headers = new ArrayList<>();

  @Option(names = "--partition", paramLabel = "N", description = "Sends all to this partition.")
  @Nullable Integer partition;

  @Option(
      names = "--timestamp",
      paramLabel = "TIME",
      description = "Stamps every record with this time, such as 2025-03-01T12:00:00Z.")
  @Nullable String timestamp;

  @Option(
      names = "--timestamp-field",
      paramLabel = "FIELD",
      description = "Takes the time from a field, named as for --key.")
  @Nullable String timestampField;
}
