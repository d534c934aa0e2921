package dev.throng.internal.cluster.handoff;

import static org.assertj.core.api.Assertions.assertThat;

import dev.throng.internal.cluster.FuzzedMessages;
import dev.throng.internal.protocol.world.BitReader;
import dev.throng.internal.protocol.world.BitWriter;
import dev.throng.net.Message;
import java.io.IOException;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** For Jazzer: the tiles to which another server subscribes. */
public final class SubscriptionFuzzer {
    static final int TILE_COUNT = 100;

    private SubscriptionFuzzer() {}

    public static void fuzzerInitialize() throws IOException {
        FuzzedMessages.writeSeeds(List.of(bytesOf(BitSet.valueOf(new long[] {0x8003, 1L << 35}))));
    }

    public static void fuzzerTestOneInput(byte[] input) {
        BitSet tiles = tryRead(input);
        if (tiles != null) {
            assertThat(tiles.length()).isLessThanOrEqualTo(TILE_COUNT);
            assertThat(tryRead(bytesOf(tiles))).isEqualTo(tiles);
        }
    }

    static @Nullable BitSet tryRead(byte[] bytes) {
        BitReader in = new BitReader().reset(Message.of(bytes));
        BitSet tiles = SubscriptionCodec.read(TILE_COUNT, in);
        return in.failed() ? null : tiles;
    }

    static byte[] bytesOf(BitSet tiles) {
        var out = new BitWriter();
        SubscriptionCodec.write(tiles, out);
        return out.message().toByteArray();
    }
}
