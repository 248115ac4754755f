package io.lockstep.core.worker;

import io.lockstep.api.ledger.Hold;
import io.lockstep.api.ledger.Partition;
import io.lockstep.api.ledger.Position;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * An assigned partition, as its worker sees it.
 *
 * @param stored null until the worker has read it
 * @param triedAt when the try that last confirmed the hold began, by the monotonic clock
 * @param timestamp of the oldest record in the latest batch, in milliseconds since 1970
 */
public record PartitionStatus(
    Partition partition,
    @Nullable Position stored,
    @Nullable Hold hold,
    long triedAt,
    OptionalLong timestamp) {}
