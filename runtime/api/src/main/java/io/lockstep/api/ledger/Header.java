package io.lockstep.api.ledger;

import org.jspecify.annotations.Nullable;

/** One of a record's headers. Names may repeat. */
@SuppressWarnings("ArrayRecordComponent") // Carried, never compared.
public record Header(String name, byte @Nullable [] value) {}
