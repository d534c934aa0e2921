package dev.throng.internal.cluster;

import static dev.throng.internal.cluster.SimulatedCluster.TICK_RATE;
import static dev.throng.internal.cluster.ZonedGame.CRATE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.throng.game.Atlas;
import dev.throng.game.Entity;
import dev.throng.game.Player;
import dev.throng.internal.cluster.handoff.ClusterCounter;
import dev.throng.internal.cluster.map.TileGrid;
import dev.throng.internal.cluster.map.TileShape;
import dev.throng.net.EndReason;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Where players, entities, worlds and tiles go while the servers' save versions differ. */
@Tag("slow")
class ReleasePlacementTest {
    private static final long SEED = Long.getLong("throng.seed", 1);
    private static final byte[] NO_NOTE = new byte[0];

    private final List<String> failures = new ArrayList<>();

    @AutoClose
    private SimulatedCluster cluster;

    private SimulatedNode old;
    private SimulatedNode patched;

    private static ZonedGame releaseOf(int saveVersion) {
        var game = new ZonedGame();
        game.saveVersion = saveVersion;
        return game;
    }

    /** The old server has the west, with the point at which players join. */
    private void startBoth() {
        cluster = new SimulatedCluster(releaseOf(1), TileShape.HEXAGONS, 1, 1);
        old = cluster.machines.getFirst();
        patched = start(2);
        Stripes.assign(cluster, List.of(old, patched));
    }

    private SimulatedNode start(int saveVersion) {
        SimulatedNode machine = cluster.start(releaseOf(saveVersion));
        cluster.runUntil(() -> machine.node.unreadiness() == null);
        cluster.runTicks(TICK_RATE);
        return machine;
    }

    @Test
    void aNewServersPlayerRoamsAnOldServersTilesAndStaysWhereTheyAre() {
        startBoth();
        Entity crate = old.world().scene().spawn(CRATE, -90, 5);
        SimulatedPlayer rover = cluster.join(1, old);
        rover.moveTo(50, 0, patched);

        rover.avatar().moveTo(-90, 0);
        long dropped = patched.world().scene().spawn(CRATE, -85, 0).id();
        SimulatedPlayer local = cluster.join(2, old);
        local.moveTo(-80, 0, old);
        cluster.runTicks(40 * TICK_RATE);

        assertThat(rover.ending).isNull();
        assertThat(rover.machine()).isSameAs(patched);
        assertThat(rover.handoffClient.connectionCount()).isOne();
        assertThat(cluster.ownerOf(dropped)).contains(patched);
        assertThat(rover.world().find(crate.id())).isNotNull();
        assertThat(rover.world().find(local.id())).isNotNull();
        assertThat(local.world().find(rover.id())).isNotNull();
        assertThat(local.world().find(dropped)).isNotNull();
    }

    @Test
    void aDrainingServerGivesWhatTheTilesOwnerCannotTakeToAServerThatCan() {
        startBoth();
        SimulatedPlayer rover = cluster.join(1, patched);
        rover.avatar().moveTo(-90, 0);
        long dropped = patched.world().scene().spawn(CRATE, -85, 0).id();
        long crate = old.world().scene().spawn(CRATE, -90, 5).id();
        SimulatedNode successor = start(2);

        patched.isDraining = true;
        cluster.runTicks(3 * TICK_RATE);

        assertThat(rover.ending).isNull();
        assertThat(rover.machine()).isSameAs(successor);
        assertThat(cluster.ownerOf(dropped)).contains(successor);
        assertThat(tileCountOf(successor)).isZero();
        assertThat(rover.world().find(crate)).isNotNull();
    }

    @Test
    void aZoneMovesToTheNewestReleaseWithItsPlayers() {
        cluster = new SimulatedCluster(releaseOf(1), TileShape.HEXAGONS, 1, 1);
        old = cluster.machines.getFirst();
        SimulatedPlayer rover = cluster.join(1, old);
        atlasOf(old, 1).teleport(playerOf(old, 1), "city", NO_NOTE, failures::add);
        cluster.runTicks(10);

        patched = start(2);
        cluster.join(2, patched);
        cluster.runTicks(10);
        atlasOf(patched, 2).teleport(playerOf(patched, 2), "city", NO_NOTE, failures::add);
        cluster.runTicks(4 * TICK_RATE);

        assertThat(failures).isEmpty();
        assertThat(rover.ending).isNull();
        assertThat(atlasOf(patched, 1).zone()).isEqualTo("city");
        assertThat(atlasOf(patched, 2)).isSameAs(atlasOf(patched, 1));
    }

    @Test
    void instancesAreMadeWhereTheirPlayersCanGo() {
        startBoth();
        cluster.join(1, old).moveTo(-50, 0, old);
        LongStream.rangeClosed(2, 4).forEach(id -> cluster.join(id, patched));
        cluster.runTicks(2 * TICK_RATE);

        openCave(patched, 2, null);
        openCave(old, 1, "guild");
        cluster.runTicks(TICK_RATE);
        openCave(patched, 3, "guild");
        cluster.runTicks(TICK_RATE);

        assertThat(failures).isEmpty();
        assertThat(atlasOf(patched, 2).zone()).isEqualTo("cave");
        assertThat(atlasOf(patched, 3).zone()).isEqualTo("cave");
        assertThat(atlasOf(patched, 1)).isSameAs(atlasOf(patched, 3));
    }

    @Test
    void aTeleportToAnOlderReleaseFailsAtOnce() {
        cluster = new SimulatedCluster(releaseOf(1), TileShape.HEXAGONS, 1, 1);
        old = cluster.machines.getFirst();
        cluster.start("2", cluster.game.zones());
        cluster.join(1, old);
        openCave(old, 1, "guild");
        patched = start(2);
        SimulatedPlayer rover = cluster.join(2, patched);
        cluster.runTicks(10);

        openCave(patched, 2, "guild");
        cluster.runTicks(10);
        atlasOf(patched, 2).transfer(playerOf(patched, 2), "2", failures::add);
        cluster.runTicks(10);

        assertThat(failures).hasSize(2).containsOnly("the other server runs an older release");
        assertThat(rover.ending).isNull();
        assertThat(atlasOf(patched, 2).zone()).isEqualTo("plains");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aLoginWhoseCharacterIsTooNewGoesToAServerThatReadsIt(boolean usesProxy) {
        startBoth();
        cluster.join(1, patched);
        playerOf(patched, 1).kick("bye");
        cluster.runTicks(TICK_RATE);

        SimulatedPlayer rover = usesProxy
                ? new SimulatedPlayer(cluster, 1, new SimulatedProxy(cluster, old))
                : new SimulatedPlayer(cluster, 1, old);
        cluster.runUntil(rover::hasAvatar);

        assertThat(rover.machine()).isSameAs(patched);
        assertThat(presenceOf(patched, 1).character()).isEqualTo("/plains/plains");

        playerOf(patched, 1).kick("bye");
        cluster.runTicks(TICK_RATE);
        patched.isDraining = true;
        cluster.runTicks(2 * TICK_RATE);
        var refused = new SimulatedPlayer(cluster, 1, old);
        cluster.runUntil(() -> refused.ending != null);

        assertThat(refused.ending.reason()).isEqualTo(EndReason.OVERLOADED);
        assertThat(refused.ending.toString()).contains("newer version");
    }

    @Test
    void aDrainingServersTilesPreferTheNewestReleaseAndComeBackOnlyIfNoOtherIsOpen() {
        cluster = new SimulatedCluster(releaseOf(1), TileShape.HEXAGONS, 3, 1);
        old = cluster.machines.getFirst();
        patched = start(2);
        cluster.runTicks(10 * TICK_RATE);
        long keptCount = tileCountOf(old);
        long sharedCount = tileCountOf(patched) + tileCountOf(cluster.machines.get(1));

        cluster.machines.get(1).isDraining = true;
        cluster.runTicks(20 * TICK_RATE);

        assertThat(tileCountOf(old)).isPositive().isLessThanOrEqualTo(keptCount);
        assertThat(tileCountOf(patched)).isGreaterThanOrEqualTo(sharedCount);

        patched.isDraining = true;
        cluster.runTicks(3 * TICK_RATE);
        assertThat(tileCountOf(patched)).isZero();
    }

    @Test
    void playersWhoCannotCrossAreTheirOwnServersLoadAndWinItNoTiles() {
        cluster = new SimulatedCluster(releaseOf(1), TileShape.HEXAGONS, 1, 1);
        old = cluster.machines.getFirst();
        patched = start(2);
        cluster.runTicks(10 * TICK_RATE);
        long tileCount = tileCountOf(patched);

        for (int id = 1; id <= 30; id++) {
            new SimulatedPlayer(cluster, id, patched);
        }
        TileGrid grid = old.node.tileGrid();
        int[] owners = old.node.view().map().owners();
        var random = new SplittableRandom(1);
        ((ZonedGame) patched.game).onJoin = (world, player) -> {
            Entity avatar = world.scene().avatarOf(player);
            do {
                avatar.moveTo(random.nextDouble(-99, 99), random.nextDouble(-99, 99));
            } while (owners[grid.tileAt(avatar.x(), avatar.y())] != old.node.number());
        };
        cluster.runTicks(10 * TICK_RATE);

        assertThat(patched.world().players()).hasSize(30);
        assertThat(tileCountOf(patched)).isPositive().isEqualTo(tileCount);
    }

    static LongStream seeds() {
        return LongStream.range(SEED, SEED + Long.getLong("throng.runs", 1));
    }

    /** Each step starts a server of the second or third release, and stops any one of the others. */
    @ParameterizedTest
    @MethodSource("seeds")
    void overlappingRollsDisconnectNobodyAndMoveNothingBackwards(long seed) {
        cluster = new SimulatedCluster(releaseOf(1), TileShape.HEXAGONS, 3, seed);
        var random = new SplittableRandom(seed);
        List<SimulatedPlayer> rovers = LongStream.rangeClosed(1, 6)
                .mapToObj(id -> cluster.join(id, cluster.machines.getFirst()))
                .toList();
        Map<Object, Integer> versions = new HashMap<>();
        cluster.loss = 0.02;
        for (int step = 0; step < 5; step++) {
            start(step < 2 ? 2 : 3);
            roam(rovers, random, versions);
            List<SimulatedNode> running =
                    cluster.machines.stream().filter(SimulatedNode::isRunning).toList();
            SimulatedNode leaver = running.get(random.nextInt(running.size() - 1));
            leaver.isDraining = true;
            roam(rovers, random, versions);
            assertThat(leaver.world().players()).isEmpty();
            assertThat(leaver.countOf(ClusterCounter.CROSSING_FAILED)).isZero();
            leaver.stop();
        }
    }

    private void roam(List<SimulatedPlayer> rovers, SplittableRandom random, Map<Object, Integer> versions) {
        for (int second = 0; second < 8; second++) {
            for (SimulatedPlayer rover : rovers) {
                cluster.runUntil(() -> cluster.ownerOf(rover.id()).isPresent());
                assertNoOlder(rover, rover.machine(), versions);
                if (second < 4 && random.nextBoolean()) {
                    rover.avatar().moveTo(random.nextDouble(-99, 99), random.nextDouble(-99, 99));
                }
            }
            cluster.runTicks(TICK_RATE);
            int[] owners = cluster.machines.getLast().node.view().map().owners();
            for (SimulatedNode machine : cluster.machines) {
                IntStream.range(0, owners.length)
                        .filter(tile -> machine.isRunning() && owners[tile] == machine.node.number())
                        .forEach(tile -> assertNoOlder("tile " + tile, machine, versions));
            }
            assertThat(rovers).allSatisfy(rover -> assertThat(rover.ending).isNull());
        }
    }

    private static void assertNoOlder(Object moved, SimulatedNode owner, Map<Object, Integer> versions) {
        Integer before = versions.put(moved, owner.game.saveVersion());
        assertThat(owner.game.saveVersion()).as("%s", moved).isGreaterThanOrEqualTo(before == null ? 0 : before);
    }

    private void openCave(SimulatedNode machine, long clientId, String key) {
        List<Player> party = List.of(playerOf(machine, clientId));
        if (key == null) {
            atlasOf(machine, clientId).openInstance(party, "cave", NO_NOTE, (_, reason) -> failures.add(reason));
        } else {
            atlasOf(machine, clientId).openInstance(party, "cave", key, NO_NOTE, (_, reason) -> failures.add(reason));
        }
    }

    private long tileCountOf(SimulatedNode machine) {
        return IntStream.of(old.node.view().map().owners())
                .filter(owner -> owner == machine.node.number())
                .count();
    }

    private static ZonedGame.Presence presenceOf(SimulatedNode machine, long clientId) {
        return ((ZonedGame) machine.game).presences.get(clientId);
    }

    private static Atlas atlasOf(SimulatedNode machine, long clientId) {
        return presenceOf(machine, clientId).world().atlas();
    }

    private static Player playerOf(SimulatedNode machine, long clientId) {
        return presenceOf(machine, clientId).player();
    }
}
