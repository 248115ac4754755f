package io.lockstep.core.commit;

import io.lockstep.api.ledger.Partition;
import io.lockstep.api.problem.Problem;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How a {@link Delivery} or a {@link Resync} ended.
 *
 * @param verdicts a partition without one stands nobody knows where, until the next resync
 * @param outage what cut the work short, if a server did
 */
public record Report(Map<Partition, Verdict> verdicts, @Nullable Problem outage) {}
