package io.lockstep.core.mapping;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Collections;
import org.junit.jupiter.api.Test;

class LimitsTest {
  @Test
  void rowsStopAtTheBatchSizeButOneIsAlwaysTaken() {
    RecordMapper mapper = Mapping.onto("v text", "batch.max.bytes=100000").mapper();
    var small = Collections.nCopies(100, Mapping.record(null, text(30_000)));

    assertThat(mapper.map("t", small).taken()).isEqualTo(4);
    assertThat(mapper.map("t", small).taken()).isZero();
    mapper.recycle();
    assertThat(mapper.map("t", Mapping.records(text(2_000_000), "{}")).taken()).isEqualTo(1);
    mapper.recycle();
    assertThat(mapper.map("t", Mapping.records("{}")).write().rows().values().heap())
        .hasSizeLessThan(200_000);
  }

  @Test
  void badRecordsStopAtTheBatchSize() {
    RecordMapper mapper = Mapping.onto("v text", "batch.max.bytes=100000").mapper();
    var broken = Collections.nCopies(100, Mapping.record(null, text(30_000) + "}"));

    assertThat(mapper.map("t", broken).bad()).hasSize(4);
    assertThat(mapper.map("t", broken).taken()).isZero();
    mapper.recycle();
    assertThat(mapper.map("t", broken).bad()).hasSize(4);
  }

  @Test
  void anOutsizeRecordIsBad() {
    assertThat(Mapping.onto("v text").one(text(8 << 20))).contains("8 MB");
  }

  @Test
  void aLongNumberCostsNoMoreThanItsLength() {
    assertThat(Mapping.onto("v integer").one("{'v': '" + "7".repeat(2_000_000) + "'}"))
        .contains("1000 characters");
  }

  private static String text(int length) {
    return "{'v': '" + "x".repeat(length) + "'}";
  }
}
