package io.lockstep.core.commit;

import io.lockstep.api.ledger.Hold;
import io.lockstep.api.ledger.Hold.Reason;
import io.lockstep.api.ledger.Partition;
import io.lockstep.api.ledger.Position;
import io.lockstep.api.ledger.RecordId;
import io.lockstep.api.problem.Fault;
import io.lockstep.api.problem.Problem;
import java.time.Duration;
import java.util.Optional;

/** The words for each reason that a partition waits: where, why and what to do. */
public final class Holds {
  private static final String OR_TAKE = " Or set this record aside: ";

  private Holds() {}

  static Hold badRecord(RecordId record, Fault fault) {
    return new Hold(
        Reason.BAD_RECORD,
        record + ": " + fault + OR_TAKE + command("dead-letters take", record.partition()));
  }

  /** The error for the record's dead letter, if it is that record which the hold speaks of. */
  public static Optional<String> errorOf(RecordId record, Hold hold) {
    String message = hold.message();
    int advice = message.lastIndexOf(OR_TAKE);
    return message.startsWith(record + ": ")
        ? Optional.of(advice < 0 ? message : message.substring(0, advice))
        : Optional.empty();
  }

  static Hold obstacle(Partition partition, Problem problem) {
    return new Hold(Reason.OBSTACLE, partition + ": " + problem);
  }

  static Hold unserved(Partition partition) {
    return obstacle(
        partition, new Problem("no broker serves it", "Bring back one of its replicas"));
  }

  static Hold settings(Partition partition, Problem problem) {
    return new Hold(Reason.SETTINGS, partition + ": " + problem);
  }

  static Hold otherTable(Position at, String table) {
    return decision(
        Reason.SETTINGS,
        at,
        "its records so far went to " + at.table() + ", but the settings now name " + table,
        "Set table back, or go on into the new table without them",
        "stored");
  }

  static Hold recreated(Position at) {
    return decision(
        Reason.LOG_CHANGED,
        at,
        "the topic was deleted and made again, or this is another cluster, so the stored offset"
            + " means nothing in it",
        "Check bootstrap.servers, or read the new topic from its beginning",
        "earliest");
  }

  static Hold expired(Position at, long start) {
    return decision(
        Reason.LOG_CHANGED,
        at,
        "the log now starts at offset " + start + ", so records were removed before they were read",
        "Accept their loss, and go on with what is left",
        "earliest");
  }

  static Hold truncated(Position at) {
    return decision(
        Reason.LOG_TRUNCATED,
        at,
        "the log was truncated below this offset, so the table may hold records that Kafka lost,"
            + " and new records may have taken their offsets",
        "Go on from the first new record, by its offset or the time of the truncation",
        "OFFSET|INSTANT");
  }

  static Hold tombstonesGone(Position at, Duration life) {
    return decision(
        Reason.LOG_CHANGED,
        at,
        "it was not read for longer than the topic keeps tombstones (delete.retention.ms="
            + life.toMillis()
            + "), so deletes may have been compacted away",
        "Empty the table and read from earliest, or accept that deleted rows may stay",
        "stored");
  }

  private static Hold decision(Reason reason, Position at, String cause, String remedy, String to) {
    return new Hold(
        reason,
        "%s: %s. %s: %s --to %s"
            .formatted(
                new RecordId(at.partition(), at.nextOffset()),
                cause,
                remedy,
                command("offsets set", at.partition()),
                to));
  }

  /** Kafka allows no character in a topic's name that a shell would read. */
  private static String command(String name, Partition partition) {
    return "lockstep "
        + name
        + " FILE --topic="
        + partition.topic()
        + " --partition="
        + partition.number();
  }
}
