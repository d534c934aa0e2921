package dev.throng.internal.bench.hosted;

import dev.throng.game.Game;
import dev.throng.game.GameProvider;
import dev.throng.game.World;
import dev.throng.internal.bench.peer.RivalServerSettings;
import dev.throng.internal.io.DriverSettings;
import dev.throng.internal.os.DriverKind;
import dev.throng.internal.server.SecurityConfig;
import dev.throng.internal.server.Server;
import dev.throng.internal.server.ServerConfig;
import dev.throng.internal.server.db.StorageConfig;
import dev.throng.internal.server.shared.ServerTimeouts;
import dev.throng.internal.server.spi.GameSettings;
import dev.throng.token.ServerKey;
import java.net.InetSocketAddress;
import java.time.InstantSource;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Starts a server as {@code throng serve --io-threads 1} would, on a free loopback port. */
final class BenchServerLauncher {
    private BenchServerLauncher() {}

    /** Returns once the ready line is printed. The game is plain unless there is a key. */
    static InetSocketAddress start(Function<World, Game> games, int tickRate, int clientsMax, @Nullable ServerKey key)
            throws InterruptedException {
        DriverKind driver = DriverKind.best();
        Server server = Server.start(new ServerConfig(
                new Provider(games, key == null),
                GameSettings.NONE,
                RivalServerSettings.ANY_PORT,
                driver,
                driver.supportsZeroBuffers(),
                true,
                DriverSettings.DEFAULT_UDP_BUFFER_BYTES,
                1,
                1,
                1,
                tickRate,
                clientsMax,
                false,
                false,
                ServerTimeouts.DEFAULT,
                StorageConfig.MEMORY,
                key == null ? null : SecurityConfig.local(key, InstantSource.system())));
        while (!server.isReady()) {
            Thread.sleep(10);
        }
        RivalServerSettings.announce(server.binding.address());
        return server.binding.address();
    }

    /** Prints a value with the current time, for the comparison to read from the log. */
    static void report(long reading) {
        System.out.println(System.currentTimeMillis() + " " + reading);
    }

    private record Provider(Function<World, Game> games, boolean isPlain) implements GameProvider.Ticked {
        @Override
        public String name() {
            return "bench";
        }

        /** Unlimited, since the other servers in a comparison limit no client either. */
        @Override
        public int clientCallsPerSecond() {
            return Integer.MAX_VALUE;
        }

        @Override
        public int clientBytesPerSecond() {
            return Integer.MAX_VALUE;
        }

        @Override
        public Game create(World world) {
            return games.apply(world);
        }
    }
}
