package io.lockstep.api.ledger;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One pipeline's bookkeeping. Each call is one transaction, and throws {@link
 * io.lockstep.api.problem.Outage} if the database does not serve it. Where the bookkeeping tables
 * do not exist yet, reads find nothing.
 */
public interface Ledger {
  /**
   * Brings the bookkeeping tables up to date; needs no right to change them where they already are.
   * Throws {@link io.lockstep.api.problem.Misconfiguration} if the database refuses the login or
   * the rights.
   */
  void migrate();

  /** Tells this pipeline from one of the same name in another database; empty before it begins. */
  Optional<String> pipelineId();

  /**
   * Stores a new pipeline together with its first positions, unless it has begun already.
   *
   * @return the pipeline's id
   */
  String begin(List<Position> starts);

  /** Stores first positions for partitions that have none. */
  void enlist(List<Position> starts);

  /** Every partition's row, sorted by partition. */
  List<Standing> standings();

  /**
   * Notes why a partition waits, or with null that it no longer does, unless it has moved on from
   * {@code at}.
   */
  void hold(Position at, @Nullable Hold hold);

  /**
   * Moves positions at a person's word, all or none. Each starts a new generation with the given
   * topic id and offset, no hold and no table, and is kept as a {@link Move}. Dead letters at or
   * after the new offset are removed, as their records will be read again.
   *
   * @param limits offsets that their partitions must not have got past, as a worker's may at any
   *     time
   * @return the partitions that have; if there are any, nothing was moved
   */
  List<Partition> moveUnlessPassed(List<Position> targets, Map<Partition, Long> limits);

  /** How every generation of every partition began, sorted by partition and generation. */
  List<Move> moves();
}
