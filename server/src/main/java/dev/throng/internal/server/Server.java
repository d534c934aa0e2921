package dev.throng.internal.server;

import static java.util.Objects.requireNonNull;

import dev.throng.game.GameProvider;
import dev.throng.internal.base.SetupException;
import dev.throng.internal.io.DriverSettings;
import dev.throng.internal.io.PortBinding;
import dev.throng.internal.io.SocketAddressBuffer;
import dev.throng.internal.io.SocketDriverGroup;
import dev.throng.internal.io.common.CloseOnFailure;
import dev.throng.internal.memory.NativeArena;
import dev.throng.internal.os.HostOs;
import dev.throng.internal.protocol.server.LoginRegistry;
import dev.throng.internal.server.db.DatabaseWorker;
import dev.throng.internal.server.db.SaveFormat;
import dev.throng.internal.server.io.ClientDistributor;
import dev.throng.internal.server.io.session.SecureIoHandler;
import dev.throng.internal.server.log.ServerLog;
import dev.throng.internal.server.shared.AdmissionControl;
import dev.throng.internal.server.shared.GameExceptionQueue;
import dev.throng.internal.server.shared.HeapReserve;
import dev.throng.internal.server.shared.ServerContext;
import dev.throng.internal.server.shared.ThreadLoop;
import dev.throng.internal.server.shared.WatchedThread;
import dev.throng.internal.server.shared.transfer.WorldRegistry;
import dev.throng.internal.server.spi.Cluster;
import dev.throng.internal.server.stall.StallMonitor;
import dev.throng.internal.server.tick.TickTimes;
import dev.throng.internal.server.tick.TickWorker;
import dev.throng.internal.server.tick.world.HostedAdmin;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A running server. Any thread may query it, and one thread may close it. */
public final class Server implements AutoCloseable {
    public static final Duration DEFAULT_STALL_TIMEOUT = Duration.ofSeconds(30);
    public static final Duration STALL_TIMEOUT_MIN = Duration.ofSeconds(Watchdog.PATIENCE_SECONDS);

    /** How long a stop waits for the database thread, after the timeout for the last saves. */
    public static final Duration STORE_STOP_TIMEOUT = Duration.ofSeconds(3);

    private static final Logger LOG = LoggerFactory.getLogger("throng");
    private static final Duration TICK_STOP_TIMEOUT = Duration.ofMillis(500);
    private static final Duration GIVE_UP_TIMEOUT = Duration.ofMillis(50);
    private static final Duration IO_STOP_TIMEOUT = Duration.ofMillis(900);
    private static final Duration LOG_STOP_TIMEOUT = Duration.ofMillis(300);
    private static final Duration SAVE_TIMEOUT = Duration.ofSeconds(20);

    /** An epoll instance, an eventfd, a timer, a UDP socket and the scheduler's statistics. */
    private static final int DESCRIPTORS_PER_THREAD = 5;

    /** A closed socket keeps its slot for a moment, and a new socket takes a slot before its client is admitted. */
    private static final int SPARE_SOCKETS = 1024;

    /** The client's socket, and one for each of the four servers whose tiles can meet at a corner. */
    private static final int PROXY_SOCKETS_PER_CLIENT = 5;

    private final SocketDriverGroup drivers;
    private final NativeArena arena;
    private final AdmissionControl admission;
    private final @Nullable LoginRegistry logins;
    private final WorldRegistry worldRegistry;
    private final ServerWorkers workers;
    public final PortBinding binding;
    private final @Nullable DatabaseWorker database;
    private final @Nullable Cluster cluster;
    public final ServerCounters counters;
    public final StallMonitor stalls = new StallMonitor();
    private final LogWriterThread logWriter;
    private final HeapReserve heap;
    private final Watchdog watchdog;
    private final ServerThreads threads;
    private volatile BooleanSupplier isWarmingUp = () -> false;

    /** Whether a stop has begun with {@link #drain}, during which the server runs and is watched as ever. */
    private volatile boolean isLeaving;

    private volatile boolean hasDrained;
    private volatile boolean closed;

    private Server(
            ServerConfig config,
            AdmissionControl admission,
            SocketDriverGroup drivers,
            NativeArena arena,
            @Nullable DatabaseWorker database,
            @Nullable Cluster cluster,
            @Nullable Path logFolder)
            throws IOException {
        this.database = database;
        this.cluster = cluster;
        this.drivers = drivers;
        this.arena = arena;
        this.admission = admission;
        worldRegistry = GameLoader.worldRegistryOf(config.game(), config.worldCount(), cluster);
        var faults = new GameExceptionQueue();
        heap = faults.heap;
        threads = new ServerThreads(heap);
        long epochNs = cluster == null ? System.nanoTime() : cluster.epochNs();
        var context = new ServerContext(admission, worldRegistry, config.timeouts(), faults, arena, epochNs);

        SecurityConfig security = config.security();
        logins = security == null
                ? null
                : new LoginRegistry(security.toPolicy((GameProvider.Ticked) config.game(), config.clientsMax()));
        workers = ServerWorkers.create(config, drivers.drivers(), context, logins, database, cluster);
        binding = ClientDistributor.bind(drivers, config.address(), workers.io());
        if (security != null && logins != null) {
            logins.open(security.tokenAddresses(binding.address()));
        }
        counters = new ServerCounters(workers, drivers.drivers());
        watchdog = new Watchdog(workers.tick(), heap, threads.failure);
        // The log opens last, so that a server that cannot start leaves an earlier log where it is.
        ServerLog log = logFolder == null
                ? null
                : ServerLog.open(logFolder, counters.tickTimes(), counters.countsKernelDrops());
        logWriter = new LogWriterThread(faults, logins, counters::drops, this::clientCount, log);
    }

    /**
     * Starts a server, which admits clients once it {@link #isReady}.
     *
     * @throws SetupException if the machine cannot run the server as configured
     */
    public static Server start(ServerConfig config) {
        return start(config, null);
    }

    /** Starts a server, with a {@link ServerLog} if a folder is given. */
    public static Server start(ServerConfig config, @Nullable Path logFolder) {
        return start(config, logFolder, null);
    }

    /** Starts a server. Given a cluster, it joins as a server or a proxy, and leaves as it stops. */
    public static Server start(ServerConfig config, @Nullable Path logFolder, @Nullable Cluster cluster) {
        boolean isProxy = cluster != null && cluster.zones().isEmpty();
        boolean isSecure = config.security() != null;
        if (ServerConfig.needsSecurity(config.game()) != isSecure) {
            throw new IllegalArgumentException("a plain game takes no security, and any other needs it");
        }
        int looseStreams = isSecure ? SecureIoHandler.looseStreamsPerThreadMax(config.ioThreadCount()) : 0;
        HostOs.requireDescriptors(
                descriptorsNeeded(config.clientsMax(), config.ioThreadCount(), isSecure), "--max-clients");
        List<Integer> processors = config.pinsThreads() ? HostOs.allowedProcessors() : List.of();
        if (config.pinsThreads() && processors.size() < config.ioThreadCount()) {
            throw new SetupException("--pin-threads needs a processor for each of " + config.ioThreadCount()
                    + " I/O threads, but can use " + processors.size() + " here");
        }
        int spinnerCount = config.spins() ? config.ioThreadCount() + config.usedTickThreadCount() : 0;
        int processorCount = Runtime.getRuntime().availableProcessors();
        if (processorCount < spinnerCount) {
            throw new SetupException("--spin needs a processor for each of " + spinnerCount
                    + " I/O and tick threads, but can use " + processorCount + " here; lower --io-threads");
        }
        var admission = new AdmissionControl(config.clientsMax(), config.ioThreadCount());
        int clientSockets = admission.connectionsPerThreadMax() * (isProxy ? PROXY_SOCKETS_PER_CLIENT : 1);
        int socketsMax = clientSockets + looseStreams + SPARE_SOCKETS;
        var settings = new DriverSettings(
                socketsMax, config.zeroBuffers(), config.udpBufferBytes(), config.allowsSegmentation());
        try (var rollback = new CloseOnFailure()) {
            SocketDriverGroup drivers = config.driver().open(config.ioThreadCount(), settings);
            rollback.add(drivers::close);
            var arena = new NativeArena();
            rollback.add(arena::close);
            SaveFormat format = isProxy ? null : GameLoader.saveFormatOf(config.game());
            // The database thread starts last, so a server that cannot start claims nothing from a running one.
            DatabaseWorker database = format == null ? null : new DatabaseWorker(config.storage(), format);
            if (database != null) {
                rollback.add(database::close);
            }
            var server = new Server(config, admission, drivers, arena, database, cluster, logFolder);
            server.joinCluster();
            rollback.commit();
            server.binding.bufferShortfall(settings).ifPresent(LOG::warn);
            server.threads.start(
                    server.workers, server.logWriter, server.watchdog, server.stalls, database, processors.iterator());
            return server;
        } catch (IOException refused) {
            throw SetupException.cannotListen(
                    SocketAddressBuffer.of(config.address()).toString(), refused);
        } catch (OutOfMemoryError exhausted) {
            throw new SetupException(
                    "cannot start: " + exhausted.getMessage() + "; lower --io-threads or --max-clients", exhausted);
        }
    }

    public static long descriptorsNeeded(int clientsMax, int ioThreadCount, boolean isSecure) {
        int looseStreams = isSecure ? SecureIoHandler.looseStreamsPerThreadMax(ioThreadCount) : 0;
        return clientsMax + (long) (DESCRIPTORS_PER_THREAD + looseStreams) * ioThreadCount;
    }

    /** Sets how long an I/O or tick thread may be stuck before the server fails. */
    public void setStallTimeout(Duration timeout) {
        watchdog.setStallTimeout(timeout);
    }

    /** Reserves memory for the last saves, and makes a full heap fatal. For a server that owns its process. */
    public void reserveHeap() {
        watchdog.reserveHeap();
    }

    /** Whether the heap is full, and a stop must wait for the reserve. This neither allocates nor waits. */
    public boolean isHoldingHeapReserve() {
        return watchdog.isHoldingReserve();
    }

    /**
     * Keeps the server unready, and out of its cluster, for as long as the caller is warming up the JVM. That work may
     * take every processor, so no stall is logged meanwhile.
     */
    public void holdForWarmup(BooleanSupplier isRunning) {
        isWarmingUp = isRunning;
        stalls.log.ignoreWhile(isRunning);
    }

    /** Makes the health check cover a thread that the caller runs. */
    public void watch(WatchedThread thread) {
        watchdog.watch(thread);
    }

    /** Rises once a second for as long as the thread that looks for stuck threads is itself running. */
    public long watchdogRounds() {
        return watchdog.rounds();
    }

    /** Whether the server has failed, or is about to for lack of memory. This neither allocates nor waits. */
    public boolean isFailing() {
        return threads.failure.isDone() || heap.wasFoundExhausted();
    }

    /** Why the server failed, if the cause was a database that could only be checked after the start. */
    public @Nullable SetupException setupFailure() {
        return threads.databaseRefusal;
    }

    public boolean isReady() {
        return unreadiness() == null;
    }

    /** Why no new client should be sent to this server now, or null. */
    public @Nullable String unreadiness() {
        if (admission.isClosed()) {
            return isStopping() ? "stopping" : "draining";
        }
        String problem = problem();
        return problem != null ? problem : loginObstacle();
    }

    /** What would keep new clients out even if the server were healthy and not draining, or null. */
    public @Nullable String loginObstacle() {
        String obstacle = logins == null ? null : logins.unreadiness();
        obstacle = obstacle != null || !isWarmingUp.getAsBoolean() ? obstacle : "starting: warming up";
        obstacle = obstacle != null || cluster == null ? obstacle : cluster.unreadiness();
        obstacle = obstacle != null || cluster == null || !cluster.lacksScenery()
                ? obstacle
                : "starting: spawning scenery";
        obstacle = obstacle != null || database == null ? obstacle : database.trouble();
        return obstacle != null || database == null ? obstacle : database.held().unreadiness();
    }

    public boolean isDraining() {
        return admission.isClosed() && !isStopping();
    }

    public boolean isStopping() {
        return closed || isLeaving;
    }

    /** Why the server needs a restart, or null. */
    public @Nullable String problem() {
        if (threads.failure.isDone()) {
            return threads.failure.join() instanceof ServerFailure known
                    ? known.getMessage()
                    : "one of the server's threads has failed";
        }
        if (closed) {
            return null;
        }
        String problem = watchdog.problem();
        return problem != null || database == null ? problem : database.problem();
    }

    /** A draining server admits no new clients, and its present players play on. */
    public synchronized void setDraining(boolean drains) {
        admission.setDraining(drains || isLeaving);
    }

    /**
     * Begins the stop of a cluster's server with a drain that cannot be called off, and blocks until that is done or the
     * server fails. Call {@link #stop} next. A server in no cluster returns at once.
     */
    public void drain() {
        if (cluster != null && !isFailing()) {
            isLeaving = true;
            setDraining(true);
            hasDrained = drainWaiterOf(cluster).await(this::isFailing);
        }
    }

    /**
     * For a stop that may be cut short. Instances get no more time, and a slow database is not waited for. A drain does
     * not do that by itself, since a player whose transaction is given up and then commits must be disconnected.
     */
    public void hurryDrain() {
        if (cluster != null) {
            cluster.setDrainTimeout(Duration.ZERO);
            if (database != null) {
                database.beginStop();
            }
        }
    }

    /** The worlds, sorted by id. */
    public List<HostedAdmin> worlds() {
        return workers.tick().stream()
                .flatMap(worker -> worker.admins().stream())
                .sorted(Comparator.comparingInt(HostedAdmin::id))
                .toList();
    }

    /** Null for a single server. */
    public @Nullable Cluster cluster() {
        return cluster;
    }

    /** Null if the game saves nothing. */
    public @Nullable DatabaseWorker databaseWorker() {
        return database;
    }

    /** Completes if a thread dies or stays stuck, or the heap is exhausted. The server should then be closed. */
    public CompletableFuture<Throwable> failure() {
        return threads.failure;
    }

    public ServerStats stats() {
        Histogram latenessUs = TickTimes.newHistogram();
        Histogram durationUs = TickTimes.newHistogram();
        counters.addTickTimesTo(latenessUs, durationUs);
        return new ServerStats(clientCount(), latenessUs, durationUs, counters.drops());
    }

    /** The I/O threads, and then the tick threads. */
    public List<Thread> threads() {
        return Stream.concat(threads.io.stream(), threads.tick.stream()).toList();
    }

    @Override
    public void close() {
        stop(SAVE_TIMEOUT);
    }

    /** Whether the server has stopped with every last save durable, or has no saves to make. */
    public boolean hasSavedAll() {
        return database == null
                || (workers.tick().stream().allMatch(TickWorker::hasSavedAll) && database.hasLostNothing());
    }

    /** Tells the games that all players left, awaits their saves, flushes their output and closes every socket. */
    public void stop(Duration saveTimeout) {
        if (closed) {
            return;
        }
        closed = true;
        admission.close();
        if (database != null) {
            database.beginStop();
        }
        watchdog.onServerStopping();
        stalls.stop();
        var shutdown = new TickShutdown(workers.tick(), threads, watchdog);
        if (cluster != null && !hasDrained && !heap.isExhausted()) {
            drainWaiterOf(cluster).awaitBriefly();
        }
        workers.tick().forEach(ThreadLoop::stop);
        heap.release();
        shutdown.await(database == null ? TICK_STOP_TIMEOUT : saveTimeout);
        workers.tick().forEach(TickWorker::giveUp);
        boolean ticksStopped =
                shutdown.join(database == null ? GIVE_UP_TIMEOUT : TICK_STOP_TIMEOUT) && !shutdown.hasTakenOver;
        watchdog.stop();
        if (database != null) {
            database.stop();
            if (shutdown.hasTakenOver) {
                threads.failure.complete(new ServerFailure("a tick thread was stuck when the server stopped"));
            }
        }
        if (cluster != null) {
            cluster.close();
        }
        workers.io().forEach(ThreadLoop::stop);
        boolean ioStopped = ServerThreads.join(threads.io, IO_STOP_TIMEOUT);
        logWriter.stop();
        ServerThreads.join(threads.log, LOG_STOP_TIMEOUT);
        ServerThreads.join(threads.database, STORE_STOP_TIMEOUT);
        // A thread that is stuck in the game could come back, so nothing that it uses may be freed.
        if (ticksStopped && ioStopped) {
            ClientDistributor.refuseWaiting(workers.io());
            counters.onRingsFreed();
            drivers.close();
            arena.close();
        }
    }

    private DrainWaiter drainWaiterOf(Cluster joined) {
        return new DrainWaiter(joined, heap, new TickShutdown(workers.tick(), threads, watchdog));
    }

    private void joinCluster() {
        if (cluster != null) {
            cluster.open(new ServerClusterHost(
                    binding.address(),
                    worldRegistry,
                    () -> requireNonNull(logins).isReady() && !isWarmingUp.getAsBoolean(),
                    () -> admission.isClosed() || threads.failure.isDone() || watchdog.problem() != null,
                    threads::onDeath,
                    watchdog::watch));
        }
    }

    public int clientCount() {
        return logins == null ? admission.clientCount() : logins.clientCount();
    }
}
