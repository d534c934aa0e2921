package dev.throng.internal.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.throng.client.GameClient;
import dev.throng.client.Transport;
import dev.throng.game.Game;
import dev.throng.game.GameProvider;
import dev.throng.game.World;
import dev.throng.internal.protocol.cipher.CipherKind;
import dev.throng.internal.protocol.server.ClientRateLimits;
import dev.throng.internal.protocol.server.KeyRing;
import dev.throng.internal.protocol.server.TokenJournal;
import dev.throng.token.ServerKey;
import dev.throng.token.TokenMinter;
import dev.throng.world.Schema;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** A real server with a key, and real Java clients for it. */
final class SecureRig implements AutoCloseable {
    final TestServer test = new TestServer();
    final ServerKey key = ServerKey.generate();
    CipherKind cipher = CipherKind.best();
    List<InetSocketAddress> publicAddresses = List.of();
    Duration timeout = Duration.ofSeconds(15);

    /** Most tests are of the queues behind the budget. */
    ClientRateLimits rates = ClientRateLimits.UNLIMITED;

    int saveVersion;
    Schema schema;
    private final List<TestClient> clients = new CopyOnWriteArrayList<>();

    /** Version 2, for clients from 1 to 2. */
    private GameProvider game(Function<World, Game> games) {
        return new GameProvider.Ticked() {
            @Override
            public int saveVersion() {
                return saveVersion;
            }

            @Override
            public Schema schema() {
                return schema;
            }

            @Override
            public String name() {
                return "secure";
            }

            @Override
            public int version() {
                return 2;
            }

            @Override
            public int oldestClientVersion() {
                return 1;
            }

            @Override
            public int clientMessageBytesMax() {
                return 16 << 20;
            }

            @Override
            public int clientCallsPerSecond() {
                return rates.callsPerSecond();
            }

            @Override
            public int clientBytesPerSecond() {
                return rates.bytesPerSecond();
            }

            @Override
            public Game create(World world) {
                return games.apply(world);
            }
        };
    }

    /** The server starts with its clock set back, so that it need not wait to be ready. */
    void start(Function<World, Game> games) {
        var lagSeconds = new AtomicInteger(5);
        test.security = new SecurityConfig(
                new KeyRing(key),
                0,
                publicAddresses,
                30,
                1,
                cipher,
                () -> Instant.now().minusSeconds(lagSeconds.get()),
                () -> 0,
                TokenJournal.NONE);
        test.start(game(games));
        assertThat(test.server.isReady()).isFalse();
        lagSeconds.set(0);
    }

    void start(Game game) {
        start(_ -> game);
    }

    TestClient open(long clientId, UnaryOperator<GameClient.Builder> setup) throws IOException {
        var minter = new TokenMinter(key, 0, publicAddresses.isEmpty() ? List.of(test.address()) : publicAddresses)
                .withTimeout(timeout);
        clients.add(new TestClient(setup.apply(
                        GameClient.builder(() -> minter.mint(clientId, ("user " + clientId).getBytes(UTF_8)))
                                .retries(0))
                .start()));
        return clients.getLast();
    }

    TestClient join(long clientId, Transport transport) throws IOException {
        return open(clientId, builder -> builder.transport(transport)).awaitConnected();
    }

    @Override
    public void close() throws IOException {
        clients.forEach(client -> client.game.close());
        test.close();
    }
}
