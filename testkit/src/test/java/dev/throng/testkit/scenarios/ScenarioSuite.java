package dev.throng.testkit.scenarios;

import static dev.throng.testkit.scenarios.ScenarioGame.RECKONED;
import static org.assertj.core.api.Assertions.fail;

import dev.throng.client.Timeline;
import dev.throng.game.Player;
import dev.throng.game.Scene;
import dev.throng.game.World;
import dev.throng.testkit.ClusterServer;
import dev.throng.testkit.Network;
import dev.throng.testkit.SimulatedCluster;
import dev.throng.testkit.SimulatedLogin;
import dev.throng.testkit.SimulatedServer;
import dev.throng.testkit.SimulatedSocket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.LongConsumer;
import java.util.function.LongFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** What the scenarios share: a server on simulated time, and a game loop for the clients. Each runs for both clients. */
@ParameterizedClass(name = "{0}")
@MethodSource("dev.throng.testkit.scenarios.ClientKind#selected")
abstract class ScenarioSuite {
    static final int TICK_RATE = 20;
    static final double FRAME_SECONDS = 1.0 / 60;

    /** The links that most scenarios are played on. */
    enum Link {
        CLEAN(network(30, 0, 0)),
        LOSSY(network(60, 70, 0.1));

        @SuppressWarnings("ImmutableEnumChecker") // A Network is a record of immutable values.
        final Network network;

        Link(Network network) {
            this.network = network;
        }
    }

    static final Network DEAD = network(30, 0, 1);

    @Parameter
    ClientKind kind;

    final ScenarioGame game = new ScenarioGame();
    private final List<ScenarioClient> clients = new ArrayList<>();
    SimulatedServer server;

    /** Takes the place of {@link #server} in a scenario that has a roll. */
    private SimulatedCluster cluster;

    private LongFunction<SimulatedLogin> logins;

    /** The scene of the first zone, which players join. */
    Scene scene;

    static Network network(int delayMs, int jitterMs, double loss) {
        return new Network(Duration.ofMillis(delayMs), Duration.ofMillis(jitterMs), loss);
    }

    static Stream<Arguments> linksAndTimelines() {
        return Stream.of(Link.values())
                .flatMap(link -> Stream.of(Timeline.values()).map(timeline -> Arguments.of(link, timeline)));
    }

    void start() {
        start(TICK_RATE, 1);
    }

    void start(int tickRate, long seed) {
        server = new SimulatedServer(game, tickRate, seed);
        logins = server::login;
        scene = server.world().scene();
    }

    /** Starts a cluster with one server, of an earlier release than {@link #game}. */
    void startBeforeRoll(ScenarioGame earlier, int tickRate, long seed) {
        cluster = SimulatedCluster.builder(earlier)
                .servers(1)
                .tickRate(tickRate)
                .seed(seed)
                .start();
        ClusterServer first = cluster.servers().getFirst();
        logins = first::login;
        scene = first.world().scene();
    }

    /** Replaces the cluster's server with one of {@link #game}, while the clients play on. */
    void roll() {
        ClusterServer old = cluster.servers().getFirst();
        ClusterServer next = cluster.startServer(game);
        old.drain();
        playUntil(30, () -> next.world().players().size() == clients.size());
        play(1);
        old.stop();
        logins = next::login;
        scene = next.world().scene();
    }

    /** The zones, and then the instances. */
    List<World> worlds() {
        return cluster == null ? server.worlds() : cluster.servers().getFirst().worlds();
    }

    @AfterEach
    void stop() {
        clients.forEach(ScenarioClient::close);
        if (server != null) {
            server.close();
        }
        if (cluster != null) {
            cluster.close();
        }
    }

    /** Plays until a new client has had its first snapshot. */
    ScenarioClient join(Network network) {
        return join(cluster == null ? SimulatedSocket.nextClientId(server) : clients.size() + 1, network);
    }

    ScenarioClient join(long clientId, Network network) {
        ScenarioClient client = kind.connect(logins.apply(clientId), network);
        clients.add(client);
        playUntil(30, client::isPlaying);
        return client;
    }

    /** Also states the timeline, and plays for a second so that the client's clock and delay settle. */
    ScenarioClient join(Network network, Timeline timeline) {
        ScenarioClient client = join(network);
        client.setTimeline(timeline);
        play(1);
        return client;
    }

    Player lastPlayer() {
        return worlds().getFirst().players().getLast();
    }

    /** Has the game do something at each tick of the first zone. */
    void atEachTick(LongConsumer action) {
        game.onTick = (world, tick) -> {
            if (world.equals(server.world())) {
                action.accept(tick);
            }
        };
    }

    /** Gives each player who joins an avatar, which runs by their inputs. */
    void giveRunningAvatars() {
        game.onJoin = (_, player) -> scene.setAvatar(player, scene.spawn(RECKONED, 0, 0));
        game.onInput = (player, input) -> ScenarioGame.run(scene.avatarOf(player), input, scene.tickSeconds());
    }

    double nowSeconds() {
        return SimulatedSocket.nowNs(logins.apply(0)) / 1e9;
    }

    /** Lets time pass with no client polled. */
    void pass(double seconds) {
        Duration duration = Duration.ofNanos(Math.round(seconds * 1e9));
        if (cluster == null) {
            server.run(duration);
        } else {
            cluster.run(duration);
        }
    }

    /** Lets a frame's time pass, and then polls every client. */
    void frame(double seconds) {
        pass(seconds);
        clients.forEach(ScenarioClient::poll);
    }

    void play(double seconds) {
        play(seconds, () -> {});
    }

    void play(double seconds, Runnable afterEachPoll) {
        for (long left = Math.round(seconds / FRAME_SECONDS); left > 0; left--) {
            frame(FRAME_SECONDS);
            afterEachPoll.run();
        }
    }

    void playUntil(double timeoutSeconds, BooleanSupplier isDone) {
        double endSeconds = nowSeconds() + timeoutSeconds;
        while (!isDone.getAsBoolean()) {
            if (nowSeconds() > endSeconds) {
                fail("what the scenario waits for did not happen in " + timeoutSeconds + " s");
            }
            frame(FRAME_SECONDS);
        }
    }

    static void sendDueInputs(ScenarioClient client) {
        while (client.isInputDue()) {
            client.sendInput();
        }
    }
}
