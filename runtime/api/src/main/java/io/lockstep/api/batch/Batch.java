package io.lockstep.api.batch;

import io.lockstep.api.ledger.DeadLetter;
import io.lockstep.api.ledger.RecordId;
import java.util.List;

/**
 * All that one transaction does. The conditions come first: every advance must find its position
 * unmoved and every replayed letter must still be there, or nothing is written.
 *
 * @param advances sorted by partition, so that workers lock positions in one order
 * @param replayed dead letters whose records are among the writes, to be settled as replayed
 */
public record Batch(
    List<Advance> advances,
    List<RecordId> replayed,
    List<Write> writes,
    List<DeadLetter> deadLetters) {
  public Batch {
    if (advances.isEmpty() && replayed.isEmpty()) {
      throw new IllegalArgumentException("a batch with no condition could be applied twice");
    }
  }
}
