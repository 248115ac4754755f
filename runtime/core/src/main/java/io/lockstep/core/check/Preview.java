package io.lockstep.core.check;

import io.lockstep.core.mapping.plan.Route;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What would become of a topic's sampled records.
 *
 * @param ddl the statement that would make room for them, if one is needed
 */
public record Preview(String topic, String table, List<Route> routes, @Nullable String ddl) {}
