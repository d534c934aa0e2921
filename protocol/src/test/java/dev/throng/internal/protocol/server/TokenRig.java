package dev.throng.internal.protocol.server;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.throng.internal.protocol.server.TokenHistory.Verdict;
import dev.throng.internal.protocol.sim.Simulation;
import dev.throng.internal.protocol.wire.ChannelTable;
import dev.throng.internal.protocol.wire.PacketKeys;
import dev.throng.internal.protocol.wire.PrivateToken;
import dev.throng.internal.protocol.wire.SealedToken;
import dev.throng.internal.protocol.wire.TokenConnectionData;
import dev.throng.net.Channel;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;

/** A restartable login registry, a backend, a simulated clock for each, and a journal whose writes take time. */
final class TokenRig implements TokenJournal {
    record Token(SealedToken sealed, PrivateToken contents) {}

    private static final long EPOCH_SECONDS = 1_800_000_000;
    private static final TokenConnectionData TERMS =
            new TokenConnectionData(15, List.of(Simulation.ADDRESS), new PacketKeys(0, new byte[32], new byte[32]));

    final List<String> log = new ArrayList<>();
    long serverOffsetSeconds;
    long backendOffsetSeconds;
    int lifetimeSeconds = 30;
    int skewSeconds = 1;

    /** Null for the product's own. */
    TokenHistory.Limits limits;

    TokenExpiryRanges disk = new TokenExpiryRanges();
    LoginRegistry loginRegistry;

    private TokenExpiryRanges unwritten = new TokenExpiryRanges();
    private long elapsedSeconds;
    private long mintedCount;

    /** Kills any process before it, whose unfinished writes are lost. */
    void start() {
        unwritten = new TokenExpiryRanges();
        var steps =
                new WallClockStepMeter(() -> SECONDS.toMillis(serverSeconds()), () -> SECONDS.toNanos(elapsedSeconds));
        var policy = new LoginPolicy(
                List::of,
                0,
                lifetimeSeconds,
                skewSeconds,
                this::serverSeconds,
                steps::steppedSeconds,
                this,
                100,
                new GameConnectionTerms(1, 1, 1, new ChannelTable(Channel.DEFAULTS), 1 << 20));
        loginRegistry = limits == null ? new LoginRegistry(policy) : new LoginRegistry(policy, limits);
        loginRegistry.open(TERMS.addresses());
    }

    void startUntilReady() {
        start();
        run(2 * skewSeconds + 1);
    }

    void run(long seconds) {
        for (long i = 0; i < seconds; i++) {
            elapsedSeconds++;
            Stream.ofNullable(loginRegistry.clockWarning()).forEach(log::add);
        }
    }

    void setBothClocks(long offsetSeconds) {
        serverOffsetSeconds = offsetSeconds;
        backendOffsetSeconds = offsetSeconds;
    }

    Token mint(long clientId) {
        long expiry = EPOCH_SECONDS + elapsedSeconds + backendOffsetSeconds + lifetimeSeconds;
        byte[] sealed = ByteBuffer.allocate(1024).putLong(1016, ++mintedCount).array();
        return new Token(
                new SealedToken(0, expiry, new byte[24], sealed), new PrivateToken(clientId, TERMS, new byte[0]));
    }

    /** For an account of its own. */
    Token mint() {
        return mint(-1 - mintedCount);
    }

    /** One request. */
    Verdict offer(Token token) {
        return loginRegistry.judge(token.sealed(), token.contents(), false);
    }

    /** A request that is repeated once the journal has been written. */
    Verdict login(Token token) {
        Verdict first = offer(token);
        finishWrites();
        return first.entry() == null && first.fault() == null ? offer(token) : first;
    }

    void finishWrites() {
        disk.addAll(unwritten);
        unwritten = new TokenExpiryRanges();
    }

    boolean admitsFreshToken() {
        return login(mint()).entry() != null;
    }

    @Override
    public TokenExpiryRanges open(Collection<InetSocketAddress> addresses) {
        var copy = new TokenExpiryRanges();
        copy.addAll(disk);
        return copy;
    }

    @Override
    public boolean tryRecord(long expiry) {
        unwritten.add(expiry, expiry);
        return disk.contains(expiry, expiry);
    }

    @Override
    public String trouble() {
        return null;
    }

    private long serverSeconds() {
        return EPOCH_SECONDS + elapsedSeconds + serverOffsetSeconds;
    }
}
