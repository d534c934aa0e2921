package dev.throng.internal.cluster.handoff;

import static dev.throng.internal.cluster.handoff.SubscriptionFuzzer.TILE_COUNT;
import static dev.throng.internal.cluster.handoff.SubscriptionFuzzer.bytesOf;
import static dev.throng.internal.cluster.handoff.SubscriptionFuzzer.tryRead;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.BitSet;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class SubscriptionCodecTest {
    @Test
    void theLastTileIsReadAndTheNextIsRefused() {
        var tiles = new BitSet();
        tiles.set(0);
        tiles.set(TILE_COUNT - 1);
        assertThat(tryRead(bytesOf(tiles))).isEqualTo(tiles);

        tiles.set(TILE_COUNT);
        assertThat(tryRead(bytesOf(tiles))).isNull();
    }

    @Test
    void randomBytesNameNoTileOutsideTheGrid() {
        var random = new SplittableRandom(1);
        for (int i = 0; i < 2000; i++) {
            byte[] input = new byte[random.nextInt(24)];
            random.nextBytes(input);
            SubscriptionFuzzer.fuzzerTestOneInput(input);
        }
    }
}
