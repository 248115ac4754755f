package io.lockstep.formats;

/** How a record's key or value is written. */
public enum Format {
  JSON,
  /** Kafka Connect's JSON: a schema and a payload. */
  CONNECT_JSON,
  /** Avro, Protobuf or JSON Schema, framed for a schema registry. */
  REGISTRY,
  TEXT,
  BYTES,
  /** Eight bytes, the most significant first. For keys. */
  LONG,
  /** Four bytes, the most significant first. For keys. */
  INT
}
