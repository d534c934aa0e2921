package dev.throng.internal.cli;

import dev.throng.game.GameProvider;
import dev.throng.internal.protocol.cipher.CipherKind;
import dev.throng.internal.server.Security;
import dev.throng.internal.server.Server;
import dev.throng.internal.server.ServerConfig;
import dev.throng.token.ServerKey;
import dev.throng.token.TokenMinter;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A server on loopback for this process's own clients, with a key that is never written down. */
record LocalServer(ServerConfig config, Server server, TokenMinter minter) implements AutoCloseable {
    private static final Duration READY_POLL = Duration.ofMillis(10);

    /** Returns once it is ready. */
    static LocalServer start(
            GameProvider game, ServerOptions options, int clientsMax, DriverOptions driver, @Nullable Path logFolder)
            throws InterruptedException {
        ServerKey key = ServerKey.generate();
        var security = new Security(List.of(key), 0, List.of(), 30, 0, CipherKind.best(), InstantSource.system());
        ServerConfig config = options.toConfig(game, Values.address("127.0.0.1", 0), clientsMax, driver, security);
        Server server = Server.start(config, logFolder);
        while (!server.isReady()) {
            Thread.sleep(READY_POLL);
        }
        return new LocalServer(
                config, server, new TokenMinter(key, 0, List.of(server.binding().address())));
    }

    InetSocketAddress address() {
        return server.binding().address();
    }

    @Override
    public void close() {
        server.close();
    }
}
