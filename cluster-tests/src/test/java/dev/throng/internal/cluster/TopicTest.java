package dev.throng.internal.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.throng.game.Atlas;
import dev.throng.game.World;
import dev.throng.internal.cluster.map.TileShape;
import dev.throng.testkit.SimulatedClient;
import dev.throng.testkit.SimulatedServer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Worlds that listen to topics, on one server and in a cluster. */
class TopicTest {
    private static final String TOPIC = "Zoë's news";

    private final ZonedGame realm = new ZonedGame();
    private final List<String> heard = new ArrayList<>();

    private SimulatedServer server;
    private SimulatedCluster cluster;

    TopicTest() {
        realm.onCreate = world -> world.atlas().listen(TOPIC, message -> {
            heard.add(world.atlas().shard() + "/" + world.atlas().zone() + ": " + new String(message, UTF_8));
            message[0] = '?';
        });
    }

    private static void announce(World world, String text) {
        world.atlas().announce(TOPIC, text.getBytes(UTF_8));
    }

    @AfterEach
    void close() {
        if (server != null) {
            server.close();
        }
        if (cluster != null) {
            cluster.close();
        }
    }

    @Test
    void eachListeningWorldHearsItsOwnCopyLater() {
        server = new SimulatedServer(realm);

        announce(server.world(), "dawn");
        server.world().atlas().announce("other news", new byte[1]);
        assertThat(heard).isEmpty();
        server.runTicks(1);

        assertThat(heard).containsExactlyInAnyOrder("1/plains: dawn", "1/city: dawn");
    }

    @Test
    void aWorldThatStopsListeningHearsNothingThatWasOnItsWay() {
        server = new SimulatedServer(realm);
        Atlas plains = server.world().atlas();

        announce(server.world(), "dawn");
        plains.stopListening(TOPIC);
        plains.listen(TOPIC, _ -> heard.add("replaced"));
        plains.listen(TOPIC, message -> heard.add("again: " + new String(message, UTF_8)));
        announce(server.world(), "noon");
        server.runTicks(1);

        assertThat(heard).containsExactlyInAnyOrder("1/city: dawn", "1/city: noon", "again: noon");
    }

    @Test
    void anInstanceThatHasEndedNoLongerListens() {
        server = new SimulatedServer(realm);
        SimulatedClient client = server.join();
        server.world().atlas().openInstance(server.world().players(), "cave", new byte[0], (_, _) -> {});
        server.runTicks(10);
        World cave = realm.presences.get(1L).world();
        announce(server.world(), "dawn");
        client.leave();
        server.run(Duration.ofSeconds(11));
        assertThat(heard).contains("1/cave: dawn");

        // Nothing takes tasks from an ended world, so its queue would fill up if it still listened.
        announce(server.world(), "noon");

        assertThat(IntStream.range(0, 65_536)).allMatch(_ -> cave.post(() -> {}));
    }

    @Test
    void aFullWorldMissesAnAnnouncementAndTheOthersDoNot() {
        server = new SimulatedServer(realm);
        IntStream.range(0, 65_536).forEach(_ -> server.world().post(() -> {}));

        announce(server.world(), "dawn");
        server.runTicks(1);
        announce(server.world(), "noon");
        server.runTicks(1);

        assertThat(heard).containsExactlyInAnyOrder("1/city: dawn", "1/city: noon", "1/plains: noon");
    }

    @Test
    void theLimitsThrow() {
        server = new SimulatedServer(realm);
        Atlas atlas = server.world().atlas();
        IntStream.range(1, 4096).forEach(i -> atlas.listen("topic " + i, _ -> {}));

        assertThatThrownBy(() -> atlas.listen("one more", _ -> {})).hasMessageContaining("4096 topics");
        assertThatThrownBy(() -> atlas.announce("", new byte[1])).hasMessageContaining("a topic's name");
        assertThatThrownBy(() -> atlas.announce(TOPIC, new byte[16_385])).hasMessageContaining("at most 16384");
    }

    @Test
    void everyServerAndShardHearsInOrder() {
        cluster = new SimulatedCluster(realm, TileShape.HEXAGONS, 2, 1);
        SimulatedNode north = cluster.start("north", List.of("plains"));
        cluster.runTicks(30);

        announce(north.world(), "dawn");
        announce(north.world(), "noon");
        cluster.runTicks(2);

        assertThat(heard)
                .filteredOn(line -> line.startsWith("north"))
                .containsExactly("north/plains: dawn", "north/plains: noon");
        assertThat(heard)
                .filteredOn(line -> line.startsWith("1/plains"))
                .containsExactly("1/plains: dawn", "1/plains: noon", "1/plains: dawn", "1/plains: noon");
        assertThat(heard).hasSize(10);
    }
}
