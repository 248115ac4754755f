package io.lockstep.sink.mysql;

import io.lockstep.servers.MariaDbServer;
import io.lockstep.testkit.NeedsMariaDb;
import io.lockstep.testkit.operate.OperationsContract;

@NeedsMariaDb
class MariaDbOperationsTest extends OperationsContract {
  MariaDbOperationsTest() {
    super(new MysqlProvider(), MariaDbServer.shared().createDatabase());
  }
}
