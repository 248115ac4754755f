package io.lockstep.api.ledger;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * A partition's row in {@code processed_offsets}.
 *
 * @param age since the position was made, advanced or moved, by the database's clock
 */
public record Standing(Position position, Duration age, @Nullable Hold hold) {}
