package io.lockstep.sink.mysql;

import io.lockstep.api.Login;
import io.lockstep.api.Sink;
import io.lockstep.api.SinkProvider;
import io.lockstep.sink.jdbc.JdbcSink;
import io.lockstep.sink.jdbc.Patience;
import io.lockstep.sink.jdbc.Transactions;
import java.util.List;

/** Opens MySQL and MariaDB databases. */
public final class MysqlProvider implements SinkProvider {
  @Override
  public List<String> urlPrefixes() {
    return List.of(MyUrl.MARIADB, MyUrl.MYSQL);
  }

  @Override
  public Sink open(String pipeline, Login login, int connections) {
    return open(pipeline, login, connections, Patience.DEFAULT);
  }

  static Sink open(String pipeline, Login login, int connections, Patience patience) {
    // The driver logs each of the server's errors, and those quote rows.
    System.setProperty("mariadb.logging.disable", "true");
    MyUrl url = MyUrl.of(login);
    MySessions sessions = new MySessions(patience);
    MyErrors errors = new MyErrors(url.endpoint());
    Transactions transactions =
        new Transactions(pipeline, url.connector(), connections, sessions, errors, patience);
    return new JdbcSink(
        pipeline,
        transactions,
        new MyLedgerDialect(),
        new MyAudit(sessions),
        new MyCatalog(transactions),
        new MyRights(transactions),
        transaction -> new MyBatchWriter(pipeline, transaction, sessions));
  }
}
