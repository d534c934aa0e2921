package dev.throng.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.throng.client.BotProvider;
import dev.throng.examples.realm.Realm;
import dev.throng.game.GameProvider;
import dev.throng.testkit.ClusterServer;
import dev.throng.testkit.SimulatedClient;
import dev.throng.testkit.SimulatedCluster;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Each example with a schema plays in a cluster, or is refused at the start. */
@Tag("slow")
class ExamplesInClusterTest {
    private static final int PLAYER_COUNT = 4;

    static Stream<Named<GameProvider.Ticked>> games() {
        return ServiceLoader.load(GameProvider.class).stream()
                .map(ServiceLoader.Provider::get)
                .filter(provider -> provider instanceof GameProvider.Ticked game && game.schema() != null)
                .map(provider -> Named.of(provider.name(), (GameProvider.Ticked) provider));
    }

    @ParameterizedTest
    @MethodSource("games")
    void itsPlayersOutlastEveryServerThatTheyBeganOn(GameProvider.Ticked game) {
        SimulatedCluster.Builder builder = SimulatedCluster.builder(game);
        if (!game.allowsCluster()) {
            assertThatThrownBy(builder::start).hasMessage("'%s' runs on one server only", game.name());
            return;
        }
        if (game instanceof Realm) {
            builder.setting(Realm.NODES, 100).setting(Realm.MONSTERS, 100);
        }
        try (var cluster = builder.start()) {
            List<ClusterServer> firstServers = cluster.servers();
            List<SimulatedClient> players = IntStream.range(0, PLAYER_COUNT)
                    .mapToObj(index -> start(game, firstServers.get(index % 2), index))
                    .toList();
            ClusterServer heir = cluster.startServer();

            for (ClusterServer server : firstServers) {
                cluster.run(Duration.ofSeconds(3));
                server.stop();
            }
            cluster.run(Duration.ofSeconds(1));

            assertThat(players).extracting(SimulatedClient::ending).containsOnlyNulls();
            assertThat(heir.world().players()).hasSize(PLAYER_COUNT);
        }
    }

    /** The game's own bot plays, if it has one. */
    private static SimulatedClient start(GameProvider.Ticked game, ClusterServer server, int index) {
        Optional<BotProvider> bots = ServiceLoader.load(BotProvider.class).stream()
                .map(ServiceLoader.Provider::get)
                .filter(provider -> provider.name().equals(game.name()))
                .findAny();
        return bots.isPresent()
                ? server.login(index + 1).play(bots.get(), index)
                : server.login(index + 1).join();
    }
}
