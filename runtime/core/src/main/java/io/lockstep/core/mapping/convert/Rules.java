package io.lockstep.core.mapping.convert;

import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;

/**
 * The settings that bear on one column's values.
 *
 * @param epochUnit what a bare number counts
 * @param unitIsOwn whether the unit was set for this very column, and so holds for dates, times of
 *     day and intervals too
 * @param schemalessEvents whether values are a Debezium row's, with no schema to say how they are
 *     encoded
 */
public record Rules(
    ZoneId zone,
    @Nullable ChronoUnit epochUnit,
    boolean unitIsOwn,
    Nul nul,
    boolean schemalessEvents) {

  @Nullable ChronoUnit ownUnit() {
    return unitIsOwn ? epochUnit : null;
  }
}
