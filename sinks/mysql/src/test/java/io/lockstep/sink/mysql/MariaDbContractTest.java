package io.lockstep.sink.mysql;

import io.lockstep.testkit.contract.SinkContract;
import io.lockstep.testkit.NeedsMariaDb;

@NeedsMariaDb
class MariaDbContractTest extends SinkContract {
  MariaDbContractTest() {
    super(new MariaDb());
  }
}
