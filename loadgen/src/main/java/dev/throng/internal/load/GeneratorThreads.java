package dev.throng.internal.load;

import static java.util.Objects.requireNonNullElse;

import dev.throng.internal.base.SetupException;
import dev.throng.internal.io.DriverSettings;
import dev.throng.internal.io.SocketDriverGroup;
import dev.throng.internal.load.measure.LoadCounter;
import dev.throng.internal.load.measure.RunClock;
import dev.throng.internal.load.measure.TailLatencyParts;
import dev.throng.internal.load.plan.ClientSubset;
import dev.throng.internal.load.plan.GeneratorConfig;
import dev.throng.internal.load.plan.LoadPlan;
import dev.throng.internal.load.plan.LoadScenario;
import dev.throng.internal.load.plan.RandomStream;
import dev.throng.internal.load.spike.ServerEvidence;
import dev.throng.internal.load.spike.SpikeFinder;
import dev.throng.internal.load.spike.TimeSpan;
import dev.throng.internal.memory.NativeArena;
import dev.throng.internal.protocol.channel.ProtocolTime;
import dev.throng.internal.report.model.PlayerStats;
import dev.throng.internal.report.model.RunCounts;
import dev.throng.internal.report.model.RunDetails;
import dev.throng.internal.report.model.Spike;
import dev.throng.internal.report.model.TailBreakdown;
import dev.throng.internal.report.model.Threshold;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.ToDoubleFunction;
import java.util.function.ToLongFunction;
import java.util.random.RandomGenerator;
import java.util.stream.DoubleStream;

/** Starts and stops the generator threads, and adds up their figures. The thread that runs the plan owns it. */
final class GeneratorThreads implements AutoCloseable {
    /** Where four rectangular tiles of a cluster meet, a bot is connected to each one's server. */
    private static final int BOT_SOCKETS_MAX = 4;

    final RunClock clock;
    final List<GeneratorThread> all = new ArrayList<>();

    /** When the window is to start, or {@link ProtocolTime#NEVER} if that follows from the warm-up. */
    final long fixedStartNs;

    final long firstClientId;

    /** The window starts a whole number of these after the origin, so that no client's send rhythm changes there. */
    private final long stepNs;

    private final long originNs;
    private final NativeArena arena = new NativeArena();
    private final SocketDriverGroup group;
    private final List<CompletableFuture<Void>> runs = new ArrayList<>();

    GeneratorThreads(LoadPlan plan, List<Threshold> thresholds) {
        List<ClientSubset> shares = plan.shares();
        int socketsEach = plan.scenario() instanceof LoadScenario.Bots ? BOT_SOCKETS_MAX : 1;
        int socketsMax = socketsEach * (2 * shares.getFirst().count() + plan.spareSockets());
        GeneratorConfig generator = plan.generator();
        var settings = new DriverSettings(
                socketsMax,
                generator.zeroBuffers(),
                DriverSettings.DEFAULT_UDP_BUFFER_BYTES,
                generator.allowsSegmentation());
        group = generator.driver().open(shares.size(), settings);
        clock = new RunClock(plan.timing().duration().toNanos());
        Instant startAt = plan.timing().startAt();
        fixedStartNs = startAt == null
                ? ProtocolTime.NEVER
                : Duration.between(Instant.now(), startAt).toNanos() + clock.nowNs();
        stepNs = plan.traffic().rate() >= 10 ? (long) (1e9 / plan.traffic().rate()) : 1;
        originNs = startAt == null ? 0 : Math.floorMod(fixedStartNs, stepNs);
        // At random, so that two generators do not replace each other's clients. Shards divide one range.
        RandomGenerator ids =
                generator.shardCount() > 1 ? plan.random(RandomStream.CLIENT_IDS, 0) : ThreadLocalRandom.current();
        firstClientId = requireNonNullElse(generator.firstClientId(), ids.nextLong() >>> 2);
        for (ClientSubset share : shares) {
            all.add(new GeneratorThread(
                    plan,
                    share,
                    group.drivers().get(all.size()),
                    clock,
                    arena,
                    firstClientId,
                    originNs,
                    PlayerStats.limitAmong(thresholds)));
        }
    }

    boolean countsKernelDrops() {
        return group.drivers().getFirst().countsKernelDrops();
    }

    void start() {
        for (GeneratorThread thread : all) {
            Thread.Builder builder =
                    Thread.ofPlatform().name("throng-load-" + runs.size()).daemon();
            runs.add(CompletableFuture.runAsync(thread::run, builder::start));
        }
    }

    /** Fixes the window's start, no sooner than this. */
    void startWindowAfter(long timeNs) {
        clock.startAt(originNs + Math.ceilDiv(timeNs - originNs, stepNs) * stepNs);
    }

    /** Rethrows the exception of any thread that has failed. */
    boolean haveStopped() {
        for (CompletableFuture<Void> run : runs) {
            if (run.isCompletedExceptionally()) {
                throw run.exceptionNow() instanceof SetupException setup
                        ? setup
                        : new CompletionException(run.exceptionNow());
            }
        }
        return runs.stream().allMatch(CompletableFuture::isDone);
    }

    long sum(ToLongFunction<GeneratorThread> figure) {
        return all.stream().mapToLong(figure).sum();
    }

    DoubleStream each(ToDoubleFunction<GeneratorThread> figure) {
        return all.stream().mapToDouble(figure);
    }

    long count(LoadCounter count) {
        return sum(thread -> thread.measurements.counts.get(count));
    }

    /** Valid once the threads have stopped. */
    RunCounts counts(long socketDrops) {
        return new RunCounts(
                count(LoadCounter.PLANNED),
                count(LoadCounter.SENT),
                count(LoadCounter.RECEIVED),
                count(LoadCounter.LATE),
                count(LoadCounter.SKIPPED),
                count(LoadCounter.DUPLICATED),
                count(LoadCounter.REORDERED),
                count(LoadCounter.CORRUPT),
                count(LoadCounter.DOWN_BYTES),
                count(LoadCounter.SNAPSHOTS),
                count(LoadCounter.ENTITIES_IN_VIEW),
                count(LoadCounter.FIRST_CONNECTS),
                count(LoadCounter.CONNECTS),
                socketDrops,
                each(thread -> thread.clients.clientSeconds()).sum(),
                each(GeneratorThread::measuredCpuSeconds).sum(),
                clock.measuredNs(0, ProtocolTime.NEVER) / 1e9);
    }

    /** The server's ticks a second, or 0 until a bot has had a snapshot. */
    int tickRate() {
        return all.stream()
                .mapToInt(thread -> thread.measurements.tickRate)
                .max()
                .orElseThrow();
    }

    /** Valid once the threads have stopped. */
    RunDetails details() {
        return all.stream().map(GeneratorThread::details).reduce(RunDetails.NONE, RunDetails::plus);
    }

    /** Valid once the threads have stopped. */
    List<Spike> spikes(ServerEvidence server, long socketDrops) {
        if (clock.endNs() <= clock.startNs()) {
            return List.of();
        }
        Instant start = Instant.now().minusNanos(clock.nowNs() - clock.startNs());
        return new SpikeFinder(all.stream().map(thread -> thread.spikes).toList())
                .find(new TimeSpan(clock.startNs(), clock.endNs()), start, server, socketDrops > 0);
    }

    TailBreakdown tail() {
        return TailLatencyParts.of(
                all.stream().map(thread -> thread.measurements.slowest).toList());
    }

    /** Waits for the threads to stop before it closes their drivers. */
    @Override
    public void close() {
        clock.stop();
        runs.forEach(run -> run.exceptionally(_ -> null).join());
        group.close();
        arena.close();
    }
}
