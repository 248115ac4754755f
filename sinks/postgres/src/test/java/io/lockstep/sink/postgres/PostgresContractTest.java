package io.lockstep.sink.postgres;

import io.lockstep.testkit.contract.SinkContract;

class PostgresContractTest extends SinkContract {
  PostgresContractTest() {
    super(new Postgres());
  }
}
