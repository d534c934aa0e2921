package dev.throng.internal.load;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.throng.internal.io.Driver;
import dev.throng.internal.io.IoFault;
import dev.throng.internal.load.client.Fleet;
import dev.throng.internal.load.client.Payloads;
import dev.throng.internal.load.client.Station;
import dev.throng.internal.load.ledger.Ledger;
import dev.throng.internal.load.ledger.Tally;
import dev.throng.internal.load.ledger.Timetable;
import dev.throng.internal.load.plan.Draw;
import dev.throng.internal.load.plan.LoadPlan;
import dev.throng.internal.load.plan.Shape;
import dev.throng.internal.load.plan.Share;
import dev.throng.internal.memory.NativeArena;
import dev.throng.internal.os.Host;
import dev.throng.internal.protocol.channel.Time;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** One of the generator's threads, with a driver and a share of the clients. What is volatile is for the conductor. */
final class Lane {
    static final Duration CONNECT_PATIENCE = Duration.ofSeconds(10);

    /** This far behind its schedule, the generator gives up rather than run on for ever. */
    static final Duration LAG_LIMIT = Duration.ofSeconds(5);

    /** The longest that a change in the timetable goes unnoticed. */
    private static final long WAIT_MAX_NS = MILLISECONDS.toNanos(20);

    /** A turn that takes longer was stalled. */
    private static final long TURN_MAX_NS = MILLISECONDS.toNanos(50);

    /** How long a run that was stopped waits for its last answers. */
    private static final long STOPPED_DRAIN_NS = SECONDS.toNanos(2);

    private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();

    final Tally tally = new Tally();
    final Crowd crowd;

    /** The part of its clients that may connect yet. */
    volatile double admitted;

    volatile boolean isGathered;
    volatile @Nullable Halt halt;
    volatile long putOffNs = Time.LONG_AGO;
    volatile long cpuNs;

    private final Driver driver;
    private final Timetable timetable;
    private final Ledger ledger;
    private final Fleet fleet;
    private final Pace pace;
    private long sampledNs;
    private double measuredCpuSeconds;
    private long turnNs;
    private long stalledNs;

    /** @param originNs when its unmeasured schedule starts */
    Lane(
            LoadPlan plan,
            Share share,
            Driver driver,
            Timetable timetable,
            NativeArena arena,
            long firstClientId,
            long originNs) {
        this.driver = driver;
        this.timetable = timetable;
        ledger = new Ledger(tally, plan.timing().timeout().toNanos());
        var payloads = new Payloads(
                plan.traffic().sizes(),
                plan.random(Draw.PAYLOADS, share.first()).nextLong(),
                arena);
        var station = new Station(plan, driver, timetable, ledger, tally, payloads);
        fleet = Fleet.of(station, firstClientId);
        pace = plan.traffic().shape() instanceof Shape.ClosedLoop(int inFlight)
                ? new ClosedLoop(station, inFlight, fleet.sendsPerTurnMax())
                : new OpenLoop(station, share, originNs, fleet.sendsPerTurnMax(), () -> putOffNs = timetable.nowNs());
        crowd = new Crowd(station, share, fleet, pace);
    }

    /** Datagrams that its own sockets dropped. Any thread. */
    long socketDrops() {
        return driver.counters().get(IoFault.KERNEL_DROP) + driver.counters().get(IoFault.SEND_FAILED);
    }

    /** Read it once the thread has stopped. */
    double measuredCpuSeconds() {
        return measuredCpuSeconds;
    }

    /** For how much of the window it did not run. Read it once the thread has stopped. */
    double stalledSeconds() {
        return stalledNs / 1e9;
    }

    void run() {
        Host.sharpenTimers();
        try {
            send();
            drain();
        } finally {
            crowd.close();
        }
    }

    private void send() {
        for (long nowNs = timetable.nowNs(); !pace.isOver(nowNs) && !isStopped(); nowNs = timetable.nowNs()) {
            keepBooks(nowNs);
            long changeNs = crowd.advance(nowNs, admitted);
            isGathered = crowd.isGathered();
            long dueNs = pace.sendDue(crowd);
            if (nowNs >= timetable.startNs() && nowNs - LAG_LIMIT.toNanos() > dueNs) {
                halt = Halt.FELL_BEHIND;
            }
            fleet.poll(Math.clamp(Math.min(dueNs, changeNs) - timetable.nowNs(), 0, WAIT_MAX_NS));
        }
    }

    private void drain() {
        crowd.onLastSend();
        for (long nowNs = timetable.nowNs(); nowNs - STOPPED_DRAIN_NS < timetable.stopNs(); nowNs = timetable.nowNs()) {
            fleet.poll(0);
            keepBooks(nowNs);
            if (ledger.isSettled() && (isStopped() || !crowd.isConnecting())) {
                return;
            }
            crowd.probeAgain(nowNs);
            fleet.poll(WAIT_MAX_NS);
        }
    }

    private boolean isStopped() {
        return halt != null || timetable.stopNs() != Time.NEVER;
    }

    private void keepBooks(long nowNs) {
        ledger.expire(nowNs);
        stalledNs += timetable.measuredNs(turnNs + TURN_MAX_NS, nowNs);
        turnNs = nowNs;
        if (crowd.stalledNs(nowNs) > CONNECT_PATIENCE.toNanos()) {
            halt = Halt.NOT_CONNECTED;
        }
        if (nowNs - sampledNs >= WAIT_MAX_NS) {
            long usedNs = THREADS.getCurrentThreadCpuTime();
            measuredCpuSeconds += (usedNs - cpuNs) / 1e9 * timetable.measuredNs(sampledNs, nowNs) / (nowNs - sampledNs);
            cpuNs = usedNs;
            sampledNs = nowNs;
        }
    }
}
