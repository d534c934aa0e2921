package dev.throng.internal.cluster;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.throng.internal.cluster.handoff.ClusterContext;
import dev.throng.internal.cluster.map.ClusterView;
import dev.throng.internal.cluster.mesh.ServerMesh;
import dev.throng.internal.protocol.channel.ProtocolTime;
import dev.throng.internal.server.shared.transfer.WorldAddress;
import dev.throng.internal.server.spi.Cluster;
import dev.throng.internal.server.spi.ClusterHost;
import dev.throng.internal.server.spi.ClusteredScene;
import java.time.Duration;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Decides when a draining server's instances must end, and when the server may stop. The balancer and the worlds do the
 * moving. The shared world's tick thread calls {@link #onTick}, and any thread the rest.
 *
 * <p>Progress is a new low in what is left to hand over. So a game that keeps spawning cannot keep a drain going.
 */
final class ServerDrain {
    private static final Logger LOG = LoggerFactory.getLogger("throng");

    /** The last handoffs need a few ticks to be acked, and their clients to be disconnected. */
    private static final long SETTLING_NS = MILLISECONDS.toNanos(500);

    private final ClusterContext context;
    private final String shard;
    private final Runnable announce;
    private volatile long timeoutNs = Cluster.DEFAULT_DRAIN_TIMEOUT.toNanos();

    /** Since when the server has been draining, with another server open to take its load. */
    private volatile long sinceNs = ProtocolTime.NEVER;

    private volatile boolean isOver;
    private @Nullable ClusteredScene sharedScene;
    private long fewestLeft;
    private long progressNs;
    private long busyNs;

    /** @param announce has the other servers learn soon that this one drains */
    ServerDrain(ClusterContext context, String shard, Runnable announce) {
        this.context = context;
        this.shard = shard;
        this.announce = announce;
    }

    /** Call it before the first tick. */
    void setSharedScene(ClusteredScene scene) {
        sharedScene = scene;
    }

    void setTimeout(Duration timeout) {
        timeoutNs = timeout.toNanos();
    }

    /** As {@link Cluster#drainEndNs}. */
    long endNs() {
        long startNs = sinceNs;
        return startNs == ProtocolTime.NEVER ? ProtocolTime.NEVER : startNs + timeoutNs;
    }

    private boolean awaitsInstances(ClusterHost host) {
        return timeoutNs > 0 && context.nowNs() < endNs() && host.hasInstanceInUse();
    }

    /** As {@link Cluster#isDrained}. */
    boolean isDone(ClusterHost host) {
        return !hasSuccessor() || (isOver && !awaitsInstances(host));
    }

    void onTick(ClusterHost host) {
        if (!host.isDraining() || !hasSuccessor()) {
            sinceNs = ProtocolTime.NEVER;
            isOver = false;
            return;
        }
        long nowNs = context.nowNs();
        boolean begins = sinceNs == ProtocolTime.NEVER;
        if (begins) {
            begin(host, nowNs);
        }
        long left = tileCount() + playerCount(host) + entityCount();
        if (begins || left < fewestLeft || awaitsInstances(host)) {
            fewestLeft = left;
            progressNs = nowNs;
        }
        if (left > 0 || host.hasInstanceInUse()) {
            busyNs = nowNs;
        }
        boolean isVacant = nowNs - busyNs >= SETTLING_NS && (isOver || isAllAcked());
        progressNs = isVacant ? nowNs : progressNs;
        boolean isStuck = nowNs - progressNs >= Cluster.DRAIN_PATIENCE.toNanos();
        if (isStuck && !isOver && left > 0) {
            LOG.warn(
                    "the drain has made no progress for {} s, with {} tiles, {} players and {} entities left",
                    Cluster.DRAIN_PATIENCE.toSeconds(),
                    tileCount(),
                    playerCount(host),
                    entityCount());
        }
        isOver = isVacant || isStuck;
    }

    private void begin(ClusterHost host, long nowNs) {
        sinceNs = nowNs;
        busyNs = nowNs;
        announce.run();
        if (awaitsInstances(host)) {
            LOG.info("the drain gives the instances up to {} s to finish", NANOSECONDS.toSeconds(timeoutNs));
        }
    }

    private boolean hasSuccessor() {
        ClusterView view = context.view();
        return view.holdsLeaseAt(context.nowNs())
                && view.openMembersOf(shard).stream()
                        .anyMatch(
                                member -> member.number() != view.self() && view.canMove(view.self(), member.number()));
    }

    private long tileCount() {
        ClusterView view = context.view();
        return IntStream.of(view.map().owners())
                .filter(owner -> owner == view.self())
                .count();
    }

    /** Leaves out the players of a zone that no other server has. */
    private long playerCount(ClusterHost host) {
        long count = 0;
        for (Map.Entry<WorldAddress, Integer> world : host.playerCounts().entrySet()) {
            if (world.getKey().isInstance() || context.serverOf(world.getKey()) != Cluster.NOWHERE) {
                count += world.getValue();
            }
        }
        return count;
    }

    private int entityCount() {
        return requireNonNull(sharedScene).ownEntityCount();
    }

    /** No copy of a handoff is kept, so what is still in a pipe would be lost with it. */
    private boolean isAllAcked() {
        return context.view().membersOf(shard).stream().allMatch(member -> {
            ServerMesh.Pipe pipe = context.pipeTo(member.number());
            return pipe == null || pipe.queuedBytes() == 0;
        });
    }
}
