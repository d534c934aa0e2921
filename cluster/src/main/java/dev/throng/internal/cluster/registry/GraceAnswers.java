package dev.throng.internal.cluster.registry;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/** The members' latest answers to this server's requests for grace, its own among them. Its {@link ServerLease} guards it. */
final class GraceAnswers {
    /** An older refusal is from a member that has since gone silent. */
    private static final long REFUSAL_NS = SECONDS.toNanos(1);

    private record Answer(long askedNs, boolean isGranted) {}

    private final Map<Integer, Answer> latest = new HashMap<>();

    void add(int member, long askedNs, boolean isGranted) {
        latest.put(member, new Answer(askedNs, isGranted));
    }

    void clear() {
        latest.clear();
    }

    /**
     * The last time for which most of the members have granted grace, or {@link Long#MIN_VALUE}. One refusal outweighs
     * them, since a member that has etcd is going to remove this server.
     */
    long grantedNs(Set<Integer> members, long nowNs) {
        latest.keySet().retainAll(members);
        if (latest.values().stream().anyMatch(answer -> !answer.isGranted() && nowNs < answer.askedNs() + REFUSAL_NS)) {
            return Long.MIN_VALUE;
        }
        return latest.values().stream()
                .filter(Answer::isGranted)
                .map(Answer::askedNs)
                .sorted(Comparator.reverseOrder())
                .skip(members.size() / 2)
                .findFirst()
                .orElse(Long.MIN_VALUE);
    }
}
