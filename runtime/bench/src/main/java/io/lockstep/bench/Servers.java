package io.lockstep.bench;

import io.lockstep.servers.Database;
import io.lockstep.servers.KafkaServer;
import io.lockstep.servers.PostgresServer;
import java.util.List;
import java.util.Map;

/** The servers that all runs share. They are local processes, with every commit made durable. */
final class Servers implements AutoCloseable {
  final KafkaServer kafka = KafkaServer.startLocal(Map.of(), List.of("-Xmx1g"));

  /** Without autovacuum, which would tidy up after one run in the middle of the next. */
  final PostgresServer.Local postgres =
      PostgresServer.startLocal(
          Map.of(
              "fsync", "on",
              "synchronous_commit", "on",
              "full_page_writes", "on",
              "shared_buffers", "1GB",
              "max_wal_size", "8GB",
              "autovacuum", "off"));

  /** A new database with the workload's empty tables. */
  Database prepare(Workload workload) {
    Database database = postgres.createDatabase();
    database.execute(workload.topics().stream().map(workload::createTable).toArray(String[]::new));
    database.execute("CHECKPOINT");
    return database;
  }

  void drop(Workload workload, Database database) {
    postgres.database("postgres").execute("DROP DATABASE " + database.name() + " WITH (FORCE)");
  }

  @Override
  public void close() {
    kafka.close();
    postgres.close();
  }
}
