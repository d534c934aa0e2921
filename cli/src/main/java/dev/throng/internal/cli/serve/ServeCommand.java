package dev.throng.internal.cli.serve;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.throng.game.GameProvider;
import dev.throng.internal.base.SetupException;
import dev.throng.internal.cli.command.ExitCode;
import dev.throng.internal.cli.command.StopSignal;
import dev.throng.internal.cli.keys.KeyFileWatcher;
import dev.throng.internal.cli.log.LogThreadStallCheck;
import dev.throng.internal.cli.log.ServerLogging;
import dev.throng.internal.cli.settings.CommandFlags;
import dev.throng.internal.cli.warmup.ServerWarmup;
import dev.throng.internal.cluster.ClusterBootstrap;
import dev.throng.internal.cluster.ClusterConfig;
import dev.throng.internal.cluster.etcd.EtcdCredentials;
import dev.throng.internal.report.render.PercentileTable;
import dev.throng.internal.server.GameLoader;
import dev.throng.internal.server.MeshIoThread;
import dev.throng.internal.server.SecurityConfig;
import dev.throng.internal.server.Server;
import dev.throng.internal.server.ServerConfig;
import dev.throng.internal.server.ServerStats;
import dev.throng.internal.server.admin.AdminServer;
import dev.throng.internal.server.spi.Cluster;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;

@Command(name = "serve", description = "Runs a game on TCP and UDP, until SIGTERM, SIGHUP or Ctrl-C.")
public final class ServeCommand extends ServerSettingsCommand {
    /**
     * A stop is promised within two seconds, apart from saving and leaving a cluster, and the JVM needs some to exit.
     */
    private static final Duration STOP_TIMEOUT = Duration.ofMillis(1700);

    private static final Duration PRINT_TIMEOUT = Duration.ofSeconds(2);

    /** What a failed server gets beyond the time for its stop, before the process is halted. */
    private static final Duration EXIT_TIMEOUT = Duration.ofSeconds(10);

    private static final long POLL_NS = MILLISECONDS.toNanos(10);

    @Override
    int run(CommandFlags flags) {
        GameProvider provider = game.provider();
        ServerConfig config = toConfig(provider);
        Duration warmupLength = warmup.lengthFor(config);
        String token = admin.token();
        ClusterConfig membership = cluster.toConfig(config, flags);
        boolean saves = GameLoader.saveVersionOf(provider) > 0 && !cluster.isProxy;
        if (saves) {
            storage.prepareFolder(provider);
        }
        var haste = new CompletableFuture<String>();
        CompletableFuture<String> stop = StopSignal.install(haste::complete);
        try (ServerLogging log = logs.start(secretsOf(config, token));
                KeyFileWatcher _ = watchKeys(config, membership, log)) {
            Cluster node = membership == null ? null : prepareCluster(membership, config, log, stop);
            if (membership != null && node == null) {
                log.stop();
                out().println("stopped");
                return ExitCode.OK;
            }
            Server server = Server.start(config, logs.folder, node);
            try (ServerWarmup warming = warmUp(server, config, warmupLength);
                    AdminServer adminServer = admin.open(port, token, security.keySource(), server, config)) {
                var _ = stop.thenRun(warming::close);
                supervise(server);
                limitDrain(server, haste);
                warnOfRisks(config, saves);
                serve(config, server, adminServer, CompletableFuture.anyOf(stop, server.failure()));
            }
            SetupException refusal = server.setupFailure();
            if (refusal != null) {
                throw refusal;
            }
            if (!server.hasSavedAll()) {
                log().error("not all progress has been saved, so the exit code is 1");
            }
            log.stop();
            runWithin(PRINT_TIMEOUT, "throng-print", () -> printSummary(server.stats()));
            return server.isFailing() || !server.hasSavedAll() ? ExitCode.FAILED : ExitCode.OK;
        }
    }

    @Override
    public int exitCodeOf(SetupException refusal) {
        return refusal.isTemporary() ? retryExitCode : ExitCode.USAGE;
    }

    /** A proxy only passes snapshots on, and so has no scene to warm. */
    private ServerWarmup warmUp(Server server, ServerConfig config, Duration length) {
        boolean hasScene =
                !cluster.isProxy && config.game() instanceof GameProvider.Ticked game && game.schema() != null;
        ServerWarmup warming = ServerWarmup.start(config, hasScene, length);
        server.holdForWarmup(warming::isRunning);
        return warming;
    }

    private void supervise(Server server) {
        server.setStallTimeout(stallTimeout);
        LogThreadStallCheck.install(server::watch);
        ExitDeadline.start(server, stopTimeoutOf(server).plus(EXIT_TIMEOUT));
        server.reserveHeap();
        if (server.databaseWorker() != null
                && ManagementFactory.getRuntimeMXBean().getInputArguments().contains("-XX:+ExitOnOutOfMemoryError")) {
            log().warn("remove -XX:+ExitOnOutOfMemoryError, which ends the process before its last saves");
        }
    }

    private void limitDrain(Server server, CompletableFuture<String> haste) {
        Cluster joined = server.cluster();
        if (joined != null) {
            joined.setDrainTimeout(cluster.drainTimeout);
            var _ = haste.thenRun(server::hurryDrain);
        }
    }

    private void serve(ServerConfig config, Server server, AdminServer adminServer, CompletableFuture<?> end) {
        var systemd = new SystemdNotifier(environment);
        SecurityConfig tokens = config.security();
        if (tokens != null && tokens.clockSkewSeconds() > 0) {
            // Each start begins the wait for tokens anew, so a start that timed out would do so every time.
            systemd.onStartDelayed(Duration.ofSeconds(2L * tokens.clockSkewSeconds()));
        }
        while (!end.isDone() && !server.isReady()) {
            LockSupport.parkNanos(POLL_NS);
        }
        if (!end.isDone()) {
            runWithin(PRINT_TIMEOUT, "throng-print", () -> ServerOutput.printReady(config, server, adminServer, out()));
            systemd.onReady(server::watchdogRounds, server::isFailing);
        }
        end.join();
        systemd.onStopping();
        server.drain();
        // A signal can come while the heap is full, and even a line of the log needs memory.
        while (server.isHoldingHeapReserve()) {
            LockSupport.parkNanos(POLL_NS);
        }
        if (server.isFailing() && server.setupFailure() == null) {
            log().error("the server saves what it can and exits: {}", server.problem());
        }
        runWithin(stopTimeoutOf(server), "throng-stop", () -> stop(server));
    }

    private void stop(Server server) {
        try {
            server.stop(storage.shutdownTimeout);
        } catch (RuntimeException | Error broken) {
            server.failure().complete(broken);
            log().error("the stop failed", broken);
        }
    }

    private Duration stopTimeoutOf(Server server) {
        Duration saving = storage.shutdownTimeout.plus(Server.STORE_STOP_TIMEOUT);
        return STOP_TIMEOUT
                .plus(server.databaseWorker() == null ? Duration.ZERO : saving)
                .plus(server.cluster() == null ? Duration.ZERO : Cluster.DRAIN_PATIENCE.plus(STOP_TIMEOUT));
    }

    private void printSummary(ServerStats stats) {
        ServerOutput.addTickTimes(stats, new PercentileTable()).printTo(out());
        ServerOutput.printDrops(stats, out());
        out().println("stopped");
    }

    /** Stops waiting for the work if it blocks, as printing does on a full pipe. */
    private static void runWithin(Duration timeout, String threadName, Runnable work) {
        try {
            Thread.ofPlatform().name(threadName).daemon().start(work).join(timeout);
        } catch (OutOfMemoryError _) {
            // The OS has no thread to give, and the work must still be done.
            work.run();
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }

    private void warnOfRisks(ServerConfig config, boolean saves) {
        if (config.security() == null
                && (!config.address().getAddress().isLoopbackAddress() || security.keys.keyFile != null)) {
            log().warn("this game's traffic is neither encrypted nor authenticated; keep this port off the internet");
        }
        storage.warnings().forEach(log()::warn);
        if (saves) {
            log().info("saves are in {}", config.storage().url());
        }
    }

    private static List<String> secretsOf(ServerConfig config, @Nullable String token) {
        List<String> secrets = new ArrayList<>(config.storage().url().passwords());
        secrets.addAll(config.gameSettings().secrets());
        Stream.ofNullable(token).forEach(secrets::add);
        return secrets;
    }

    /** Returns null for a plain game, which has no keys. */
    private @Nullable KeyFileWatcher watchKeys(
            ServerConfig config, @Nullable ClusterConfig membership, ServerLogging log) {
        SecurityConfig tokens = config.security();
        if (tokens == null) {
            return null;
        }
        var players = new KeyFileWatcher.Source("the players' keys", security.keyFiles(), tokens.keys());
        var servers = membership == null
                ? null
                : new KeyFileWatcher.Source("the cluster's keys", cluster.keyFiles(), membership.keys());
        return new KeyFileWatcher(players, servers, log::hide, log()).start();
    }

    private static Logger log() {
        return LoggerFactory.getLogger("throng");
    }

    /** Returns null if the stop comes before etcd has answered. */
    private static @Nullable Cluster prepareCluster(
            ClusterConfig membership, ServerConfig config, ServerLogging log, CompletableFuture<String> stop) {
        SecurityConfig security = requireNonNull(config.security());
        var meshThreads = MeshIoThread.factory(config.driver(), config.allowsSegmentation(), security.cipher());
        var credentials = new EtcdCredentials(membership.etcd(), log::hide);
        if (membership.etcd().user() != null && !membership.etcd().usesTls()) {
            log().warn("etcd's password crosses the network unencrypted; https:// in --etcd would stop that");
        }
        return new ClusterBootstrap(membership, (GameProvider.Ticked) config.game(), config.tickRate(), security)
                .prepare(credentials, meshThreads, stop);
    }
}
