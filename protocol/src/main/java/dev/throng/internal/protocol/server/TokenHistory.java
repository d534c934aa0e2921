package dev.throng.internal.protocol.server;

import dev.throng.internal.protocol.wire.ProtocolFault;
import dev.throng.internal.protocol.wire.SealedToken;
import java.nio.ByteBuffer;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/**
 * Makes sure that a token admits one connection, ever, since a second would repeat nonces under the same keys. It is
 * used under the {@link LoginRegistry}'s lock.
 *
 * <p>A token admits only through its {@link Entry}, which is used once. So it is enough that no token gets a second
 * entry. The expiry is sealed into the token, and the argument rests on that alone, whatever any clock does:
 *
 * <ol>
 *   <li>While this process has the token's entry, it finds that one.
 *   <li>It drops an entry only by adding the expiry to {@code forgotten}, which never shrinks and refuses that expiry.
 *   <li>It makes an entry only once the {@link TokenJournal} has the expiry durably. A later process at the address
 *       reads the journal into {@code earlier}, which refuses that expiry.
 * </ol>
 *
 * <p>Both sets hold ranges, and not a floor. So a clock that ran ahead and is corrected blocks only the seconds in
 * which tokens did expire. The latest expired entries are kept, so that a short episode blocks none.
 *
 * <p>The previous process may have left no journal here, if it ran on another machine or the file was deleted. Then
 * only the clock can help. No process admits a token that expires more than the lifetime plus the skew ahead, so a
 * token that expires within that time of this process's start is refused too. That holds if the previous process's
 * lifetime and skew were no longer, and its clock was not ahead of ours as it stands now. See {@link #startFloor}.
 */
final class TokenHistory {
    static final int TOKENS_MAX = 1 << 18;

    /** How many tokens are kept past their expiry, in case the clock is set back. They never displace a live one. */
    static final int EXPIRED_TOKENS_MAX = 1 << 12;

    /** Enough for UDP, TCP and some changes of address, and few enough that a copied request costs little. */
    private static final int HANDSHAKES_PER_TOKEN_MAX = 16;

    /** A cluster mints a token each time that a player nears another server, which takes several ticks. */
    private static final int ACCOUNT_TOKENS_PER_SECOND = 32;

    private static final int ACCOUNT_TOKENS_MIN = 1 << 10;
    private static final int ACCOUNT_TOKENS_MAX = TOKENS_MAX / 16;

    /** A wait that exceeds the usual wait after a start by at most this much is still put down to the start. */
    private static final int RESTART_SLACK_SECONDS = 3;

    private static final Comparator<Entry> BY_EXPIRY = Comparator.comparingLong(entry -> entry.expiry);

    /** The most live tokens in all, the most live tokens of one client id, and the most expired tokens. */
    record Limits(int tokensMax, int accountTokensMax, int expiredTokensMax) {
        static Limits of(LoginPolicy policy) {
            long wanted = (long) ACCOUNT_TOKENS_PER_SECOND * policy.tokenLifetimeSeconds();
            return new Limits(
                    TOKENS_MAX, Math.clamp(wanted, ACCOUNT_TOKENS_MIN, ACCOUNT_TOKENS_MAX), EXPIRED_TOKENS_MAX);
        }
    }

    /** The entry of a token that may be challenged, or a fault. With neither, the journal is writing: ask again. */
    record Verdict(@Nullable Entry entry, @Nullable ProtocolFault fault) {}

    static final class Entry {
        private final ByteBuffer tag;
        private final long expiry;
        private final long clientId;
        private int handshakeCount;
        private boolean hasExpired;
        boolean used;

        /** A token that was first seen later has a higher number. */
        final long number;

        private Entry(long number, ByteBuffer tag, long expiry, long clientId) {
            this.number = number;
            this.tag = tag;
            this.expiry = expiry;
            this.clientId = clientId;
        }

        boolean tryAddHandshake() {
            boolean fits = handshakeCount < HANDSHAKES_PER_TOKEN_MAX;
            handshakeCount += fits ? 1 : 0;
            return fits;
        }
    }

    private final LoginPolicy policy;
    private final Limits limits;
    private long entryCount;
    private final long horizonSeconds;
    private final Map<ByteBuffer, Entry> byTag = new HashMap<>();
    private final PriorityQueue<Entry> live = new PriorityQueue<>(BY_EXPIRY);
    private final PriorityQueue<Entry> expired = new PriorityQueue<>(BY_EXPIRY);
    private final Map<Long, Integer> liveCountByClientId = new HashMap<>();
    private final TokenExpiryRanges forgotten = new TokenExpiryRanges();
    private TokenExpiryRanges earlier = new TokenExpiryRanges();
    private @Nullable WallClockReading opened;

    TokenHistory(LoginPolicy policy, Limits limits) {
        this.policy = policy;
        this.limits = limits;
        horizonSeconds = (long) policy.tokenLifetimeSeconds() + policy.clockSkewSeconds();
    }

    /** Until this call, every token is refused. */
    void open(TokenExpiryRanges recordedEarlier, WallClockReading now) {
        earlier = recordedEarlier;
        opened = now;
    }

    /** Why no token with this expiry may pass now, or null. */
    @Nullable
    ProtocolFault findFault(long expiry, WallClockReading now) {
        if (Long.compareUnsigned(expiry, now.unixSeconds() + horizonSeconds) > 0) {
            return ProtocolFault.TOKEN_TOO_LONG_LIVED;
        }
        if (expiry <= now.unixSeconds()) {
            return ProtocolFault.TOKEN_EXPIRED;
        }
        if (expiry <= startFloor(now) || earlier.contains(expiry, expiry)) {
            return ProtocolFault.TOKEN_PREDATES_START;
        }
        return forgotten.contains(expiry, expiry) ? ProtocolFault.TOKEN_CLOCK_SET_BACK : null;
    }

    /** Finds or makes a token's entry. {@link #findFault} must just have passed the token's expiry. */
    Verdict remember(SealedToken token, long clientId, long now) {
        Entry known = byTag.get(token.tag());
        if (known != null) {
            return known.hasExpired ? new Verdict(null, ProtocolFault.TOKEN_EXPIRED) : new Verdict(known, null);
        }
        // Expire two entries for each one added, so that no request pays for a long silence. But expire more before
        // refusing on the quota, which needs an exact count.
        for (int i = 0; (i < 2 || isOverQuota(clientId)) && !live.isEmpty() && live.element().expiry <= now; i++) {
            expire(live.remove());
        }
        if (isOverQuota(clientId)) {
            return new Verdict(null, ProtocolFault.TOKEN_ACCOUNT_QUOTA);
        }
        if (live.size() >= limits.tokensMax()) {
            return new Verdict(null, ProtocolFault.TOKEN_HISTORY_FULL);
        }
        if (!policy.journal().tryRecord(token.expiry())) {
            return new Verdict(null, null);
        }
        var entry = new Entry(++entryCount, token.tag(), token.expiry(), clientId);
        byTag.put(entry.tag, entry);
        live.add(entry);
        liveCountByClientId.merge(clientId, 1, Integer::sum);
        return new Verdict(entry, null);
    }

    /** Whether fresh tokens may be refused, but for no longer than is usual after a start. */
    boolean isStarting(WallClockReading now) {
        long waitSeconds = waitSeconds(now);
        return opened == null
                || (waitSeconds > 0
                        && waitSeconds <= 2L * policy.clockSkewSeconds() + RESTART_SLACK_SECONDS
                        && now.steadySeconds() - opened.steadySeconds() <= 2 * horizonSeconds);
    }

    /** For how long fresh tokens from a clock within the skew of ours may be refused. Zero if none is. */
    long waitSeconds(WallClockReading now) {
        long first = now.unixSeconds() + policy.tokenLifetimeSeconds() - policy.clockSkewSeconds();
        long firstLive = Math.max(first, now.unixSeconds() + 1);
        long last = now.unixSeconds() + horizonSeconds;
        long lastBlocked = Math.max(earlier.lastOfOverlap(firstLive, last), forgotten.lastOfOverlap(firstLive, last));
        return Math.max(0, Math.max(startFloor(now), lastBlocked) - first + 1);
    }

    /**
     * The latest expiry that a process with no journal can have admitted, dating our start by the clock as it stands
     * now. A step back by no more than the horizon is not believed, since waiting it out costs little.
     */
    private long startFloor(WallClockReading now) {
        if (opened == null) {
            return Long.MAX_VALUE / 2;
        }
        long step = now.steppedSeconds() - opened.steppedSeconds();
        boolean isBelieved = step > 0 || step < -horizonSeconds;
        // The extra second is for the rounding of the step.
        return opened.unixSeconds() + (isBelieved ? step + 1 : 0) + horizonSeconds;
    }

    private boolean isOverQuota(long clientId) {
        return liveCountByClientId.getOrDefault(clientId, 0) >= limits.accountTokensMax();
    }

    private void expire(Entry entry) {
        entry.hasExpired = true;
        liveCountByClientId.computeIfPresent(entry.clientId, (_, count) -> count == 1 ? null : count - 1);
        expired.add(entry);
        if (expired.size() > limits.expiredTokensMax()) {
            Entry oldest = expired.remove();
            forgotten.add(oldest.expiry, oldest.expiry);
            byTag.remove(oldest.tag);
        }
    }
}
