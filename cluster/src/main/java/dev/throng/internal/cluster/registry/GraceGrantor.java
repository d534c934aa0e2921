package dev.throng.internal.cluster.registry;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/**
 * Decides when this server grants another member grace, which is a promise not to remove it for the length of a lease,
 * and when it may remove one. Its {@link ServerLease} guards it.
 */
final class GraceGrantor {
    /** Etcd counts as away once it has not answered for this part of a lease. */
    private static final int SILENCES_PER_LEASE = 3;

    /** After an outage the others get this many leases to find etcd again. */
    private static final int RECOVERY_LEASES = 2;

    private final long leaseNs;
    private final Map<Integer, Long> promiseEndsNs = new HashMap<>();

    /** The members that have had a lease since the present spell of contact began. */
    private final Set<Integer> seenWithLease = new HashSet<>();

    private final Set<Integer> declaredDead = new HashSet<>();
    private long contactStartNs;
    private long contactEndNs = Long.MIN_VALUE;
    private long recoveryEndNs = Long.MIN_VALUE;

    GraceGrantor(long leaseNs) {
        this.leaseNs = leaseNs;
    }

    boolean lacksEtcd(long nowNs) {
        return nowNs >= contactEndNs;
    }

    /** A silence was an outage if a turn failed in it, or if it was long. A slow etcd would otherwise never seem back. */
    void onContact(long askedNs, long nowNs, boolean followsFailure, ClusterKeys keys) {
        if (lacksEtcd(followsFailure ? nowNs : nowNs - leaseNs)) {
            recoveryEndNs = contactEndNs == Long.MIN_VALUE ? Long.MIN_VALUE : nowNs + RECOVERY_LEASES * leaseNs;
            contactStartNs = nowNs;
            seenWithLease.clear();
        }
        contactEndNs = askedNs + leaseNs / SILENCES_PER_LEASE;
        Set<Integer> members = keys.members().keySet();
        members.stream().filter(keys::hasLease).forEach(seenWithLease::add);
        seenWithLease.retainAll(members);
        promiseEndsNs.keySet().retainAll(members);
        declaredDead.removeIf(member -> !members.contains(member) || keys.hasLease(member));
    }

    boolean tryGrant(int member, long nowNs) {
        boolean isGranted = (lacksEtcd(nowNs) || nowNs < recoveryEndNs) && !declaredDead.contains(member);
        if (isGranted) {
            promiseEndsNs.put(member, nowNs + leaseNs);
        }
        return isGranted;
    }

    /** A member whose lease ended during an outage may have grace from the others, so it gets time to come back. */
    boolean tryDeclareDead(int member, long nowNs) {
        boolean isDead = nowNs >= promiseEndsNs.getOrDefault(member, Long.MIN_VALUE)
                && (seenWithLease.contains(member) || nowNs >= contactStartNs + (RECOVERY_LEASES + 1) * leaseNs);
        if (isDead) {
            declaredDead.add(member);
        }
        return isDead;
    }
}
