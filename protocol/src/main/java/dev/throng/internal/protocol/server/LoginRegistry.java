package dev.throng.internal.protocol.server;

import dev.throng.internal.protocol.server.TokenHistory.Verdict;
import dev.throng.internal.protocol.wire.PrivateToken;
import dev.throng.internal.protocol.wire.ProtocolFault;
import dev.throng.internal.protocol.wire.SealedToken;
import java.net.InetSocketAddress;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Tracks, for the whole process, which tokens have been used, which client ids are logged in, and how many may be.
 * Every I/O thread calls it, but only to log in or out, so its lock is not on a packet's path. {@link TokenHistory} has
 * the argument that no token is admitted twice.
 */
public final class LoginRegistry {
    private static final int WARNING_PERIOD_SECONDS = 60;

    public final LoginPolicy policy;
    private final TokenHistory history;
    private final ClockSkewDiagnosis diagnosis;
    private final Map<Long, Account> accounts = new HashMap<>();
    private Set<InetSocketAddress> addresses = Set.of();

    /** The steady time before which the log is not told again that logins are refused. */
    private long nextWarningSeconds = Long.MIN_VALUE;

    /** The connections of one client id. The newest waits until the game has released the one before. */
    private static final class Account {
        @Nullable
        ServerConnection newest;

        @Nullable
        ServerConnection inGame;

        long newestTokenNumber;
    }

    public LoginRegistry(LoginPolicy policy) {
        this(policy, TokenHistory.Limits.of(policy));
    }

    LoginRegistry(LoginPolicy policy, TokenHistory.Limits limits) {
        this.policy = policy;
        history = new TokenHistory(policy, limits);
        diagnosis = new ClockSkewDiagnosis(policy);
    }

    /** Starts to admit tokens for these addresses. Call it after binding the port, so any earlier process is gone. */
    public synchronized void open(Collection<InetSocketAddress> ours) {
        addresses = Set.copyOf(ours);
        TokenExpiryRanges recordedEarlier = policy.journal().open(ours);
        WallClockReading now = WallClockReading.take(policy);
        history.open(recordedEarlier, now);
        diagnosis.onOpened(now);
    }

    /** Whether a token that is minted now passes, even if the backend's clock lags by the whole allowed skew. */
    public boolean isReady() {
        return unreadiness() == null;
    }

    /** Why fresh tokens are refused, or null. */
    public synchronized @Nullable String unreadiness() {
        WallClockReading now = readClock();
        String trouble = findTrouble(now);
        return trouble == null && history.isStarting(now)
                ? "starting: a fresh token cannot yet be told from one that an earlier process admitted"
                : trouble;
    }

    /**
     * What the log should say of a clock that is or was wrong, or null. Ask about once a second. Each step is reported
     * once, and a lasting trouble once a minute.
     */
    public synchronized @Nullable String clockWarning() {
        WallClockReading now = readClock();
        String step = diagnosis.pollStep();
        String trouble = findTrouble(now);
        if (trouble != null && (step != null || now.steadySeconds() >= nextWarningSeconds)) {
            nextWarningSeconds = now.steadySeconds() + WARNING_PERIOD_SECONDS;
            return step == null ? trouble : step + ": " + trouble;
        }
        return step != null || trouble != null ? step : diagnosis.pollRefusals(now);
    }

    public synchronized int clientCount() {
        return accounts.size();
    }

    synchronized Verdict judge(SealedToken sealed, PrivateToken token, boolean startsHandshake) {
        WallClockReading now = readClock();
        ProtocolFault fault = history.findFault(sealed.expiry(), now);
        if (fault == ProtocolFault.TOKEN_EXPIRED || fault == ProtocolFault.TOKEN_TOO_LONG_LIVED) {
            diagnosis.onOutOfTime(sealed.expiry(), now);
        } else if (fault == null && !addresses.containsAll(token.terms().addresses())) {
            fault = ProtocolFault.TOKEN_WRONG_ADDRESS;
        }
        if (fault != null) {
            return new Verdict(null, fault);
        }
        Verdict verdict = history.remember(sealed, token.clientId(), now.unixSeconds());
        TokenHistory.Entry entry = verdict.entry();
        if (entry == null) {
            return verdict;
        }
        if (!entry.used) {
            diagnosis.onPassed(sealed.expiry(), now);
        }
        fault = findFault(entry, token.clientId());
        if (fault == null && startsHandshake && !entry.tryAddHandshake()) {
            fault = ProtocolFault.HANDSHAKES_FULL;
        }
        return fault == null ? verdict : new Verdict(null, fault);
    }

    /** Uses up a token for a connection, which displaces any other of its client id. Returns a fault, or null. */
    synchronized @Nullable ProtocolFault tryAdmit(TokenHistory.Entry entry, ServerConnection connection) {
        long clientId = connection.login().clientId();
        ProtocolFault fault = findFault(entry, clientId);
        if (fault == null) {
            entry.used = true;
            Account account = accounts.computeIfAbsent(clientId, _ -> new Account());
            if (account.newest != null) {
                account.newest.endpoint.displace(account.newest);
            }
            account.newest = connection;
            account.newestTokenNumber = entry.number;
        }
        return fault;
    }

    /** Whether it is this connection's turn to be in the game. If so, the connection is in until it is released. */
    synchronized boolean tryEnter(ServerConnection connection) {
        Account account = accounts.get(connection.login().clientId());
        if (account == null || account.inGame != null || !connection.equals(account.newest)) {
            return false;
        }
        account.inGame = connection;
        return true;
    }

    synchronized void release(ServerConnection connection) {
        accounts.computeIfPresent(connection.login().clientId(), (_, account) -> {
            account.newest = connection.equals(account.newest) ? null : account.newest;
            account.inGame = connection.equals(account.inGame) ? null : account.inGame;
            return account.newest == null && account.inGame == null ? null : account;
        });
    }

    private WallClockReading readClock() {
        WallClockReading now = WallClockReading.take(policy);
        diagnosis.onReading(now);
        return now;
    }

    /** Why fresh tokens are refused, apart from the usual wait after a start, or null. */
    private @Nullable String findTrouble(WallClockReading now) {
        String trouble = policy.journal().trouble();
        trouble = trouble != null ? trouble : diagnosis.unreadiness(now);
        long waitSeconds = history.waitSeconds(now);
        if (trouble != null || waitSeconds == 0 || history.isStarting(now)) {
            return trouble;
        }
        return "the clock was ahead, or --token-lifetime or --clock-skew longer, by about " + waitSeconds
                + " s or more; logins are refused for that long, since a fresh token cannot be told from a used one";
    }

    /** A login uses up its client's earlier tokens too, or the late hello of an abandoned attempt would displace it. */
    private @Nullable ProtocolFault findFault(TokenHistory.Entry entry, long clientId) {
        Account account = accounts.get(clientId);
        if (entry.used || (account != null && entry.number < account.newestTokenNumber)) {
            return ProtocolFault.TOKEN_USED;
        }
        boolean isFull = accounts.size() >= policy.clientsMax() && account == null;
        return isFull ? ProtocolFault.SERVER_FULL : null;
    }
}
