package dev.throng.internal.cli.serve;

import dev.throng.client.BotProvider;
import dev.throng.game.GameProvider;
import dev.throng.internal.cli.command.SocketDriverOptions;
import dev.throng.internal.cli.settings.ValueParsers;
import dev.throng.internal.load.LoadRun;
import dev.throng.internal.load.plan.LoadPlan;
import dev.throng.internal.load.plan.LoadScenario;
import dev.throng.internal.load.plan.LoadTransport;
import dev.throng.internal.load.plan.PhaseDurations;
import dev.throng.internal.load.plan.TrafficConfig;
import dev.throng.internal.server.GameLoader;
import dev.throng.internal.server.SecurityConfig;
import dev.throng.internal.server.Server;
import dev.throng.internal.server.ServerConfig;
import dev.throng.internal.server.db.StorageConfig;
import dev.throng.internal.server.spi.GameSettings;
import dev.throng.token.ServerKey;
import dev.throng.token.TokenMinter;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A server on loopback for this process's own clients, with a key and saves that are never written down. */
public record LocalServer(ServerConfig config, Server server, TokenMinter minter) implements AutoCloseable {
    private static final Duration READY_POLL = Duration.ofMillis(10);

    /** With the defaults of the game's settings. */
    public static LocalServer start(
            GameProvider game,
            ServerOptions options,
            int clientsMax,
            SocketDriverOptions driver,
            @Nullable Path logFolder)
            throws InterruptedException {
        return start(game, GameLoader.defaultsOf(game), options, clientsMax, driver, logFolder);
    }

    /** Returns once the server is ready. */
    public static LocalServer start(
            GameProvider game,
            GameSettings settings,
            ServerOptions options,
            int clientsMax,
            SocketDriverOptions driver,
            @Nullable Path logFolder)
            throws InterruptedException {
        ServerKey key = ServerKey.generate();
        SecurityConfig security = SecurityConfig.local(key, InstantSource.system());
        ServerConfig config = options.toConfig(
                game,
                settings,
                ValueParsers.address("127.0.0.1", 0),
                clientsMax,
                driver,
                StorageConfig.MEMORY,
                security);
        Server server = Server.start(config, logFolder);
        while (!server.isReady()) {
            Thread.sleep(READY_POLL);
        }
        return new LocalServer(config, server, new TokenMinter(key, 0, List.of(server.binding.address())));
    }

    /** The bots play, unmeasured, until the process ends. */
    public void startBots(
            BotProvider bots, LoadTransport transport, int count, double packetLoss, SocketDriverOptions driver) {
        var plan = new LoadPlan(
                new LoadScenario.Bots(minter, bots),
                address(),
                transport,
                count,
                TrafficConfig.constant(config.tickRate()).withPacketLoss(packetLoss),
                new PhaseDurations(Duration.ofDays(30), Duration.ofSeconds(1), Duration.ofSeconds(2), null),
                driver.toSingleGenerator());
        Thread.ofPlatform().name("throng-bots").daemon().start(() -> LoadRun.drive(plan));
    }

    public InetSocketAddress address() {
        return server.binding.address();
    }

    @Override
    public void close() {
        server.close();
    }
}
