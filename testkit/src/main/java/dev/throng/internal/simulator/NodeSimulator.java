package dev.throng.internal.simulator;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import dev.throng.game.GameProvider;
import dev.throng.game.World;
import dev.throng.internal.cluster.ClusterConfig;
import dev.throng.internal.cluster.ClusterNode;
import dev.throng.internal.cluster.etcd.EtcdSettings;
import dev.throng.internal.protocol.channel.ProtocolTime;
import dev.throng.internal.protocol.network.SimulatedClock;
import dev.throng.internal.protocol.server.KeyRing;
import dev.throng.internal.server.SecurityConfig;
import dev.throng.internal.server.ServerClusterHost;
import dev.throng.internal.server.db.StorageConfig;
import dev.throng.internal.server.spi.GameSettings;
import dev.throng.internal.socketless.SocketlessServer;
import java.lang.foreign.MemorySegment;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.function.Consumer;

/** One server of a {@link ClusterSimulator}, which can be killed, paused, stopped and cut off. */
public class NodeSimulator {
    private static final int FIRST_PORT = 7000;

    /** How long clients get to hear that the server has stopped, as on a real server. */
    private static final Duration DISMISSAL_TIMEOUT = Duration.ofMillis(700);

    /** What an operator starts a server with. */
    public record Options(
            GameProvider.Ticked game, GameSettings settings, String shard, List<String> zones, int clientsMax) {}

    public final GameProvider.Ticked game;
    public final InetSocketAddress address;
    public final ClusterNode node;
    public final SocketlessServer core;
    public final SimulatedMesh wires;
    public final String shard;

    /** Where each client's socket is, by its port less one. */
    public final List<Consumer<byte[]>> sockets = new ArrayList<>();

    public boolean isDead;
    public boolean isDraining;

    /** From etcd and the other servers. Its players and the database still reach it. */
    public boolean isCutOff;

    /** Its pipes seem to have a long backlog, so it sends the other servers no ghosts or entities. */
    public boolean isBacklogged;

    public boolean lacksEtcd;
    public boolean lacksDatabase;
    public boolean isDeafToPlayers;

    private final ClusterSimulator cluster;
    private final SimulatedClock.EventLoop loop;
    private final Queue<Runnable> backlog = new ArrayDeque<>();
    private boolean isPaused;
    private boolean hasStoppedTicking;

    /** Starts a server, which joins the cluster as time passes. */
    @SuppressWarnings("this-escape")
    public NodeSimulator(ClusterSimulator cluster, Options options) {
        this.cluster = cluster;
        game = options.game();
        shard = options.shard();
        SimulatedClock clock = cluster.clock;
        int port = FIRST_PORT + cluster.nodes().size();
        address = new InetSocketAddress(InetAddress.getLoopbackAddress(), port);
        wires = new SimulatedMesh(cluster, this);
        node = new ClusterNode(
                configOf(options),
                game,
                cluster.tickRate,
                SecurityConfig.local(cluster.playerKey, InstantSource.system()),
                new ClusterNode.Environment(0, clock::nowNs, cluster.register.registryFor(this), wires));
        loop = clock.new EventLoop(this::turn);
        var storage = new StorageConfig(
                cluster.database, null, "server " + port, Duration.ofSeconds(1), Duration.ofMinutes(2));
        core = new SocketlessServer(
                game,
                options.settings(),
                cluster.tickRate,
                options.clientsMax(),
                clock::nowNs,
                loop::wake,
                this::carryDown,
                new SocketlessServer.Setting(cluster.playerKey, address, storage, node));
        node.open(new ServerClusterHost(
                address, core.worldRegistry, () -> true, () -> isDraining, NodeSimulator::fail, _ -> {}));
        // No two servers' clocks agree exactly.
        long skewNs = cluster.random.nextLong(cluster.tickLengthNs() / 8);
        cluster.everyTick(skewNs, () -> step(this::tick));
        cluster.everyTick(
                skewNs + cluster.random.nextLong(cluster.tickLengthNs()),
                () -> step(lacksDatabase ? () -> {} : core::store));
        cluster.nodes().add(this);
    }

    public final boolean isRunning() {
        return !isDead && !isPaused;
    }

    public final World world() {
        return core.world();
    }

    /** As the admin port's drain: the server admits nobody new, and gives its tiles and players away. */
    public final void drain() {
        isDraining = true;
        core.setDraining(true);
    }

    /** As SIGTERM: the server drains, saves and dismisses the rest, and leaves the cluster. */
    public final void stop() {
        drain();
        while (!isDead && !node.isDrained()) {
            cluster.runTicks(1);
        }
        hasStoppedTicking = true;
        core.stop();
        node.close();
        loop.wake();
        long endNs = cluster.clock.nowNs() + DISMISSAL_TIMEOUT.toNanos();
        while (!core.isEmpty() && cluster.clock.nowNs() < endNs) {
            cluster.run(Duration.ofMillis(5));
        }
        core.leaveDatabase();
        isDead = true;
    }

    /** As SIGSTOP and then SIGCONT. What arrives meanwhile waits for it. */
    public final void pauseFor(Duration duration) {
        isPaused = true;
        cluster.clock.at(cluster.clock.nowNs() + duration.toNanos(), () -> {
            isPaused = false;
            step(this::tick);
            while (!backlog.isEmpty() && isRunning()) {
                backlog.remove().run();
            }
            loop.wake();
        });
    }

    final void onArrival(Runnable work) {
        if (isPaused) {
            backlog.add(work);
        } else if (!isDead) {
            work.run();
        }
    }

    public final void receive(int port, byte[] datagram) {
        if (!isDeafToPlayers) {
            onArrival(() -> core.receive(port, MemorySegment.ofArray(datagram), 0, datagram.length));
            loop.wake();
        }
    }

    /** Takes a step in which the game runs, and throws what the game throws. */
    protected void runGame(Runnable work) {
        work.run();
    }

    private ClusterConfig configOf(Options options) {
        return new ClusterConfig(
                EtcdSettings.NONE,
                "test",
                options.shard(),
                options.zones(),
                new KeyRing(cluster.clusterKey),
                address,
                ClusterSimulator.LEASE,
                cluster.shape,
                0,
                options.settings(),
                /* release= */ "");
    }

    private void tick() {
        if (!hasStoppedTicking) {
            core.tick();
        }
    }

    private void step(Runnable work) {
        if (isRunning()) {
            cluster.beforeStep.run();
        }
        if (isRunning()) {
            runGame(work);
        }
    }

    private long turn() {
        return isRunning() ? cluster.clock.nowNs() + core.poll() : ProtocolTime.NEVER;
    }

    private void carryDown(int port, MemorySegment buffer, long offset, int lengthBytes) {
        sockets.get(port - 1).accept(buffer.asSlice(offset, lengthBytes).toArray(JAVA_BYTE));
    }

    private static void fail(Throwable cause) {
        throw new IllegalStateException("a simulated server has failed", cause);
    }
}
