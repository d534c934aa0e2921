package dev.throng.internal.server;

import dev.throng.internal.io.SocketDriver;
import dev.throng.internal.io.TrafficCounter;
import dev.throng.internal.server.io.IoWorker;
import dev.throng.internal.server.shared.ring.RingPair;
import dev.throng.internal.server.tick.TickTimes;
import dev.throng.internal.server.tick.TickWorker;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.HdrHistogram.Histogram;

/** Reads what a server's threads have counted. Any thread may call it, even after the server has closed. */
public final class ServerCounters {
    /** The bytes that wait in the two rings between a tick thread and an I/O thread. */
    public record Rings(int tickThread, int ioThread, long inboundBytes, long outboundBytes) {}

    private final ServerWorkers workers;
    private final List<? extends SocketDriver> drivers;
    private boolean ringsAreFreed;

    ServerCounters(ServerWorkers workers, List<? extends SocketDriver> drivers) {
        this.workers = workers;
        this.drivers = drivers;
    }

    /** The counts that are not zero, by a readable name. */
    public Map<String, Long> drops() {
        Map<String, Long> totals = new TreeMap<>();
        workers.all().forEach(worker -> worker.addDropsTo(totals));
        drivers.forEach(driver -> driver.counters().addTo(totals));
        return totals;
    }

    /** Whether {@link #drops} has what the kernel dropped for a full receive buffer. */
    public boolean countsKernelDrops() {
        return drivers.stream().allMatch(SocketDriver::countsKernelDrops);
    }

    public long volume(TrafficCounter kind) {
        return drivers.stream().mapToLong(driver -> driver.volume().get(kind)).sum();
    }

    /** How often the I/O threads have slept and woken, all together. */
    public long ioWakeUpCount() {
        return workers.io().stream().mapToLong(IoWorker::wakeUpCount).sum();
    }

    /** How long the turns of each I/O thread's loop have worked. */
    public List<Histogram> ioTurnTimesUs() {
        return workers.io().stream().map(worker -> worker.turnTimes().totalUs()).toList();
    }

    /** One for each tick thread. */
    public List<TickTimes> tickTimes() {
        return workers.tick().stream().map(TickWorker::times).toList();
    }

    /** Adds the times of every tick so far to the two histograms. */
    public void addTickTimesTo(Histogram latenessUs, Histogram durationUs) {
        workers.tick().forEach(worker -> worker.times().addTo(latenessUs, durationUs));
    }

    public synchronized List<Rings> rings() {
        List<Rings> all = new ArrayList<>();
        for (int tick = 0; tick < workers.tick().size() && !ringsAreFreed; tick++) {
            List<RingPair> pairs = workers.tick().get(tick).rings();
            for (int io = 0; io < pairs.size(); io++) {
                RingPair pair = pairs.get(io);
                all.add(new Rings(tick, io, pair.inboundBytes(), pair.outboundBytes()));
            }
        }
        return all;
    }

    /** Stops {@link #rings} from reading the rings. Call this before their memory is freed. */
    synchronized void onRingsFreed() {
        ringsAreFreed = true;
    }
}
