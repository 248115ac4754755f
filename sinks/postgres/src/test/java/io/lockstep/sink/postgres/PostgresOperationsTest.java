package io.lockstep.sink.postgres;

import io.lockstep.servers.PostgresServer;
import io.lockstep.testkit.operate.OperationsContract;

class PostgresOperationsTest extends OperationsContract {
  PostgresOperationsTest() {
    super(new PostgresProvider(), PostgresServer.shared().createDatabase());
  }
}
