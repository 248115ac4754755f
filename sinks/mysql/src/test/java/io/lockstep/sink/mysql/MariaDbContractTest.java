package io.lockstep.sink.mysql;

import io.lockstep.testkit.NeedsMariaDb;
import io.lockstep.testkit.contract.SinkContract;

@NeedsMariaDb
class MariaDbContractTest extends SinkContract {
  MariaDbContractTest() {
    super(new MariaDb());
  }
}
