package io.lockstep.sink.mysql;

import static io.lockstep.sink.jdbc.Verdict.Meaning.BLOCKED;
import static io.lockstep.sink.jdbc.Verdict.Meaning.FORBIDDEN;
import static io.lockstep.sink.jdbc.Verdict.Meaning.LOGIN_REFUSED;
import static io.lockstep.sink.jdbc.Verdict.Meaning.MISSING;
import static io.lockstep.sink.jdbc.Verdict.Meaning.REFUSED;
import static io.lockstep.sink.jdbc.Verdict.Meaning.ROLLED_BACK;
import static io.lockstep.sink.jdbc.Verdict.Meaning.ROW_BLOCKED;
import static io.lockstep.sink.jdbc.Verdict.Meaning.UNAVAILABLE;

import io.lockstep.sink.jdbc.Endpoint;
import io.lockstep.sink.jdbc.Verdict;
import java.util.List;
import java.util.stream.Stream;

/**
 * What some of the server's errors mean, in words for {@link Endpoint#problem}.
 *
 * @param codes error numbers, SQLSTATEs, or classes of those such as {@code 08*}
 */
record Rule(String codes, Verdict.Meaning meaning, String cause, String remedy) {
  static final String FIX_ROW = "Change the table to take the record, or set the record aside";
  static final String FIX_NULL =
      "Give the column a default or let it be null, or set the record aside";

  private static final String LOOK_UP = "Look the number up with perror, or in the server's manual";
  private static final String RETRIED = "Nothing is lost, and the work is tried again";
  static final String SIGNAL = "45000";

  /** The server never sends it: a packet that is too large ends the connection. */
  static final String UNSENT = "LS001";

  private static final List<Rule> RULES =
      List.of(
          new Rule("1406", REFUSED, "the value is too long for its column", FIX_ROW),
          new Rule("1264 1690 1916", REFUSED, "a number is out of range for its column", FIX_ROW),
          new Rule(
              "1265 1292 1366 1367 1416 3140 3157",
              REFUSED,
              "the value is not valid for its column's type or character set",
              FIX_ROW),
          new Rule(
              "1267 1300 3854 3988",
              REFUSED,
              "the value has a character that its column cannot hold",
              FIX_ROW),
          new Rule(
              "1048 1263 1364",
              REFUSED,
              "the row has no value for a column of {table} that is NOT NULL",
              FIX_NULL),
          new Rule(
              "1062 1586 1859",
              REFUSED,
              "the row repeats a value in unique index{constraint} of {table}",
              "Choose a write.mode that expects repeated keys, or set the record aside"),
          new Rule(
              "1216 1217 1451 1452 1761 1762",
              REFUSED,
              "the row breaks foreign key{constraint} of {table}",
              "Supply the row that it refers to or remove those that refer to it, or set the record aside"),
          new Rule("3819 4025", REFUSED, "the row fails check{constraint} of {table}", FIX_ROW),
          new Rule("1118", REFUSED, "a row would be too large for {table}", FIX_ROW),
          new Rule(
              "1644 " + SIGNAL,
              REFUSED,
              "a trigger or function of {table} signalled an error for the row",
              "Change the trigger, or set the record aside"),
          new Rule("22*", REFUSED, "{table} cannot take one of the row's values{code}", FIX_ROW),
          new Rule(
              "1526 1748", ROW_BLOCKED, "{table} has no partition for a row", "Add the partition"),
          new Rule(
              UNSENT,
              ROW_BLOCKED,
              "a row for {table} is too large to send",
              "Raise max_allowed_packet on the server, and restart the worker"),
          new Rule(
              "167 1467",
              BLOCKED,
              "the AUTO_INCREMENT column of {table} has run out",
              "Widen the column"),
          new Rule(
              "1205",
              BLOCKED,
              "another session holds a lock on {table}",
              "Let that session finish, or end it; SHOW ENGINE INNODB STATUS shows which it is"),
          new Rule(
              "1317 1969 3024",
              BLOCKED,
              "a statement on {table} was cancelled",
              "If a limit on statements' time did it, raise that for {user} or lower batch.max.bytes"),
          new Rule(
              "1412",
              BLOCKED,
              "{table} was made, altered or truncated after the reading began",
              "Try again"),
          new Rule(
              "1197",
              BLOCKED,
              "a batch for {table} outgrew the binary log's cache",
              "Raise max_binlog_cache_size, or lower batch.max.bytes"),
          new Rule(
              "1142 1143 1227 1370",
              FORBIDDEN,
              "{user} lacks a right that {table} needs",
              "Run lockstep check, which gives the GRANT"),
          new Rule(
              "1146", MISSING, "{table}, or a table that it needs, does not exist", "Create it"),
          new Rule(
              "1213 1305 1180 3101 40*",
              ROLLED_BACK,
              "the transaction was rolled back in a conflict with another",
              RETRIED),
          new Rule(
              "1045 1130 1251 1698 1820 1862 3118 3159 4151 28*",
              LOGIN_REFUSED,
              "{server} refuses the login of {user}",
              "Check connection.user, connection.password, the account's host, and sslMode in connection.url"),
          new Rule(
              "S1009",
              LOGIN_REFUSED,
              "{server} asks for a login that the driver will not send in the clear",
              "Add sslMode=verify-full to connection.url"),
          new Rule(
              "1044 1049",
              LOGIN_REFUSED,
              "{server} has no database {database} that {user} may use",
              "Create it and grant rights on it, or correct connection.url"),
          new Rule(
              "1290 1792 1836",
              UNAVAILABLE,
              "{server} is read-only",
              "Make it writable, or point connection.url at the primary"),
          new Rule(
              "3 1021 1026 1030 1114",
              UNAVAILABLE,
              "{server} cannot write to its disk, which may be full{code}",
              "Free some space, and see the server's log"),
          new Rule(
              "1037 1038 1040 1041 1203 1206 1226",
              UNAVAILABLE,
              "{server} is short of connections or memory{code}",
              "Raise its limits, or lower workers"),
          new Rule(
              "1665",
              UNAVAILABLE,
              "{server} logs statements, which cannot record READ COMMITTED",
              "Set binlog_format to ROW or MIXED"),
          new Rule(
              "1153",
              UNAVAILABLE,
              "a statement is too large for {server}",
              "Raise max_allowed_packet on the server"),
          new Rule(
              "1047 1053 1927 4031 25* 70*",
              UNAVAILABLE,
              "{server} is stopping or starting, or has ended the session",
              RETRIED),
          new Rule(
              "08*",
              UNAVAILABLE,
              "{server} cannot be reached, or the connection to it was lost",
              "Check that it is running, and that connection.url is right"));

  static final Rule OTHER = new Rule("", ROW_BLOCKED, "{table} cannot be used{code}", LOOK_UP);

  static final Rule TLS =
      new Rule(
          "",
          UNAVAILABLE,
          "the TLS connection to {server} cannot be made",
          "Check that it has a certificate, signed by the serverSslCert of connection.url, that names the host there");

  static Stream<Rule> listing(String code) {
    return RULES.stream().filter(rule -> List.of(rule.codes.split(" ", -1)).contains(code));
  }
}
