package dev.throng.internal.cluster.registry;

import static dev.throng.internal.cluster.map.TileOwners.NOBODY;
import static dev.throng.internal.cluster.registry.ClusterKeys.EPOCH;
import static dev.throng.internal.cluster.registry.ClusterKeys.JSON;
import static dev.throng.internal.cluster.registry.ClusterKeys.LEADERS;
import static dev.throng.internal.cluster.registry.ClusterKeys.LEASES;
import static dev.throng.internal.cluster.registry.ClusterKeys.MAPS;
import static dev.throng.internal.cluster.registry.ClusterKeys.MEMBERS;
import static dev.throng.internal.cluster.registry.ClusterKeys.NUMBERS;
import static dev.throng.internal.cluster.registry.ClusterKeys.RELEASES;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.throng.internal.base.SetupException;
import dev.throng.internal.cluster.map.ClusterMember;
import dev.throng.internal.cluster.map.ClusterView;
import dev.throng.internal.cluster.map.GameRelease;
import dev.throng.internal.cluster.map.TileBalancer;
import dev.throng.internal.cluster.map.TileOwners;
import dev.throng.internal.cluster.registry.ClusterStore.Delete;
import dev.throng.internal.cluster.registry.ClusterStore.HasValue;
import dev.throng.internal.cluster.registry.ClusterStore.HasVersion;
import dev.throng.internal.cluster.registry.ClusterStore.Put;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One server's dealings with the store, in turns. A turn writes this server's entry, reads the others', renews the
 * lease, removes dead members, and balances the tiles if this server leads. It belongs to the etcd thread.
 *
 * <p>A member's entry outlasts its lease. So after an outage the store decides between two writes: the member's own,
 * which takes a new lease, and another server's, which removes the entry.
 */
public final class ClusterMembership {
    /** The pause between turns. */
    public static final long TURN_NS = MILLISECONDS.toNanos(500);

    private static final Logger LOG = LoggerFactory.getLogger("throng");
    private static final long ROUND_NS = SECONDS.toNanos(1);

    private final LocalNode server;
    private final ServerLease lease;
    private final String epoch;
    private final KnownReleases releases;
    private int number = NOBODY;

    /** A store that has lost its data must not give these numbers out again, since the database fences by them. */
    private int lastNumber;

    private long leaseId;

    /** What the store has of this server, or empty if that is in doubt. */
    private String entry = "";

    /** Whether the last turn ended before it had read the keys and renewed the lease. */
    private boolean wasCutShort;

    private @Nullable TileBalancer balancer;
    private long nextRoundNs;

    /** @param epoch the value of {@link ClusterKeys#EPOCH} by which this server has set its clock */
    public ClusterMembership(LocalNode server, String epoch) {
        this.server = server;
        this.epoch = epoch;
        lease = server.lease();
        releases = new KnownReleases(server.release());
    }

    /** Returns whether the next turn should follow at once. Throws {@link SetupException} if the server must stop. */
    public boolean turn(ClusterStore store) throws IOException {
        if (number != NOBODY && lease.hasEnded()) {
            leave(store);
        }
        try {
            report(store);
        } catch (IOException failure) {
            // An etcd that is full refuses the entry, but still renews the lease.
            follow(store);
            throw failure;
        }
        return follow(store);
    }

    private boolean follow(ClusterStore store) throws IOException {
        boolean followsFailure = wasCutShort;
        wasCutShort = true;
        long askedNs = server.nowNs();
        ClusterKeys keys = ClusterKeys.read(store);
        checkEpoch(store, keys);
        Map<String, GameRelease> known = releases.read(store, keys);
        if (known == null) {
            return false;
        }
        ShardState state = keys.stateOf(lease.shard(), server.tileGrid());
        lastNumber = Math.max(lastNumber, state.lastNumber());
        if (number != NOBODY && !isOwn(keys.members().get(number))) {
            lease.end(number, "etcd no longer lists it");
            forgetNumber();
        }
        if (number != NOBODY && !tryRenew(store, keys)) {
            return true;
        }
        wasCutShort = false;
        lease.onRead(state, known);
        lease.onContact(askedNs, followsFailure, keys);
        if (number == NOBODY) {
            releases.requireCompatible(store, keys);
            keys.leasedMembers().forEach(server::requireAgreement);
        }
        if (number == NOBODY && !server.isCandidate()) {
            return false;
        }
        List<ClusterMember> silent = keys.members().values().stream()
                .filter(member -> !keys.hasLease(member.number()))
                .toList();
        // The map stays as it is, and nobody joins, until each such member has come back or has been removed.
        if (!silent.isEmpty()) {
            return removeDead(store, silent);
        }
        if (number == NOBODY) {
            join(store, keys, lastNumber + 1);
            return true;
        }
        lead(store, keys);
        return false;
    }

    /** Removes this server's entry, so that the others take its tiles at once. */
    public void leave(ClusterStore store) throws IOException {
        if (number == NOBODY) {
            return;
        }
        ClusterKeys keys = ClusterKeys.read(store);
        if (isOwn(keys.members().get(number))) {
            store.commit(
                    List.of(keys.isUnchanged(MEMBERS + number)),
                    new Delete(MEMBERS + number),
                    new Delete(RELEASES + number),
                    new Delete(LEASES + number));
            store.commit(List.of(isLeader()), new Delete(LEADERS + lease.shard()));
        }
        forgetNumber();
    }

    private void forgetNumber() {
        number = NOBODY;
        balancer = null;
    }

    /** Another server may have this number, after a join that was in doubt or a loss of the store's data. */
    private boolean isOwn(@Nullable ClusterMember member) {
        return member != null && member.link().equals(server.describe(number).link());
    }

    /** Writes the number and the entry together, so a number without an entry means a server that has left. */
    private void join(ClusterStore store, ClusterKeys keys, int next) throws IOException {
        long askedNs = server.nowNs();
        leaseId = store.grant(lease.length());
        entry = JSON.writeValueAsString(server.describe(next));
        // If the answer is lost, the next turn finds a number without a lease, and takes the entry out again.
        number = next;
        if (store.commit(
                List.of(keys.isUnchanged(NUMBERS)),
                new Put(NUMBERS, Integer.toString(next), 0),
                new Put(MEMBERS + next, entry, 0),
                new Put(RELEASES + next, server.release().toJson(), 0),
                putLease(next))) {
            lease.start(number, askedNs);
            LOG.info("joined the cluster as server {} of the shard {}", number, lease.shard());
        } else {
            forgetNumber();
        }
    }

    private void report(ClusterStore store) throws IOException {
        String latest = number == NOBODY ? entry : JSON.writeValueAsString(server.describe(number));
        if (latest.equals(entry)) {
            return;
        }
        entry = "";
        var isLeased = new HasValue(LEASES + number, Long.toString(leaseId));
        if (store.commit(List.of(isLeased), new Put(MEMBERS + number, latest, 0))) {
            entry = latest;
        }
    }

    /** Returns false if the lease has run out in the store. It then takes a new one, unless it has been removed. */
    private boolean tryRenew(ClusterStore store, ClusterKeys keys) throws IOException {
        long askedNs = server.nowNs();
        if (Long.toString(leaseId).equals(keys.valueOf(LEASES + number))) {
            store.renew(leaseId);
            lease.onRenewed(askedNs);
            return true;
        }
        leaseId = store.grant(lease.length());
        store.commit(List.of(keys.isUnchanged(MEMBERS + number), keys.isUnchanged(LEASES + number)), putLease(number));
        return false;
    }

    private Put putLease(int member) {
        return new Put(LEASES + member, Long.toString(leaseId), leaseId);
    }

    /** Returns whether it removed any. A member that had this server's own address is surely dead. */
    private boolean removeDead(ClusterStore store, List<ClusterMember> silent) throws IOException {
        boolean hasRemoved = false;
        for (ClusterMember member : silent) {
            int dead = member.number();
            if ((isOwn(member) || lease.tryDeclareDead(dead))
                    && store.commit(
                            List.of(new HasVersion(LEASES + dead, 0)),
                            new Delete(MEMBERS + dead),
                            new Delete(RELEASES + dead))) {
                LOG.warn("server {} has no lease, and has been removed from the cluster", dead);
                hasRemoved = true;
            }
        }
        return hasRemoved;
    }

    private void lead(ClusterStore store, ClusterKeys keys) throws IOException {
        ClusterView view = lease.view();
        if (!view.holdsLeaseAt(server.nowNs()) || !tryLead(store, keys)) {
            balancer = null;
            return;
        }
        balancer = balancer == null ? new TileBalancer(server.tileGrid()) : balancer;
        if (server.nowNs() >= nextRoundNs || IntStream.of(view.map().owners()).anyMatch(view::hasLeft)) {
            nextRoundNs = server.nowNs() + ROUND_NS;
            TileOwners next = balancer.next(view, lease.shard());
            if (next.revision() != view.map().revision()) {
                String key = MAPS + lease.shard();
                store.commit(
                        List.of(isLeader(), keys.isUnchanged(key)), new Put(key, JSON.writeValueAsString(next), 0));
            }
        }
    }

    private boolean tryLead(ClusterStore store, ClusterKeys keys) throws IOException {
        HasValue isLeader = isLeader();
        String leader = keys.valueOf(isLeader.key());
        return leader == null
                ? store.commit(
                        List.of(new HasVersion(isLeader.key(), 0)), new Put(isLeader.key(), isLeader.value(), leaseId))
                : leader.equals(isLeader.value());
    }

    private HasValue isLeader() {
        return new HasValue(LEADERS + lease.shard(), Integer.toString(number));
    }

    /** Restores the epoch to an etcd that has lost its data, unless a new server has set another epoch first. */
    private void checkEpoch(ClusterStore store, ClusterKeys keys) throws IOException {
        String stored = keys.valueOf(EPOCH);
        if (stored == null) {
            store.commit(List.of(new HasVersion(EPOCH, 0)), new Put(EPOCH, epoch, 0));
        } else if (!stored.equals(epoch)) {
            throw new SetupException("the cluster's clock has been set anew in etcd, so this server must be restarted");
        }
    }
}
