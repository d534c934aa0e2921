package dev.throng.internal.cli.serve;

import dev.throng.game.GameProvider;
import dev.throng.internal.cli.command.SocketDriverOptions;
import dev.throng.internal.cli.settings.ValueParsers;
import dev.throng.internal.io.DriverSettings;
import dev.throng.internal.server.SecurityConfig;
import dev.throng.internal.server.ServerConfig;
import dev.throng.internal.server.db.StorageConfig;
import dev.throng.internal.server.shared.ServerTimeouts;
import dev.throng.internal.server.spi.GameSettings;
import java.net.InetSocketAddress;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that tune a server, whichever command starts it. */
public final class ServerOptions {
    static final int THREADS_MAX = 1024;

    @Option(names = "--io-threads", paramLabel = "N", description = "Default: one for each core.")
    int ioThreads = Math.min(Runtime.getRuntime().availableProcessors(), THREADS_MAX);

    @Option(
            names = "--pin-threads",
            description = "Keep each I/O thread on a core of its own, and tick threads on any that are left.")
    private boolean pinsThreads;

    @Option(
            names = "--spin",
            description = "Never sleep. Each I/O and tick thread then takes a whole core, even when idle.")
    private boolean spins;

    @Option(names = "--tick-rate", paramLabel = "HZ", description = "Ticks a second. Default: ${DEFAULT-VALUE}.")
    public int tickRate = 20;

    @Option(
            names = "--worlds",
            paramLabel = "N",
            description = "Separate worlds of the game, which newcomers join in turn. Default: ${DEFAULT-VALUE}.")
    private int worlds = 1;

    @Option(
            names = "--tick-threads",
            paramLabel = "N",
            description = "Threads that the worlds share. Default: ${DEFAULT-VALUE}.")
    private int tickThreads = 1;

    @Option(
            names = "--udp-buffer",
            paramLabel = "SIZE",
            description = "The receive buffer of each UDP socket. 0 works on iocp only, and loses datagrams in a burst."
                    + " Default: ${DEFAULT-VALUE}.")
    String udpBuffer = (DriverSettings.DEFAULT_UDP_BUFFER_BYTES >> 20) + "MiB";

    ServerConfig toConfig(
            GameProvider game,
            GameSettings gameSettings,
            InetSocketAddress address,
            int clientsMax,
            SocketDriverOptions driver,
            StorageConfig storage,
            @Nullable SecurityConfig security) {
        return new ServerConfig(
                game,
                gameSettings,
                address,
                driver.kind,
                driver.zeroBuffers(),
                driver.allowsSegmentation(),
                ValueParsers.bytes("--udp-buffer", udpBuffer),
                ValueParsers.inRange("--io-threads", ioThreads, 1, THREADS_MAX),
                ValueParsers.inRange("--tick-threads", tickThreads, 1, THREADS_MAX),
                ValueParsers.inRange("--worlds", worlds, 1, 1024),
                ValueParsers.inRange("--tick-rate", tickRate, 1, 1000),
                clientsMax,
                pinsThreads,
                spins,
                ServerTimeouts.DEFAULT,
                storage,
                security);
    }
}
