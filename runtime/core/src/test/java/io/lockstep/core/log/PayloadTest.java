package io.lockstep.core.log;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class PayloadTest {
  private static final String SCHEMA = "s".repeat(300);

  @Test
  void everyValueComesBackWhole() {
    Random random = new Random(1);
    Payload payload = Payload.of(new byte[0]);
    byte[] last = {};
    byte[] scratch = new byte[24];
    int borrowers = 0;
    for (int i = 0; i < 20_000; i++) {
      // Shorter, longer or the same, and perhaps with one byte changed.
      byte[] value = Arrays.copyOf(last, random.nextInt(32));
      if (value.length > 0 && random.nextBoolean()) {
        value[random.nextInt(value.length)]++;
      }
      ByteBuffer among = ByteBuffer.allocate(value.length + 4).put(2, value);
      payload = payload.next(among.position(2).limit(2 + value.length));

      assertThat(payload.bytes()).isEqualTo(value);
      assertThat(Arrays.copyOf(payload.bytes(scratch), payload.length())).isEqualTo(value);
      borrowers += payload.footprint() < value.length ? 1 : 0;
      last = value;
    }
    assertThat(borrowers).isGreaterThan(1_000);
  }

  @Test
  void aRepeatedStartCountsOnce() {
    Payload first = next(Payload.of(new byte[0]), SCHEMA + "a".repeat(100));
    Payload second = next(first, SCHEMA + "b".repeat(100));
    Payload same = next(second, SCHEMA + "a".repeat(100));
    Payload other = next(same, "t".repeat(400));

    assertThat(List.of(first, second, same, other))
        .map(Payload::footprint)
        .containsExactly(400, 100, 50, 400);
  }

  private static Payload next(Payload last, String value) {
    return last.next(ByteBuffer.wrap(value.getBytes(UTF_8)));
  }
}
