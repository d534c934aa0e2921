package dev.throng.internal.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.throng.client.Mirror;
import dev.throng.game.Game;
import dev.throng.game.GameProvider;
import dev.throng.game.Player;
import dev.throng.game.SceneGame;
import dev.throng.game.Views;
import dev.throng.game.World;
import dev.throng.internal.cluster.map.TileShape;
import dev.throng.world.Schema;
import dev.throng.world.Values;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Counts the inputs that a game applies while their player goes to and fro between two servers. */
class CrossingInputTest implements GameProvider.Ticked {
    private static final int CROSSING_COUNT = 10;

    private long appliedCount;

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3})
    void aCrossingSkipsNoInput(long seed) {
        try (var cluster = new SimulatedCluster(this, TileShape.HEXAGONS, 2, seed)) {
            SimulatedPlayer rover = cluster.join(1, cluster.machines.getFirst());
            cluster.runTicks(100);
            long skippedBefore = countSkipped(cluster, rover);

            crossToAndFro(cluster, rover);

            assertThat(countSkipped(cluster, rover)).isEqualTo(skippedBefore);
        }
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3})
    void aClientThatSendsTooFastGainsAtMostOneInputByACrossing(long seed) {
        try (var cluster = new SimulatedCluster(this, TileShape.HEXAGONS, 2, seed)) {
            SimulatedPlayer rover = cluster.join(1, cluster.machines.getFirst());
            rover.bot = Mirror::sendInput;
            cluster.runTicks(100);
            long startNs = cluster.clock.nowNs();
            long appliedBefore = appliedCount;

            crossToAndFro(cluster, rover);

            long tickCount = (cluster.clock.nowNs() - startNs) / SimulatedCluster.TICK_NS;
            assertThat(appliedCount - appliedBefore).isLessThanOrEqualTo(tickCount + CROSSING_COUNT + 1);
        }
    }

    private static void crossToAndFro(SimulatedCluster cluster, SimulatedPlayer rover) {
        List<SimulatedNode> sides = cluster.frontierBetween(cluster.machines.get(0), cluster.machines.get(1)) != null
                ? cluster.machines
                : cluster.machines.reversed();
        double[] frontier = cluster.frontierBetween(sides.get(0), sides.get(1));
        for (int i = 0; i < CROSSING_COUNT; i++) {
            // A short outage leaves inputs waiting in the old server's buffer.
            cluster.loss = 1;
            cluster.runTicks(3);
            cluster.loss = 0;
            rover.moveTo(frontier[0] + (i % 2 == 0 ? -10 : 10), frontier[1], sides.get(i % 2));
            cluster.runTicks(40);
        }
    }

    /** Some applied inputs may still be unconfirmed, so the count is taken as a snapshot catches up with them. */
    private long countSkipped(SimulatedCluster cluster, SimulatedPlayer rover) {
        long skippedCount = Long.MIN_VALUE;
        for (int i = 0; i < 500; i++) {
            cluster.run(Duration.ofMillis(1));
            skippedCount = Math.max(skippedCount, rover.world().confirmedInput() - appliedCount);
        }
        return skippedCount;
    }

    @Override
    public String name() {
        return "counter";
    }

    @Override
    public Schema schema() {
        return new Schema(200, 0.25).withEntities(ZonedGame.PAWN);
    }

    @Override
    public Views views() {
        return new Views(30);
    }

    @Override
    public Game create(World world) {
        return new SceneGame() {
            @Override
            public void onJoin(Player player) {
                world.scene().setAvatar(player, world.scene().spawn(ZonedGame.PAWN, 0, 0));
            }

            @Override
            public void onInput(Player player, Values input) {
                appliedCount++;
            }
        };
    }
}
