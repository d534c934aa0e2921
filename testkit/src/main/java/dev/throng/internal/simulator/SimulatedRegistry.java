package dev.throng.internal.simulator;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.throng.internal.cluster.ClusterNode;
import dev.throng.internal.cluster.map.TileOwners;
import dev.throng.internal.cluster.registry.ClusterKeys;
import dev.throng.internal.cluster.registry.ClusterMembership;
import dev.throng.internal.cluster.registry.ClusterStore;
import dev.throng.internal.cluster.registry.LocalNode;
import dev.throng.internal.server.spi.ClusterHost;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Takes each simulated server's turns with a {@link SimulatedStore}, as its etcd thread would. */
public final class SimulatedRegistry {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final long HURRIED_TURN_NS = MILLISECONDS.toNanos(2);

    /** The first servers have all joined by then, so the first map shares the tiles among them. */
    private static final long FIRST_MAP_NS = SECONDS.toNanos(1);

    /** As an etcd that is over its quota, it stores no key and grants no lease, but does all else. */
    public boolean isFull;

    /** The least time between two turns of a server, as with an etcd that answers slowly. */
    public Duration turnLength = Duration.ZERO;

    /** By its first write, whether a transaction times out after it has been committed. */
    public Predicate<ClusterStore.Write> losesAnswer = _ -> false;

    private final ClusterSimulator cluster;
    private final SimulatedStore store;
    private boolean isBalancing = true;
    private boolean isStopped;

    SimulatedRegistry(ClusterSimulator cluster) {
        this.cluster = cluster;
        store = new SimulatedStore(cluster.clock::nowNs);
    }

    ClusterNode.Registry registryFor(NodeSimulator machine) {
        return new Connection(machine);
    }

    /** As when etcd has lost its quorum. No lease runs out meanwhile. */
    public void stopEtcd() {
        isStopped = true;
    }

    public void startEtcd() {
        if (isStopped) {
            isStopped = false;
            store.extendLeases();
        }
    }

    /** As when etcd has lost its data. */
    public void eraseEtcd() {
        store.erase();
    }

    /** Gives a shard's tiles to these servers, and moves no tile by itself from then on. */
    public void assignTiles(String shard, int[] owners) {
        isBalancing = false;
        try {
            long revision = JSON.readValue(requireNonNull(store.read(ClusterKeys.MAPS + shard)), TileOwners.class)
                    .revision();
            var map = new TileOwners(revision + 1, owners);
            store.apply(new ClusterStore.Put(ClusterKeys.MAPS + shard, JSON.writeValueAsString(map), 0));
        } catch (JsonProcessingException unreadable) {
            throw new UncheckedIOException(unreadable);
        }
    }

    /** One server's way to the store. It has no watch, so the servers learn of a new map at different times. */
    private final class Connection implements ClusterNode.Registry, ClusterStore {
        private final NodeSimulator machine;
        private @Nullable ClusterMembership membership;
        private long nextTurnNs;

        Connection(NodeSimulator machine) {
            this.machine = machine;
        }

        @Override
        public void start(LocalNode server, ClusterHost host) {
            membership = new ClusterMembership(server, "0");
            long firstNs = cluster.clock.nowNs() + cluster.random.nextLong(ClusterMembership.TURN_NS);
            cluster.every(firstNs, ClusterMembership.TURN_NS, this::turn);
        }

        @Override
        public void hurry() {
            cluster.clock.at(cluster.clock.nowNs() + HURRIED_TURN_NS, this::turn);
        }

        @Override
        public void close() {
            try {
                requireNonNull(membership).leave(this);
            } catch (IOException _) {
                // The lease runs out instead.
            }
            membership = null;
        }

        @Override
        public Snapshot readBefore(String key) throws IOException {
            return reach().readBefore(key);
        }

        @Override
        public @Nullable String read(String key) throws IOException {
            return reach().read(key);
        }

        @Override
        public boolean commit(List<Condition> conditions, Write... writes) throws IOException {
            boolean isMap = writes[0] instanceof Put put && put.key().startsWith(ClusterKeys.MAPS);
            if (isMap && !(isBalancing && cluster.clock.nowNs() >= FIRST_MAP_NS)) {
                return false;
            }
            boolean isCommitted = (writes[0] instanceof Put ? reachRoom() : reach()).commit(conditions, writes);
            if (losesAnswer.test(writes[0])) {
                throw new IOException("etcd's answer has not come");
            }
            return isCommitted;
        }

        @Override
        public long grant(Duration length) throws IOException {
            return reachRoom().grant(length);
        }

        @Override
        public void renew(long lease) throws IOException {
            reach().renew(lease);
        }

        private void turn() {
            if (cluster.clock.nowNs() < nextTurnNs) {
                return;
            }
            nextTurnNs = cluster.clock.nowNs() + turnLength.toNanos();
            try {
                if (membership != null && machine.isRunning() && membership.turn(this)) {
                    hurry();
                }
            } catch (IOException _) {
                // The next turn tries again.
            }
        }

        private ClusterStore reachRoom() throws IOException {
            if (isFull) {
                throw new IOException("etcd has no space");
            }
            return reach();
        }

        private ClusterStore reach() throws IOException {
            if (isStopped || machine.isCutOff || machine.lacksEtcd) {
                throw new IOException("etcd does not answer");
            }
            return store;
        }
    }
}
