package dev.throng.internal.load;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.throng.internal.io.IoFault;
import dev.throng.internal.io.SocketDriver;
import dev.throng.internal.load.client.LoadClientContext;
import dev.throng.internal.load.client.LoadClientFactory;
import dev.throng.internal.load.client.PayloadGenerator;
import dev.throng.internal.load.measure.LoadCounter;
import dev.throng.internal.load.measure.MessageTracker;
import dev.throng.internal.load.measure.PauseLog;
import dev.throng.internal.load.measure.PlayerTally;
import dev.throng.internal.load.measure.RunClock;
import dev.throng.internal.load.measure.ThreadMeasurements;
import dev.throng.internal.load.plan.ClientSubset;
import dev.throng.internal.load.plan.LoadPlan;
import dev.throng.internal.load.plan.LoadShape;
import dev.throng.internal.load.plan.RandomStream;
import dev.throng.internal.load.spike.SpikeDetector;
import dev.throng.internal.memory.NativeArena;
import dev.throng.internal.os.HostOs;
import dev.throng.internal.protocol.channel.ProtocolTime;
import dev.throng.internal.report.model.RunDetails;
import dev.throng.internal.report.model.Threshold;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** One generator thread, with a driver and some of the clients. {@link RunController} shares the volatile fields. */
final class GeneratorThread {
    static final Duration CONNECT_PATIENCE = Duration.ofSeconds(10);

    /** This far behind its schedule, the generator gives up rather than run on for ever. */
    static final Duration LAG_LIMIT = Duration.ofSeconds(5);

    /** The longest that a change to the {@link RunClock} goes unnoticed. */
    private static final long WAIT_MAX_NS = MILLISECONDS.toNanos(20);

    /** A turn of the loop that takes longer than this counts as stalled. */
    private static final long TURN_MAX_NS = MILLISECONDS.toNanos(50);

    /** How long a run that was stopped waits for its last answers. */
    private static final long STOPPED_DRAIN_NS = SECONDS.toNanos(2);

    private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();

    final ThreadMeasurements measurements = new ThreadMeasurements();
    final ClientSlots clients;
    final SpikeDetector spikes;

    /** The fraction of this thread's clients that may connect by now. */
    volatile double admitted;

    volatile boolean isPopulated;
    volatile @Nullable EarlyStopReason earlyStop;
    volatile long postponedNs = ProtocolTime.LONG_AGO;
    volatile long cpuNs;

    private final SocketDriver driver;
    private final RunClock clock;
    private final LoadClientContext context;
    private final MessageTracker tracker;
    private final LoadClientFactory factory;
    private final SendPacer pacer;
    private long sampledNs;
    private double measuredCpuSeconds;
    private long turnNs;
    private long stalledNs;

    /**
     * @param originNs when the warm-up's schedule starts
     * @param playerLimit by which each player's own latency is judged
     */
    GeneratorThread(
            LoadPlan plan,
            ClientSubset share,
            SocketDriver driver,
            RunClock clock,
            NativeArena arena,
            long firstClientId,
            long originNs,
            Threshold playerLimit) {
        this.driver = driver;
        this.clock = clock;
        spikes = new SpikeDetector(plan.clients(), (long) (1e9 / plan.traffic().rate()), clock::startNs);
        var pauses = new PauseLog(clock, spikes::onPause);
        var players = new PlayerTally(playerLimit, clock, pauses);
        tracker =
                new MessageTracker(measurements, pauses, plan.timing().timeout().toNanos());
        long salt = plan.random(RandomStream.PAYLOADS, share.first()).nextLong();
        var payloads = new PayloadGenerator(plan.traffic().sizes(), salt, arena);
        context = new LoadClientContext(
                plan,
                driver,
                clock,
                pauses,
                players,
                spikes,
                tracker,
                measurements,
                payloads,
                plan.random(RandomStream.PACKET_LOSS, share.first()));
        factory = LoadClientFactory.of(context, firstClientId);
        int sendsMax = factory.sendsPerTurnMax();
        pacer = plan.traffic().shape() instanceof LoadShape.ClosedLoop(int inFlight)
                ? new ClosedLoopPacer(context, inFlight, sendsMax)
                : new OpenLoopPacer(context, share, originNs, sendsMax, () -> postponedNs = clock.nowNs());
        clients = new ClientSlots(context, share, factory, pacer);
    }

    /** How many datagrams this thread's sockets dropped. Any thread may call this. */
    long socketDrops() {
        return driver.counters().get(IoFault.KERNEL_DROP) + driver.counters().get(IoFault.SEND_FAILED);
    }

    /** Valid once the thread has stopped. */
    double measuredCpuSeconds() {
        return measuredCpuSeconds;
    }

    /** For how long the thread was stalled in the window. Valid once the thread has stopped. */
    double stalledSeconds() {
        return stalledNs / 1e9;
    }

    /** Valid once the thread has stopped. */
    RunDetails details() {
        return new RunDetails(
                context.players().finish(),
                measurements.requests.finish(),
                context.pauses().summary(measurements.counts.get(LoadCounter.WITHHELD)));
    }

    void run() {
        HostOs.sharpenTimers();
        try {
            send();
            drain();
        } finally {
            clients.close();
        }
    }

    private void send() {
        for (long nowNs = context.nowNs(); !pacer.isOver(nowNs) && !isStopped(); nowNs = context.nowNs()) {
            checkProgress(nowNs);
            long changeNs = clients.advance(nowNs, admitted);
            isPopulated = clients.isPopulated();
            long dueNs = pacer.sendDue(clients);
            if (nowNs >= clock.startNs() && nowNs - LAG_LIMIT.toNanos() > dueNs) {
                earlyStop = EarlyStopReason.FELL_BEHIND;
            }
            factory.poll(Math.clamp(Math.min(dueNs, changeNs) - clock.nowNs(), 0, WAIT_MAX_NS));
        }
    }

    private void drain() {
        clients.onLastSend();
        for (long nowNs = context.nowNs(); nowNs - STOPPED_DRAIN_NS < clock.stopNs(); nowNs = context.nowNs()) {
            factory.poll(0);
            checkProgress(nowNs);
            if (tracker.isSettled() && (isStopped() || !awaitsMore(nowNs))) {
                return;
            }
            clients.probeAgain(nowNs);
            factory.poll(WAIT_MAX_NS);
        }
    }

    private boolean awaitsMore(long nowNs) {
        long timeoutNs = context.plan().timing().timeout().toNanos();
        return clients.isConnecting()
                || tracker.expectsLateAnswer(nowNs)
                || (!measurements.requests.isSettled() && nowNs - timeoutNs < clock.endNs());
    }

    private boolean isStopped() {
        return earlyStop != null || clock.stopNs() != ProtocolTime.NEVER;
    }

    private void checkProgress(long nowNs) {
        tracker.expire(nowNs);
        stalledNs += clock.measuredNs(turnNs + TURN_MAX_NS, nowNs);
        turnNs = nowNs;
        if (clients.stalledNs(nowNs) > CONNECT_PATIENCE.toNanos()) {
            earlyStop = EarlyStopReason.NOT_CONNECTED;
        }
        if (nowNs - sampledNs >= WAIT_MAX_NS) {
            long usedNs = THREADS.getCurrentThreadCpuTime();
            measuredCpuSeconds += (usedNs - cpuNs) / 1e9 * clock.measuredNs(sampledNs, nowNs) / (nowNs - sampledNs);
            cpuNs = usedNs;
            sampledNs = nowNs;
        }
    }
}
