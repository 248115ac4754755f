package io.lockstep.api.ledger;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A record that was set aside, with its original bytes.
 *
 * @param timestamp the record's, in milliseconds since 1970
 */
@SuppressWarnings(
    "ArrayRecordComponent") // Carried, never compared; a copy would double the memory.
public record DeadLetter(
    RecordId id,
    long timestamp,
    byte @Nullable [] key,
    byte @Nullable [] value,
    List<Header> headers,
    String error) {}
