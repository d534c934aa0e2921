package dev.throng.internal.cluster;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import dev.throng.game.Entity;
import dev.throng.game.World;
import dev.throng.internal.cluster.handoff.ClusterCounter;
import dev.throng.internal.protocol.channel.ProtocolTime;
import dev.throng.internal.protocol.network.SimulatedClock;
import dev.throng.internal.server.GameLoader;
import dev.throng.internal.server.SecurityConfig;
import dev.throng.internal.server.ServerClusterHost;
import dev.throng.internal.server.db.StorageConfig;
import dev.throng.internal.socketless.SocketlessServer;
import java.lang.foreign.MemorySegment;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Queue;
import java.util.function.Consumer;
import org.junit.jupiter.api.Assertions;

/** One server of a {@link SimulatedCluster}, which can be killed, stopped and cut off. */
final class SimulatedNode {
    final InetSocketAddress address;
    final ClusterNode node;
    final SocketlessServer core;
    final SimulatedMesh wires;
    final String shard;

    /** Where each client's socket is, by its port less one. */
    final List<Consumer<byte[]>> sockets = new ArrayList<>();

    boolean isDead;
    boolean isDraining;

    /** From etcd and the other servers. Its players and the database still reach it. */
    boolean isCutOff;

    /** Its pipes seem to have a long backlog, so it sends the other servers no ghosts or entities. */
    boolean isBacklogged;

    boolean lacksEtcd;
    boolean lacksDatabase;
    boolean isDeafToPlayers;

    private final SimulatedCluster cluster;
    private final SimulatedClock.EventLoop loop;
    private final Queue<Runnable> backlog = new ArrayDeque<>();
    private boolean isPaused;

    SimulatedNode(SimulatedCluster cluster, int port, String shard, List<String> zones) {
        this.cluster = cluster;
        this.shard = shard;
        SimulatedClock clock = cluster.clock;
        address = new InetSocketAddress(InetAddress.getLoopbackAddress(), port);
        wires = new SimulatedMesh(cluster, this);
        node = new ClusterNode(
                new ClusterConfig(
                        List.of(),
                        "test",
                        shard,
                        zones,
                        cluster.clusterKey,
                        address,
                        SimulatedCluster.LEASE,
                        cluster.shape,
                        0,
                        GameLoader.defaultsOf(cluster.game)),
                cluster.game,
                SimulatedCluster.TICK_RATE,
                SecurityConfig.local(cluster.playerKey, InstantSource.system()),
                new ClusterNode.Environment(0, clock::nowNs, cluster.register.registryFor(this), wires));
        loop = clock.new EventLoop(this::turn);
        var storage = new StorageConfig(
                cluster.database, null, "server " + port, Duration.ofSeconds(1), Duration.ofMinutes(2));
        core = new SocketlessServer(
                cluster.game,
                SimulatedCluster.TICK_RATE,
                64,
                clock::nowNs,
                loop::wake,
                this::carryDown,
                new SocketlessServer.Setting(cluster.playerKey, address, storage, node));
        node.open(new ServerClusterHost(
                address, core.worldRegistry, () -> true, () -> isDraining, Assertions::fail, _ -> {}));
        // No two servers' clocks agree exactly.
        long firstNs = (clock.nowNs() / SimulatedCluster.TICK_NS + 1) * SimulatedCluster.TICK_NS
                + cluster.random.nextLong(SimulatedCluster.TICK_NS / 8);
        cluster.every(firstNs, SimulatedCluster.TICK_NS, () -> step(core::tick));
        cluster.every(
                firstNs + cluster.random.nextLong(SimulatedCluster.TICK_NS),
                SimulatedCluster.TICK_NS,
                () -> step(lacksDatabase ? () -> {} : core::store));
    }

    boolean isRunning() {
        return !isDead && !isPaused;
    }

    World world() {
        return core.world();
    }

    /** Null if it has only a ghost. */
    Entity own(long entityId) {
        Entity entity = world().scene().find(entityId);
        return entity == null || entity.isGhost() ? null : entity;
    }

    long countOf(ClusterCounter counter) {
        return node.status().counts().get(counter.name().toLowerCase(Locale.ROOT));
    }

    /** As SIGSTOP and then SIGCONT. What arrives meanwhile waits for it. */
    void pauseFor(Duration duration) {
        isPaused = true;
        cluster.clock.at(cluster.clock.nowNs() + duration.toNanos(), () -> {
            isPaused = false;
            step(core::tick);
            while (!backlog.isEmpty() && isRunning()) {
                backlog.remove().run();
            }
            loop.wake();
        });
    }

    void onArrival(Runnable work) {
        if (isPaused) {
            backlog.add(work);
        } else if (!isDead) {
            work.run();
        }
    }

    void receive(int port, byte[] datagram) {
        if (!isDeafToPlayers) {
            onArrival(() -> core.receive(port, MemorySegment.ofArray(datagram), 0, datagram.length));
            loop.wake();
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

    /** What the game throws fails the test, unless the test has asked for it. */
    private void runGame(Runnable work) {
        try {
            work.run();
        } catch (IllegalStateException thrown) {
            if (!String.valueOf(thrown.getMessage()).contains("as the test asked")) {
                throw thrown;
            }
        }
    }

    private long turn() {
        return isRunning() ? cluster.clock.nowNs() + core.poll() : ProtocolTime.NEVER;
    }

    private void carryDown(int port, MemorySegment buffer, long offset, int lengthBytes) {
        sockets.get(port - 1).accept(buffer.asSlice(offset, lengthBytes).toArray(JAVA_BYTE));
    }
}
