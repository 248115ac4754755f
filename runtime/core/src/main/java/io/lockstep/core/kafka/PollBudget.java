package io.lockstep.core.kafka;

import io.lockstep.core.log.Records;
import java.nio.ByteBuffer;
import org.apache.kafka.common.errors.SerializationException;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.serialization.Deserializer;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/**
 * Limits a poll in bytes after decompression, where the consumer's own limits count records or
 * compressed bytes: a megabyte on the wire may be gigabytes on the heap.
 *
 * <p>When a deserializer fails, the consumer returns the records before that one and offers it
 * again in the next poll. So this one, for keys and values alike, fails once the room is used up.
 */
final class PollBudget implements Deserializer<byte[]> {
  private long room;
  private @Nullable Headers currentRecord;

  /** Starts a poll. Its first record always passes. */
  void reset(long room) {
    this.room = Math.max(1, room);
    currentRecord = null;
  }

  @Override
  @SuppressWarnings("ReferenceEquality") // A record's key and value come with the same object.
  public byte[] deserialize(String topic, Headers headers, ByteBuffer data) {
    if (headers != currentRecord) {
      if (room <= 0) {
        throw new SerializationException("the poll is full");
      }
      currentRecord = headers;
      room -= Records.footprint(headers);
    }
    room -= data.remaining();
    return Utils.toArray(data);
  }

  @Override
  public byte[] deserialize(String topic, byte[] data) {
    return data;
  }
}
