package dev.throng.internal.simulator;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.throng.internal.cluster.mesh.ServerMesh;
import dev.throng.internal.server.spi.ClusterHost;
import java.net.InetSocketAddress;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A simulated server's pipes. A pipe holds messages while either end is away, and ends as a connection would. */
public final class SimulatedMesh implements ServerMesh {
    private static final long ROUND_NS = MILLISECONDS.toNanos(10);
    private static final long SILENCE_MAX_NS = MILLISECONDS.toNanos(500);
    private static final long TIMEOUT_NS = SECONDS.toNanos(5);

    private final ClusterSimulator cluster;
    private final NodeSimulator self;
    private final Map<Integer, Wire> wires = new TreeMap<>();

    /** Its pipes seem well, but deliver nothing for now. */
    public boolean isStalled;

    /** Its side of a partition. It reaches only the servers on the same side. */
    public int side;

    public long sentBytes;

    SimulatedMesh(ClusterSimulator cluster, NodeSimulator self) {
        this.cluster = cluster;
        this.self = self;
    }

    @Override
    public @Nullable Pipe pipeTo(int server) {
        return wires.get(server);
    }

    @Override
    public void reject(int from, RuntimeException cause) {
        cluster.clock.at(cluster.clock.nowNs(), () -> {
            cluster.onRejected.accept(cause);
            for (NodeSimulator sender : cluster.nodes()) {
                Wire wire = sender.wires.wires.get(self.node.number());
                if (wire != null && wire.from == from) {
                    wire.isRejected = true;
                }
            }
        });
    }

    @Override
    public InetSocketAddress address() {
        return self.address;
    }

    @Override
    public void start(Receiver listener, ClusterHost host) {
        cluster.every(cluster.clock.nowNs() + cluster.random.nextLong(ROUND_NS), ROUND_NS, () -> {
            wires.values().removeIf(wire -> !wire.tryCarry());
            for (NodeSimulator other : cluster.nodes()) {
                if (!other.equals(self)
                        && reaches(other)
                        && listener.view()
                                .members()
                                .keySet()
                                .containsAll(List.of(self.node.number(), other.node.number()))) {
                    wires.computeIfAbsent(other.node.number(), _ -> new Wire(other));
                }
            }
        });
    }

    @Override
    public void close() {}

    /** Ends each pipe from this server, as a broken connection would. The next round opens new ones. */
    public void breakPipes() {
        wires.values().forEach(wire -> wire.other.node.onClosed(wire.from));
        wires.clear();
    }

    private boolean reaches(NodeSimulator other) {
        return self.isRunning() && other.isRunning() && !self.isCutOff && !other.isCutOff && side == other.wires.side;
    }

    private final class Wire implements Pipe {
        private final NodeSimulator other;
        private final int from = self.node.number();
        private final int to;
        private final Queue<byte[]> messages = new ArrayDeque<>();
        private boolean isRejected;
        private long heardNs = cluster.clock.nowNs();

        Wire(NodeSimulator other) {
            this.other = other;
            to = other.node.number();
        }

        @Override
        public void send(byte[] message) {
            sentBytes += message.length;
            messages.add(cluster.tap.apply(message));
        }

        @Override
        public long queuedBytes() {
            return self.isBacklogged
                    ? Long.MAX_VALUE
                    : messages.stream().mapToLong(message -> message.length).sum();
        }

        @Override
        public boolean isResponsive() {
            return cluster.clock.nowNs() - heardNs < SILENCE_MAX_NS;
        }

        boolean tryCarry() {
            if (isRejected
                    || self.node.number() != from
                    || other.node.number() != to
                    || other.node.view().hasLeft(from)
                    || self.node.view().hasLeft(to)
                    || cluster.clock.nowNs() - heardNs > TIMEOUT_NS) {
                other.onArrival(() -> other.node.onClosed(from));
                return false;
            }
            if (!messages.isEmpty() && reaches(other)) {
                cluster.beforeStep.run();
            }
            if (reaches(other)) {
                heardNs = cluster.clock.nowNs();
                while (!isStalled && !messages.isEmpty() && other.node.tryReceive(from, messages.element())) {
                    messages.remove();
                }
            }
            return true;
        }
    }
}
