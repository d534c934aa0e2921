package dev.throng.internal.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.throng.game.Atlas;
import dev.throng.internal.cluster.map.TileShape;
import dev.throng.internal.server.tick.world.HostedAdmin;
import dev.throng.net.Channel;
import dev.throng.net.Message;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A player who cannot go stays. With one server the move is local, and with two the instance is on the other. */
class TroubledMoveTest {
    private static final byte[] NO_NOTE = new byte[0];

    private final ZonedGame realm = new ZonedGame();
    private final List<String> failures = new ArrayList<>();

    @AutoClose
    private SimulatedCluster cluster;

    private SimulatedPlayer rover;

    private void start(int serverCount) {
        cluster = new SimulatedCluster(realm, TileShape.HEXAGONS, serverCount, 1);
        rover = cluster.join(1, cluster.machines.getFirst());
        cluster.runTicks(30);
        realm.diary.clear();
    }

    private ZonedGame.Presence presence() {
        return realm.presences.get(1L);
    }

    private Atlas atlas() {
        return presence().world().atlas();
    }

    private void enterCave() {
        atlas().openInstance(List.of(presence().player()), "cave", NO_NOTE, (_, reason) -> failures.add(reason));
    }

    private int worldCount() {
        return cluster.machines.stream()
                .mapToInt(
                        machine -> machine.core.worlds().size() - realm.zones().size())
                .sum();
    }

    private void assertStillPlaysAs(String character) {
        assertThat(rover.trySend(Channel.ORDERED, Message.of("hello".getBytes(UTF_8))))
                .isTrue();
        cluster.runTicks(10);
        assertThat(rover.ending).isNull();
        assertThat(rover.messages).endsWith("hello");
        assertThat(presence().character()).isEqualTo(character);
    }

    @Test
    void aMoveWithinAServerNeedsNoDatabase() {
        start(1);
        cluster.machines.getFirst().lacksDatabase = true;
        cluster.run(Duration.ofSeconds(5));

        atlas().teleport(presence().player(), "city", NO_NOTE, failures::add);
        cluster.runTicks(10);
        enterCave();
        cluster.runTicks(10);

        assertStillPlaysAs("/plains/city/cave");
        cluster.machines.getFirst().lacksDatabase = false;
        cluster.runTicks(60);
        assertStillPlaysAs("/plains/city/cave");
        assertThat(failures).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void nobodyGoesToAnInstanceThatCannotBeMade(int serverCount) {
        start(serverCount);
        realm.faults.add("create in cave");

        enterCave();
        cluster.runUntil(() -> !failures.isEmpty());

        assertStillPlaysAs("/plains");
        assertThat(realm.diary).isEmpty();
        assertThat(worldCount()).isZero();
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void oneWhomTheGameCannotSaveStaysUntilItCan(int serverCount) {
        start(serverCount);
        realm.faults.add("onSave in plains");

        enterCave();
        cluster.runUntil(() -> !failures.isEmpty());

        assertThat(failures).containsExactly("the game could not save their character");
        assertStillPlaysAs("/plains");
        realm.faults.clear();
        enterCave();
        cluster.runTicks(40);
        assertStillPlaysAs("/plains/cave");
    }

    @Test
    void aTradeThatBeginsDuringAMoveCallsItOff() {
        start(1);
        cluster.machines.getFirst().lacksDatabase = true;

        atlas().teleport(presence().player(), "city", NO_NOTE, failures::add);
        presence().world().storage().trade("deal", Map.of(presence().player(), NO_NOTE), _ -> {});
        cluster.runTicks(5);

        assertThat(failures).containsExactly("they are in a trade");
        assertStillPlaysAs("/plains");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void anInstanceThatKeepsThrowingEndsAloneAndItsPlayersComeOut(int serverCount) {
        start(serverCount);
        realm.faults.add("onTick in cave");

        enterCave();
        for (int second = 0; second < 9; second++) {
            cluster.run(Duration.ofSeconds(1));
            cluster.machines.forEach(machine -> assertThat(machine.core.worlds())
                    .allSatisfy(world ->
                            assertThat(((HostedAdmin) world.admin()).problem()).isNull()));
        }

        assertStillPlaysAs("/plains/cave/plains");
        assertThat(realm.diary).containsSubsequence("1 left cave: MOVED", "cave ended");
        assertThat(worldCount()).isZero();
    }

    @Test
    void aRecordThatAnotherServerHasTakenCanBeOpenedAgain() {
        start(2);
        List<SimulatedNode> holders = new ArrayList<>();
        List<SimulatedNode> turns = List.of(cluster.machines.get(0), cluster.machines.get(1), cluster.machines.get(0));

        for (SimulatedNode machine : turns) {
            machine.world().storage().open("bank", _ -> holders.add(machine), failures::add);
            cluster.runTicks(10);
        }

        assertThat(holders).isEqualTo(turns);
    }

    @Test
    void anInstanceCannotTakeARecordFromItsZoneAndLetsGoOfItsOwnAsItEnds() {
        start(1);
        List<String> opened = new ArrayList<>();
        presence().world().storage().open("bank", _ -> opened.add("the zone's"), failures::add);
        realm.onCreate = world -> List.of("bank", "boss")
                .forEach(name -> world.storage().open(name, _ -> opened.add(name), failures::add));

        for (int visit = 0; visit < 2; visit++) {
            enterCave();
            cluster.runTicks(10);
            atlas().teleport(presence().player(), "plains", NO_NOTE, failures::add);
            cluster.run(Duration.ofSeconds(12));
        }

        assertThat(opened).containsExactlyInAnyOrder("the zone's", "boss", "boss");
        assertThat(failures).hasSize(2).containsOnly("it is open already, in the world 1/plains");
    }
}
