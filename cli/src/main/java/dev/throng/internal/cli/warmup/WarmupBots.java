package dev.throng.internal.cli.warmup;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.throng.internal.client.ClientSession;
import dev.throng.internal.client.MirrorScratch;
import dev.throng.internal.io.DriverSettings;
import dev.throng.internal.io.SocketDriver;
import dev.throng.internal.io.SocketDriverGroup;
import dev.throng.internal.protocol.connection.ConnectionContext;
import dev.throng.internal.protocol.wire.ConnectToken;
import dev.throng.internal.server.ServerConfig;
import dev.throng.token.TokenMinter;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.locks.LockSupport;
import java.util.random.RandomGenerator;

/**
 * Bots that keep logging in to the warm-up's server, playing and leaving. They use the server's own driver and cipher,
 * so the JIT sees no second kind of either. The warm-up's thread owns them.
 */
final class WarmupBots implements AutoCloseable {
    static final int COUNT = 32;

    /** Short, since the login code needs some hundreds of runs before it is compiled. */
    static final int STAY_TICKS = 30;

    /** Those who have left keep their sockets for a moment. */
    private static final int SOCKETS_MAX = 8 * COUNT;

    private static final int LOGINS_PER_TCP_LOGIN = 8;
    private static final int LOGINS_PER_TICK_MAX = 4;
    private static final long POLL_PERIOD_NS = MILLISECONDS.toNanos(2);

    private final long epochNs = System.nanoTime();
    private final RandomGenerator random = new SplittableRandom(1);
    private final List<WarmupBot> bots = new ArrayList<>();
    private final TokenMinter minter;
    private final boolean hasScene;
    private final long tickNs;
    private final ClientSession.Context context;
    private final SocketDriverGroup drivers;
    private final SocketDriver driver;
    private long nextTickNs;
    private int loginCount;
    private long playedTicks;

    WarmupBots(ServerConfig server, TokenMinter minter, boolean hasScene) {
        this.minter = minter;
        this.hasScene = hasScene;
        tickNs = SECONDS.toNanos(1) / server.tickRate();
        var connections = ConnectionContext.forClients(
                requireNonNull(server.security()).cipher().create(), _ -> {});
        context = new ClientSession.Context(connections, new MirrorScratch(true), this::nowNs, () -> {});
        drivers = server.driver()
                .open(1, DriverSettings.withSystemBuffers(SOCKETS_MAX).withSegmentation(server.allowsSegmentation()));
        driver = drivers.drivers().getFirst();
    }

    int loginCount() {
        return loginCount;
    }

    /** How many ticks the bots have played, all together. */
    long playedTicks() {
        return playedTicks;
    }

    /** Has the bots play if a tick is due, and passes their packets. A tick that is missed is skipped. */
    void play() {
        if (nowNs() >= nextTickNs) {
            nextTickNs = (nowNs() / tickNs + 1) * tickNs;
            replaceBots();
            for (WarmupBot bot : bots) {
                playedTicks += bot.tryPlay(hasScene, random) ? 1 : 0;
            }
        }
        poll();
    }

    void leave() {
        bots.forEach(WarmupBot::leave);
    }

    /** Passes packets, and then sleeps for a moment, since the compiler needs the processors more. */
    void poll() {
        context.connectionContext().scheduler().poll(nowNs());
        driver.poll(0);
        LockSupport.parkNanos(POLL_PERIOD_NS);
    }

    @Override
    public void close() {
        drivers.close();
    }

    private void replaceBots() {
        bots.stream().filter(bot -> bot.playedTicks() >= STAY_TICKS).findFirst().ifPresent(WarmupBot::leave);
        bots.removeIf(WarmupBot::hasEnded);
        for (int i = 0; i < LOGINS_PER_TICK_MAX && bots.size() < COUNT; i++) {
            ConnectToken token = requireNonNull(ConnectToken.read(minter.mint(++loginCount, new byte[0])));
            bots.add(new WarmupBot(context, driver, token, loginCount % LOGINS_PER_TCP_LOGIN == 0));
        }
    }

    private long nowNs() {
        return System.nanoTime() - epochNs;
    }
}
