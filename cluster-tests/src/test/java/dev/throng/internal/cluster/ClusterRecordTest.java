package dev.throng.internal.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.throng.game.Storage;
import dev.throng.game.Storage.Outcome;
import dev.throng.game.World;
import dev.throng.internal.cluster.map.TileShape;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Records in zones, of which every server makes its own copy. */
class ClusterRecordTest {
    private record Holder(World world, Storage.NamedRecord record) {}

    private final ZonedGame game = new ZonedGame();
    private final List<Holder> holders = new ArrayList<>();
    private final List<String> failures = new ArrayList<>();
    private final List<Outcome> outcomes = new ArrayList<>();

    @AutoClose
    private SimulatedCluster cluster;

    @Test
    @Tag("slow")
    void oneServerAtATimeHoldsWhatTheSharedZoneOpensInCreate() {
        startOpeningIn("plains", 3);
        cluster.run(ofSeconds(20));
        assertThat(holders).hasSize(1);

        save("before a stop");
        serverOf(holders.getLast()).stop();
        cluster.run(ofSeconds(3));
        assertThat(holders).hasSize(2);
        assertThat(savedOfLast()).isEqualTo("before a stop");

        save("before a crash");
        serverOf(holders.getLast()).isDead = true;
        cluster.run(ofSeconds(15));
        assertThat(holders).hasSize(3);
        assertThat(savedOfLast()).isEqualTo("before a crash");

        assertThat(outcomes).containsExactly(Outcome.DURABLE, Outcome.DURABLE);
        assertThat(failures).isEmpty();
    }

    @Test
    @Tag("slow")
    void anotherZonesRecordGoesToItsServerOnceADrainingOneHasMadeItsLastSave() {
        startOpeningIn("city", 3);
        SimulatedNode first = cityServer();
        assertThat(holders).map(this::serverOf).containsExactly(first);

        first.isDraining = true;
        cluster.run(ofSeconds(40));
        save("the last");
        first.stop();
        cluster.run(ofSeconds(3));

        assertThat(outcomes).containsExactly(Outcome.DURABLE);
        assertThat(holders).hasSize(2);
        assertThat(serverOf(holders.getLast())).isSameAs(cityServer());
        assertThat(savedOfLast()).isEqualTo("the last");
        assertThat(failures).isEmpty();
    }

    @Test
    @Tag("slow")
    void itIsTakenFromAServerThatHasLostTheZoneWithItsLease() {
        startOpeningIn("city", 3);
        SimulatedNode first = cityServer();
        save("kept");

        first.isCutOff = true;
        cluster.run(ofSeconds(30));
        holders.getFirst().record().save("stale".getBytes(UTF_8), outcomes::add);
        cluster.runTicks(5);

        assertThat(holders).hasSize(2);
        assertThat(savedOfLast()).isEqualTo("kept");
        assertThat(outcomes).containsExactly(Outcome.DURABLE, Outcome.FAILED);
    }

    @Test
    @Tag("slow")
    void everyServersSharedZoneChangesOneRecordInTransactionsThroughAStopAndACrash() {
        game.onTick = world -> {
            if (world.atlas().zone().equals("plains") && cluster != null && cluster.random.nextInt(10) == 0) {
                world.storage()
                        .transact(
                                List.of(),
                                List.of("tally"),
                                each -> each.write(
                                        "tally", new byte[each.read("tally").bytes().length + 1]),
                                outcomes::add);
            }
        };
        cluster = new SimulatedCluster(game, TileShape.HEXAGONS, 3, 1);
        cluster.run(ofSeconds(5));
        cluster.machines.get(0).stop();
        cluster.run(ofSeconds(5));
        cluster.machines.get(1).isDead = true;
        cluster.run(ofSeconds(10));
        game.onTick = _ -> {};
        cluster.run(ofSeconds(1));

        List<Integer> tallies = new ArrayList<>();
        cluster.machines
                .get(2)
                .world()
                .storage()
                .read("tally", read -> tallies.add(read.bytes().length), failures::add);
        cluster.runTicks(5);

        // The server that died may have committed one that it never heard of.
        assertThat(outcomes).hasSizeGreaterThan(50).containsOnly(Outcome.DURABLE);
        assertThat(tallies.getFirst()).isBetween(outcomes.size(), outcomes.size() + 1);
    }

    @Test
    void aRecordIsNotLeftLockedByAWorldThatEndedBeforeItsClaimWasAnswered() {
        cluster = new SimulatedCluster(game, TileShape.HEXAGONS, 1, 1);
        SimulatedNode server = cluster.machines.getFirst();
        cluster.join(1, server);
        game.onCreate = world -> world.storage().open("boss", _ -> {}, failures::add);
        game.faults.add("create in cave");
        server.lacksDatabase = true;
        server.world().atlas().openInstance(server.world().players(), "cave", new byte[0], (_, _) -> {});
        cluster.run(ofSeconds(1));
        server.lacksDatabase = false;
        cluster.runTicks(5);

        server.world().storage().delete("boss", outcomes::add);
        cluster.runTicks(10);

        assertThat(outcomes).containsExactly(Outcome.DURABLE);
    }

    private void startOpeningIn(String zone, int serverCount) {
        game.onCreate = world -> {
            if (world.atlas().zone().equals(zone)) {
                world.storage().open("market", record -> holders.add(new Holder(world, record)), failures::add);
            }
        };
        cluster = new SimulatedCluster(game, TileShape.HEXAGONS, serverCount, 1);
        cluster.run(ofSeconds(2));
    }

    private void save(String text) {
        holders.getLast().record().save(text.getBytes(UTF_8), outcomes::add);
        cluster.runTicks(5);
    }

    private String savedOfLast() {
        return new String(holders.getLast().record().saved(), UTF_8);
    }

    private SimulatedNode serverOf(Holder holder) {
        return cluster.machines.stream()
                .filter(machine -> machine.core.worlds().contains(holder.world()))
                .findAny()
                .orElseThrow();
    }

    /** The oldest that runs. */
    private SimulatedNode cityServer() {
        return cluster.machines.stream()
                .filter(SimulatedNode::isRunning)
                .min(Comparator.comparingInt(machine -> machine.node.number()))
                .orElseThrow();
    }
}
