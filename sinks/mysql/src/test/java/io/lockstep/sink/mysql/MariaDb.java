package io.lockstep.sink.mysql;

import io.lockstep.servers.Database;
import io.lockstep.servers.MariaDbServer;
import io.lockstep.testkit.contract.Subject;
import io.lockstep.api.SinkProvider;
import static java.nio.charset.StandardCharsets.UTF_8;

/** MariaDB as the subject of tests. */
final class MariaDb implements Subject {
  @Override
  public Database database() {
    return MariaDbServer.shared().createDatabase();
  }

  @Override
  public SinkProvider provider() {
    return new MysqlProvider();
  }

  @Override
  public String bookkeeping(String table) {
    return "lockstep_" + table;
  }

  @Override
  public byte[] commitReply() {
    return "committed".getBytes(UTF_8);
  }
}
