package io.lockstep.core.log;

import io.lockstep.api.ledger.DeadLetter;
import io.lockstep.api.ledger.Partition;
import io.lockstep.api.ledger.RecordId;
import java.util.Arrays;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;

/** What Lockstep needs to know of Kafka's records. */
public final class Records {
  /** Roughly what the objects around a record's bytes, or a header's, take on the heap. */
  private static final int OVERHEAD = 160;

  private Records() {}

  public static RecordId id(ConsumerRecord<?, ?> record) {
    return new RecordId(new Partition(record.topic(), record.partition()), record.offset());
  }

  /** The memory that a record takes, in bytes. */
  public static long footprint(ConsumerRecord<?, ?> record) {
    return footprint(record.headers())
        + Math.max(0, record.serializedKeySize())
        + Math.max(0, record.serializedValueSize());
  }

  /** The memory that a record takes apart from its key and value. */
  public static long footprint(Headers headers) {
    long bytes = OVERHEAD;
    for (Header header : headers.toArray()) {
      byte[] value = header.value();
      bytes += OVERHEAD + header.key().length() + (value == null ? 0 : value.length);
    }
    return bytes;
  }

  public static DeadLetter deadLetter(ConsumerRecord<byte[], byte[]> record, String error) {
    return new DeadLetter(
        id(record),
        record.timestamp(),
        record.key(),
        record.value(),
        Arrays.stream(record.headers().toArray())
            .map(header -> new DeadLetter.Header(header.key(), header.value()))
            .toList(),
        error);
  }
}
