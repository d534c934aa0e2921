package dev.throng.internal.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.throng.game.Game;
import dev.throng.game.GameProvider;
import dev.throng.game.Responder;
import dev.throng.game.World;
import dev.throng.internal.os.DriverKind;
import dev.throng.internal.protocol.server.ClientRateLimits;
import dev.throng.internal.server.db.StorageConfig;
import dev.throng.internal.server.shared.DropReason;
import dev.throng.internal.server.shared.ServerTimeouts;
import java.io.Closeable;
import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketException;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.Arguments;

/** Starts a real server on loopback, and talks to it with the JDK's blocking sockets. */
final class TestServer implements AutoCloseable {
    private static final int PATIENCE_MS = 30_000;

    static final GameProvider ECHO = direct((sender, message) -> sender.send(message));
    static final GameProvider TICK_ECHO = ticked(_ -> (player, channel, message) -> player.send(channel, message));

    DriverKind driver = DriverKind.best();

    /** What a stock Linux grants, so that no test depends on a tuned machine. */
    int udpBufferBytes = 208 << 10;

    int ioThreadCount = 2;
    int tickThreadCount = 1;
    int worldCount = 1;
    int tickRate = 100;
    int clientsMax = 500;
    int port;
    boolean pinsThreads;
    boolean spins;
    ServerTimeouts timeouts = ServerTimeouts.DEFAULT;
    SecurityConfig security;
    StorageConfig storage = StorageConfig.MEMORY;
    ServerConfig config;
    Server server;
    private final List<Closeable> sockets = new CopyOnWriteArrayList<>();

    static GameProvider direct(Responder responder) {
        return new GameProvider.Direct() {
            @Override
            public String name() {
                return "direct";
            }

            @Override
            public Responder create() {
                return responder;
            }

            @Override
            public String toString() {
                return name();
            }
        };
    }

    /** With no budget, since most tests are of the queues behind that. */
    static GameProvider ticked(Function<World, Game> games) {
        return ticked(ClientRateLimits.UNLIMITED, games);
    }

    static GameProvider ticked(ClientRateLimits rates, Function<World, Game> games) {
        return new GameProvider.Ticked() {
            @Override
            public String name() {
                return "ticked";
            }

            @Override
            public Game create(World world) {
                return games.apply(world);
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
            public boolean isPlain() {
                return true;
            }

            @Override
            public String toString() {
                return name();
            }
        };
    }

    /** Both echo games on every driver of this machine. */
    static Stream<Arguments> echoesOnEveryDriver() {
        return DriverKind.available().stream()
                .flatMap(kind -> Stream.of(Arguments.of(kind, ECHO), Arguments.of(kind, TICK_ECHO)));
    }

    static byte[] randomBytes(long seed, int length) {
        byte[] bytes = new byte[length];
        new Random(seed).nextBytes(bytes);
        return bytes;
    }

    static void await(String what, BooleanSupplier condition) {
        long startNs = System.nanoTime();
        while (!condition.getAsBoolean()) {
            assertThat(NANOSECONDS.toMillis(System.nanoTime() - startNs))
                    .as(what)
                    .isLessThan(PATIENCE_MS);
            LockSupport.parkNanos(MILLISECONDS.toNanos(2));
        }
    }

    static void assertEchoes(Socket socket, String text) throws IOException {
        byte[] bytes = text.getBytes(UTF_8);
        socket.getOutputStream().write(bytes);
        assertThat(socket.getInputStream().readNBytes(bytes.length)).isEqualTo(bytes);
    }

    static void assertEchoes(DatagramSocket socket, String text) throws IOException {
        send(socket, text.getBytes(UTF_8));
        assertThat(receive(socket)).isEqualTo(text.getBytes(UTF_8));
    }

    /** By an end of stream or by a reset. */
    static void assertEnds(Socket socket) throws IOException {
        try {
            assertThat(socket.getInputStream().read()).isEqualTo(-1);
        } catch (SocketException reset) {
            assertThat(reset.getMessage()).isNotBlank();
        }
    }

    static void send(DatagramSocket socket, byte[] bytes) throws IOException {
        socket.send(new DatagramPacket(bytes, bytes.length));
    }

    static byte[] receive(DatagramSocket socket) throws IOException {
        var packet = new DatagramPacket(new byte[4096], 4096);
        socket.receive(packet);
        return Arrays.copyOf(packet.getData(), packet.getLength());
    }

    void start(GameProvider game) {
        config = new ServerConfig(
                game,
                GameLoader.defaultsOf(game),
                new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), port),
                driver,
                driver.supportsZeroBuffers(),
                true,
                udpBufferBytes,
                ioThreadCount,
                tickThreadCount,
                worldCount,
                tickRate,
                clientsMax,
                pinsThreads,
                spins,
                timeouts,
                storage,
                security);
        server = Server.start(config);
    }

    InetSocketAddress address() {
        return server.binding.address();
    }

    Socket connect() throws IOException {
        var socket = new Socket();
        sockets.add(socket);
        socket.setSoTimeout(PATIENCE_MS);
        socket.setTcpNoDelay(true);
        socket.connect(address());
        return socket;
    }

    DatagramSocket dial() throws IOException {
        var socket = new DatagramSocket();
        sockets.add(socket);
        socket.setSoTimeout(PATIENCE_MS);
        socket.connect(address());
        return socket;
    }

    long dropped(DropReason drop) {
        return server.stats().drops().getOrDefault(drop.name().toLowerCase(Locale.ROOT), 0L);
    }

    void awaitClientCount(int count) {
        await(count + " clients", () -> server.stats().clientCount() == count);
    }

    @Override
    public void close() throws IOException {
        for (Closeable socket : sockets) {
            socket.close();
        }
        if (server != null) {
            server.close();
            assertThat(server.failure()).isNotDone();
        }
    }
}
