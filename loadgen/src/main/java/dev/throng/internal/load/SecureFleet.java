package dev.throng.internal.load;

import dev.throng.internal.client.Desk;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.throng.client.Bot;
import dev.throng.client.BotProvider;
import dev.throng.internal.io.Driver;
import dev.throng.internal.io.SetupException;
import dev.throng.internal.os.Nap;
import dev.throng.internal.protocol.channel.Time;
import dev.throng.internal.protocol.cipher.CipherKind;
import dev.throng.internal.protocol.client.ClientConnection;
import dev.throng.internal.protocol.client.DialPlan;
import dev.throng.internal.protocol.connection.Workspace;
import dev.throng.internal.protocol.wire.ConnectToken;
import java.io.IOException;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.ThreadLocalRandom;

/** Clients that log in, each with a token and a client id of its own, and run the same protocol code as a game's. */
final class SecureFleet implements Fleet {
    private static final int BATCHES_PER_TURN_MAX = 32;
    private static final long CLOSING_MAX_NS = SECONDS.toNanos(3);
    private static final long CLOSING_POLL_NS = MILLISECONDS.toNanos(5);

    private final LoadPlan plan;
    private final Scenario.Secure scenario;
    private final Driver driver;
    private final Ledger ledger;
    private final Payloads payloads;
    private final DialPlan dialPlan;
    private final Workspace workspace;
    private final Desk desk = new Desk(true);
 private final Nap nap = new Nap(true);
    private final long epochNs = System.nanoTime();

    /** At random, so that two generators do not replace each other's clients. */
    private final long firstClientId = ThreadLocalRandom.current().nextLong() >>> 2;

    SecureFleet(LoadPlan plan, Scenario.Secure scenario, Driver driver, Ledger ledger, Payloads payloads) {
        this.plan = plan;
        this.scenario = scenario;
        this.driver = driver;
        this.ledger = ledger;
        this.payloads = payloads;
        dialPlan = new DialPlan(
                List.of(plan.target()),
                plan.transport() == Transport.UDP,
                plan.transport() == Transport.TCP,
                scenario instanceof Scenario.Bots bots ? bots.bots().clientVersion() : 1);
        workspace = Workspace.forClients(CipherKind.best().create(), _ -> {});
    }

    @Override
    public EchoClient open(int index) throws IOException {
        ConnectToken token =
                requireNonNull(ConnectToken.read(scenario.minter().mint(firstClientId + index, new byte[0])));
        SecureClient client = switch (scenario) {
            case Scenario.Ping ping -> new PingClient(index, plan.clients(), ledger, payloads, ping.channel(), epochNs);
            case Scenario.Bots bots ->
                new BotClient(index, plan, ledger, payloads, createBot(bots.bots(), index), desk, epochNs);
        };
        DriverCarrier carrier = DriverCarrier.open(plan, driver, ledger, epochNs);
        var connection = new ClientConnection(
                workspace, token, dialPlan, (_, _) -> carrier, client, System.nanoTime() - epochNs);
        carrier.attach(connection);
        client.attach(connection);
        return client;
    }

    /** Snapshots and keep-alives come whether or not we send, and reading them must not crowd the sending out. */
    @Override
    public int batchesPerTurnMax() {
        return BATCHES_PER_TURN_MAX;
    }

    /** All that was woken goes before the next messages do, or it would queue here and not show as the generator's lag. */
    @Override
    public void flush() {
        int leftCount = plan.clients();
        do {
            int count = workspace.scheduler().poll(System.nanoTime() - epochNs);
            nap.onEvents(count);
            leftCount -= count;
        } while (leftCount > 0 && workspace.scheduler().nextDueNs() == Time.LONG_AGO);
    }

    @Override
    public void poll(long timeoutNs) {
        flush();
        long nowNs = System.nanoTime() - epochNs;
        long idleNs = Math.clamp(workspace.scheduler().nextDueNs(), nowNs, nowNs + timeoutNs) - nowNs;
        if (!nap.isDue()) {
            driver.poll(idleNs);
        } else if (driver.poll(0) == 0 && idleNs > 0) {
            nap.take();
        }
    }

    @Override
    public void awaitClosing() {
        long startNs = System.nanoTime();
        while (workspace.scheduler().nextDueNs() != Time.NEVER && System.nanoTime() - startNs < CLOSING_MAX_NS) {
            poll(CLOSING_POLL_NS);
        }
        driver.poll(CLOSING_POLL_NS);
    }

    private static Bot createBot(BotProvider bots, int index) {
        try {
            return requireNonNull(bots.create(index, new SplittableRandom(index)), "create returned null");
        } catch (RuntimeException | LinkageError broken) {
            throw new SetupException("the scenario '" + bots.name() + "' cannot make a bot: " + broken, broken);
        }
    }
}
