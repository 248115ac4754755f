package io.lockstep.sink.jdbc;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.mapping;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import io.lockstep.api.ledger.DeadLetter;
import io.lockstep.api.ledger.Header;
import io.lockstep.api.ledger.Partition;
import io.lockstep.api.ledger.Position;
import io.lockstep.api.ledger.RecordId;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** One pipeline's rows in {@code dead_letters} and {@code settled_letters}. */
final class Letters {
  private static final String KEY = Positions.KEY + ", record_offset";
  private static final List<String> CONTENT =
      List.of("\"key\"", "\"value\"", "headers", "error", "record_timestamp");
  private static final int MAX_MESSAGE = 4000;

  /** Loaded with the first dead letter, not at every start. */
  private static final class Json {
    static final JsonFactory FACTORY = new JsonFactory();
  }

  private final String pipeline;
  private final LedgerDialect dialect;
  private final String dead;
  private final String settled;

  Letters(String pipeline, LedgerDialect dialect) {
    this.pipeline = pipeline;
    this.dialect = dialect;
    dead = dialect.table("dead_letters");
    settled = dialect.table("settled_letters");
  }

  void add(Connection connection, List<DeadLetter> letters) throws SQLException {
    if (letters.isEmpty()) {
      return;
    }
    boolean unicode = dialect.holdsUnicode(connection);
    Sql.updateEach(
        connection,
        "INSERT INTO %s (%s, %s) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?) %s"
            .formatted(dead, KEY, String.join(", ", CONTENT), dialect.onDuplicate(KEY, CONTENT)),
        letters,
        letter ->
            Arrays.<@Nullable Object>asList(
                pipeline,
                letter.id().partition().topic(),
                letter.id().partition().number(),
                letter.id().offset(),
                letter.key(),
                letter.value(),
                escaped(json(letter.headers()), unicode),
                storable(letter.error(), unicode),
                letter.timestamp()));
  }

  /**
   * Settles letters as replayed. If one is no longer there it returns false, and the caller must
   * roll back.
   */
  boolean settle(Connection connection, List<RecordId> ids) throws SQLException {
    if (ids.isEmpty()) {
      return true;
    }
    Map<Partition, String> offsets =
        ids.stream()
            .collect(
                groupingBy(
                    RecordId::partition,
                    TreeMap::new,
                    mapping(id -> Long.toString(id.offset()), joining(","))));
    int deleted = 0;
    for (Map.Entry<Partition, String> of : offsets.entrySet()) {
      String delete =
          "DELETE FROM "
              + dead
              + Positions.AT_PARTITION
              + " AND record_offset IN ("
              + of.getValue()
              + ")";
      deleted +=
          Sql.update(connection, delete, pipeline, of.getKey().topic(), of.getKey().number());
    }
    if (deleted < ids.size()) {
      return false;
    }
    Sql.updateEach(
        connection,
        "INSERT INTO %s (%s, how) VALUES (?, ?, ?, ?, 'replayed') %s"
            .formatted(settled, KEY, dialect.onDuplicate(KEY, List.of("how"))),
        ids,
        id -> List.of(pipeline, id.partition().topic(), id.partition().number(), id.offset()));
    return true;
  }

  /** Removes every trace of the records that will be read again from these positions. */
  void forgetFrom(Connection connection, List<Position> positions) throws SQLException {
    for (String table : List.of(dead, settled)) {
      Sql.updateEach(
          connection,
          "DELETE FROM " + table + Positions.AT_PARTITION + " AND record_offset >= ?",
          positions,
          at ->
              List.of(pipeline, at.partition().topic(), at.partition().number(), at.nextOffset()));
    }
  }

  /** A message may name a record's field, which can be of any length and hold U+0000. */
  static String storable(String message, boolean unicode) {
    String brief =
        message.length() > MAX_MESSAGE ? message.substring(0, MAX_MESSAGE) + "..." : message;
    return escaped(brief, unicode);
  }

  /** Writes what the database cannot hold as JSON would, so that JSON loses nothing by it. */
  private static String escaped(String text, boolean unicode) {
    StringBuilder result = new StringBuilder();
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c == 0 || (c > Byte.MAX_VALUE && !unicode)) {
        result.append("\\u").append(HexFormat.of().toHexDigits(c));
      } else {
        result.append(c);
      }
    }
    return result.toString();
  }

  private static String json(List<Header> headers) {
    StringWriter text = new StringWriter();
    try (JsonGenerator json = Json.FACTORY.createGenerator(text)) {
      json.writeStartArray();
      for (Header header : headers) {
        json.writeStartObject();
        json.writeStringField("name", header.name());
        json.writePOJOField("value", header.value());
        json.writeEndObject();
      }
      json.writeEndArray();
    } catch (IOException impossible) {
      throw new UncheckedIOException(impossible);
    }
    return text.toString();
  }
}
