package dev.throng.internal.simulator;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.throng.internal.cluster.map.TileShape;
import dev.throng.internal.protocol.network.SimulatedClock;
import dev.throng.internal.server.db.DatabaseUrl;
import dev.throng.token.ServerKey;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/**
 * Servers with the real tick, protocol, storage, membership and handoffs, on simulated time, with models of etcd and of
 * the sockets. It belongs to one thread. The cluster's own tests extend it.
 */
public class ClusterSimulator implements AutoCloseable {
    public static final Duration LEASE = Duration.ofSeconds(3);

    /** In this time a server that has its tiles is seen by the others, and has pipes to them. */
    public static final Duration SETTLING_TIME = Duration.ofMillis(700);

    public final SimulatedClock clock = new SimulatedClock();
    public final SplittableRandom random;
    public final TileShape shape;
    public final int tickRate;
    public final ServerKey playerKey = ServerKey.generate();
    public final ServerKey clusterKey = ServerKey.generate();
    public final DatabaseUrl database;
    public final SimulatedRegistry register;

    /** Runs before each tick, transaction and delivery of a cluster message, on whichever server. */
    public Runnable beforeStep = () -> {};

    /** Sees each message as a server sends it to another, and returns what is to travel in its place. */
    public UnaryOperator<byte[]> tap = message -> message;

    /** Hears why a server has rejected a message. Unless the tap has damaged it, that is a fault of ours. */
    public Consumer<RuntimeException> onRejected = cause -> {
        throw new IllegalStateException("a server cannot read another's message", cause);
    };

    private final List<NodeSimulator> nodes = new ArrayList<>();

    /** The cluster has no server until a {@link NodeSimulator} is made for it. */
    @SuppressWarnings("this-escape")
    public ClusterSimulator(TileShape shape, int tickRate, DatabaseUrl database, long seed) {
        this.shape = shape;
        this.tickRate = tickRate;
        this.database = database;
        random = new SplittableRandom(seed);
        register = new SimulatedRegistry(this);
    }

    /** Every server that was ever started, oldest first. */
    public final List<NodeSimulator> nodes() {
        return nodes;
    }

    /** The server whose players' port this is. */
    public final NodeSimulator nodeAt(InetSocketAddress address) {
        return nodes.stream()
                .filter(node -> node.address.equals(address))
                .findAny()
                .orElseThrow();
    }

    public final long tickLengthNs() {
        return tickNs(1);
    }

    public final void run(Duration duration) {
        clock.runUntil(clock.nowNs() + duration.toNanos());
    }

    public final void runTicks(int count) {
        run(Duration.ofNanos(tickNs(count)));
    }

    /** Runs tick by tick until a condition holds. Throws {@link IllegalStateException} after the time-out. */
    public final void runUntil(Duration timeout, BooleanSupplier done) {
        for (long endNs = clock.nowNs() + timeout.toNanos(); !done.getAsBoolean(); runTicks(1)) {
            if (clock.nowNs() >= endNs) {
                throw new IllegalStateException("what the test waits for did not happen in " + timeout);
            }
        }
    }

    /** Calls an action every so often, for ever. */
    public final void every(long firstNs, long periodNs, Runnable action) {
        clock.at(firstNs, () -> {
            every(firstNs + periodNs, periodNs, action);
            action.run();
        });
    }

    @Override
    public final void close() {
        nodes.forEach(node -> node.core.close());
    }

    /** Calls an action at this offset into each tick from the next, for ever. */
    final void everyTick(long offsetNs, Runnable action) {
        everyTickFrom(clock.nowNs() * tickRate / SECONDS.toNanos(1) + 1, offsetNs, action);
    }

    private void everyTickFrom(long tick, long offsetNs, Runnable action) {
        clock.at(tickNs(tick) + offsetNs, () -> {
            everyTickFrom(tick + 1, offsetNs, action);
            action.run();
        });
    }

    private long tickNs(long tick) {
        return Math.ceilDiv(tick * SECONDS.toNanos(1), tickRate);
    }
}
