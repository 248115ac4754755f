package io.lockstep.api.ledger;

/** Where a record is in Kafka. */
public record RecordId(Partition partition, long offset) {
  @Override
  public String toString() {
    return partition + ", offset " + offset;
  }
}
