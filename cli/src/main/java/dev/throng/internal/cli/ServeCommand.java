package dev.throng.internal.cli;

import dev.throng.game.GameProvider;
import dev.throng.internal.report.PercentileTable;
import dev.throng.internal.server.Games;
import dev.throng.internal.server.Server;
import dev.throng.internal.server.ServerConfig;
import dev.throng.internal.server.ServerStats;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "serve", sortOptions = false, description = "Runs a game on TCP and UDP, until SIGTERM or Ctrl-C.")
final class ServeCommand extends BaseCommand {
    /** The promise is two seconds, and the JVM needs a moment to exit. */
    private static final Duration STOP_TIMEOUT = Duration.ofMillis(1700);

    private static final Duration READY_POLL = Duration.ofMillis(10);

    @Option(
            names = "--game",
            paramLabel = "NAME",
            required = true,
            description = "arena, ping, echo, tick-echo, or a game of yours on the class path.")
    String game = "";

    @Option(
            names = "--preset",
            paramLabel = "NAME",
            description = "A variant of the game. The arena has phoenix and crowd.")
    @Nullable
    String preset;

    @Mixin
    final ClassPathOption classPath = new ClassPathOption();

    @Option(
            names = "--bind",
            paramLabel = "HOST",
            description = "0.0.0.0 is every IPv4 address, and :: every address. Default: ${DEFAULT-VALUE}.")
    String host = "127.0.0.1";

    @Option(names = "--port", paramLabel = "N", description = "0 picks a free one. Default: ${DEFAULT-VALUE}.")
    int port = 7777;

    @Option(
            names = "--max-clients",
            paramLabel = "N",
            description = "In all or, in a plain game, on each transport. Default: ${DEFAULT-VALUE}.")
    int clientsMax = 16_000;

    @Option(
            names = "--log-dir",
            paramLabel = "DIR",
            description =
                    "Write each second's ticks, GC pauses, drops, CPU and heap to server.hlog and server.csv there.")
    @Nullable
    Path logFolder;

    @Mixin
    final ServerOptions options = new ServerOptions();

    @Mixin
    final SecurityOptions security = new SecurityOptions();

    @Override
    public Integer call() throws InterruptedException {
        InetSocketAddress address = Values.address(host, Values.inRange("--port", port, 0, 65_535));
        classPath.install();
        GameProvider provider = preset == null ? Games.find(game) : Games.find(game, preset);
        boolean plain = !ServerConfig.needsSecurity(provider);
        ServerConfig config = options.toConfig(
                provider,
                address,
                Values.inRange("--max-clients", clientsMax, 1, CLIENTS_MAX),
                driver,
                plain ? null : security.toSecurity(address));
        CompletableFuture<String> stop = StopSignal.install();
        Server server = Server.start(config, logFolder);
        if (plain && (!address.getAddress().isLoopbackAddress() || security.keys.keyFile != null)) {
            LoggerFactory.getLogger("throng")
                    .warn(
                            "this game's traffic is neither encrypted nor authenticated; keep this port off the internet");
        }
        CompletableFuture<Object> end = CompletableFuture.anyOf(stop, server.failure());
        while (!server.isReady() && !end.isDone()) {
            Thread.sleep(READY_POLL);
        }
        if (server.isReady()) {
            ServerOutput.printReady(config, server, out());
        }
        end.join();
        Thread.ofPlatform().name("throng-stop").daemon().start(server::close).join(STOP_TIMEOUT);

        ServerStats stats = server.stats();
        ServerOutput.addTickTimes(stats, new PercentileTable()).printTo(out());
        ServerOutput.printDrops(stats, out());
        out().println("stopped");
        return server.failure().isDone() ? ExitCode.FAILED : ExitCode.OK;
    }
}
