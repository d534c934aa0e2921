package dev.throng.internal.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.throng.internal.cluster.handoff.ClusterCounter;
import dev.throng.internal.cluster.handoff.MalformedMessageException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.SplittableRandom;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * For Jazzer: damages the traffic of two running servers, on its way. So every kind of message is reached, with the
 * tickets, ids and ticks that take it past its decoder. The first byte chooses whether the releases differ, and the rest
 * is {@link MessageDamage}.
 */
public final class MeshFuzzer {
    private static final long NEWCOMER_ID = 0x5555_0000_aaaa_0000L;

    private MeshFuzzer() {}

    public static void fuzzerInitialize() throws IOException {
        FuzzedMessages.writeSeeds(
                IntStream.range(0, 32).mapToObj(MeshFuzzer::randomInput).toList());
    }

    public static void fuzzerTestOneInput(byte[] input) {
        ByteBuffer bytes = ByteBuffer.wrap(input);
        check(bytes.hasRemaining() && bytes.get() % 2 != 0, new MessageDamage(bytes));
    }

    static byte[] randomInput(int seed) {
        var random = new SplittableRandom(seed);
        byte[] input = new byte[1 + MessageDamage.EDIT_BYTES * random.nextInt(10, 120)];
        random.nextBytes(input);
        return input;
    }

    /**
     * No server or game may throw, a message may be rejected only by a decoder's own check, and the bystanders must stay.
     * Afterwards the cluster must work again. Returns how many messages were rejected.
     */
    static long check(boolean isMixed, UnaryOperator<byte[]> damage) {
        try (var scenario = new MeshScenario(isMixed)) {
            SimulatedCluster cluster = scenario.cluster;
            cluster.onRejected = cause -> {
                if (!(cause instanceof MalformedMessageException)) {
                    throw cause;
                }
            };
            cluster.tap = damage;
            scenario.play();
            // A client leaves if an id in its view changes type. No server remembers the ids that have gone, to prevent
            // it.
            if (cluster.machines.stream().noneMatch(server -> MeshScenario.gameOf(server).hasSeenIdReused)) {
                assertThat(scenario.bystanders)
                        .extracting(player -> player.ending)
                        .containsOnlyNulls();
            }
            scenario.playWithoutEtcd();
            cluster.tap = message -> message;
            checkRecovery(scenario);
            return scenario.west.countOf(ClusterCounter.MESSAGE_REJECTED)
                    + scenario.east.countOf(ClusterCounter.MESSAGE_REJECTED);
        }
    }

    /** A new player walks from the west to the east. */
    private static void checkRecovery(MeshScenario scenario) {
        SimulatedCluster cluster = scenario.cluster;
        cluster.runTicks(20);
        cluster.runUntil(() -> cluster.machines.stream().allMatch(server -> server.node.unreadiness() == null));
        scenario.divideAt(MeshScenario.FRONTIER);
        cluster.runTicks(12);
        SimulatedPlayer newcomer = cluster.join(NEWCOMER_ID, scenario.west);
        newcomer.moveTo(MeshScenario.FRONTIER + MeshScenario.INSIDE, 0, scenario.east);
        assertThat(newcomer.ending).isNull();
    }
}
