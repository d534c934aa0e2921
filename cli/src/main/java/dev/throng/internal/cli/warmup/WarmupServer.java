package dev.throng.internal.cli.warmup;

import static java.util.Objects.requireNonNull;

import dev.throng.internal.cli.settings.ValueParsers;
import dev.throng.internal.protocol.server.KeyRing;
import dev.throng.internal.protocol.server.TokenJournal;
import dev.throng.internal.server.SecurityConfig;
import dev.throng.internal.server.Server;
import dev.throng.internal.server.ServerConfig;
import dev.throng.internal.server.db.StorageConfig;
import dev.throng.internal.server.spi.GameSettings;
import dev.throng.token.ServerKey;
import dev.throng.token.TokenMinter;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;

/**
 * A server of {@link WarmupGame} on a free loopback port, with a real server's driver and cipher. Its key is never
 * written down, and it has no journal, database, cluster, log folder or admin port. The warm-up's thread owns it.
 */
final class WarmupServer implements AutoCloseable {
    /** Higher than most games', so that a few bots make the code hot soon. */
    private static final int TICK_RATE = 100;

    private static final int CLIENTS_MAX = 4 * WarmupBots.COUNT;

    /** With two, packets are also passed between I/O threads. */
    private static final int IO_THREADS_MAX = 2;

    private static final int TOKEN_LIFETIME_SECONDS = 30;

    private final ServerKey key = ServerKey.generate();
    private final WarmupGame game;
    private final ServerConfig config;
    private final Server server;

    /** The clock is behind while the server starts, so that it has no wait for tokens. No process ever had its key. */
    private volatile int clockLagSeconds = 2;

    WarmupServer(ServerConfig real, boolean hasScene) {
        game = new WarmupGame(hasScene);
        InstantSource clock = () -> Instant.now().minusSeconds(clockLagSeconds);
        var security = new SecurityConfig(
                new KeyRing(key),
                0,
                List.of(),
                TOKEN_LIFETIME_SECONDS,
                0,
                requireNonNull(real.security()).cipher(),
                clock,
                () -> 0,
                TokenJournal.NONE);
        config = new ServerConfig(
                game,
                GameSettings.NONE,
                ValueParsers.address("127.0.0.1", 0),
                real.driver(),
                real.zeroBuffers(),
                real.allowsSegmentation(),
                real.udpBufferBytes(),
                Math.min(real.ioThreadCount(), IO_THREADS_MAX),
                /* tickThreadCount= */ 1,
                /* worldCount= */ 1,
                TICK_RATE,
                CLIENTS_MAX,
                /* pinsThreads= */ false,
                /* spins= */ false,
                real.timeouts(),
                StorageConfig.MEMORY,
                security);
        server = Server.start(config);
        clockLagSeconds = 0;
        // A thread dump or a flight recording must not show these as the real server's threads.
        server.threads()
                .forEach(thread -> thread.setName(thread.getName().replace("throng", ServerWarmup.THREAD_NAME)));
    }

    WarmupBots newBots() {
        return new WarmupBots(config, new TokenMinter(key, 0, List.of(server.binding.address())), game.hasScene());
    }

    /** Throws if one of the server's threads has died. */
    void requireRunning() {
        if (server.failure().isDone()) {
            Throwable cause = server.failure().join();
            throw new IllegalStateException("its server stopped with " + cause, cause);
        }
    }

    Map<String, Long> drops() {
        return server.counters.drops();
    }

    boolean isEmpty() {
        return server.clientCount() == 0;
    }

    @Override
    public void close() {
        server.close();
    }
}
