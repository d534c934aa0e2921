package dev.throng.internal.load;

import dev.throng.internal.base.SetupException;
import dev.throng.internal.load.measure.LoadCounter;
import dev.throng.internal.load.plan.LoadPlan;
import dev.throng.internal.load.plan.LoadScenario;
import dev.throng.internal.load.plan.LoadTransport;
import dev.throng.internal.load.spike.ServerEvidence;
import dev.throng.internal.load.watch.AdminEndpoint;
import dev.throng.internal.load.watch.ServerWatcher;
import dev.throng.internal.report.RunWriter;
import dev.throng.internal.report.model.DurationMetric;
import dev.throng.internal.report.model.MetricHistograms;
import dev.throng.internal.report.model.RunCommandAndVersion;
import dev.throng.internal.report.model.RunCounts;
import dev.throng.internal.report.model.RunDetails;
import dev.throng.internal.report.model.RunResult;
import dev.throng.internal.report.model.RunSettings;
import dev.throng.internal.report.model.Threshold;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs a plan: the clients on threads of their own, and progress and files on the caller's. */
public final class LoadRun {
    private LoadRun() {}

    /** Runs a plan without watching the server. */
    public static RunResult run(
            LoadPlan plan,
            RunCommandAndVersion origin,
            List<Threshold> thresholds,
            Path folder,
            PrintWriter out,
            BooleanSupplier interrupted) {
        return run(plan, null, origin, thresholds, folder, out, interrupted);
    }

    /**
     * Runs to the end, or until {@code interrupted} says true, and writes the result to a folder.
     *
     * @param admin the server's admin port, if it is known
     * @throws SetupException if this machine cannot run the plan, or the folder cannot be written
     */
    public static RunResult run(
            LoadPlan plan,
            @Nullable AdminEndpoint admin,
            RunCommandAndVersion origin,
            List<Threshold> thresholds,
            Path folder,
            PrintWriter out,
            BooleanSupplier interrupted) {
        PreflightCheck.check(plan);
        List<String> warnings = new ArrayList<>();
        LoadPlan again;
        try (var writer = new RunWriter(folder, plan.settings(), origin);
                ServerWatcher watcher = tryWatch(admin, warnings);
                var threads = new GeneratorThreads(plan, thresholds)) {
            announce(plan, out);
            if (watcher != null) {
                boolean isPlainUdp =
                        plan.scenario() instanceof LoadScenario.Echo && plan.transport() == LoadTransport.UDP;
                watcher.start(threads.clock, () -> threads.count(LoadCounter.LIVE), !isPlainUdp);
            }
            var progress = new ProgressReporter(plan, threads, writer, out);
            EarlyStopReason earlyStop = new RunController(plan, threads, interrupted).run(progress::onStep);
            if (earlyStop != EarlyStopReason.OTHER_TICK_RATE) {
                RunCounts counts = threads.counts(progress.finish());
                boolean lostDatagrams = plan.transport() == LoadTransport.UDP && counts.lost() > counts.skipped();
                if (lostDatagrams && !threads.countsKernelDrops()) {
                    warnings.add("the generator cannot count what its own receive buffers dropped here,"
                            + " so some of the loss may be its own");
                }
                ValidityCheck check = judge(plan, earlyStop, threads, counts, writer.totals);
                RunResult result = writer.resultOf(
                        counts,
                        threads.tail(),
                        detailsOf(threads, watcher, counts, warnings),
                        check.conclude(),
                        thresholds,
                        List.of());
                writer.finish(result);
                return result;
            }
            out.println(
                    "the server ticks " + threads.tickRate() + " times a second, so the bots start again at that rate");
            // A full server may not yet have let the first bots go, and admits only their own ids in their place.
            again = plan.withRate(threads.tickRate()).withFirstClientId(threads.firstClientId);
        }
        return run(again, admin, origin, thresholds, folder, out, interrupted);
    }

    /** Runs a plan's clients to populate a game, and reports nothing. */
    public static void drive(LoadPlan plan) {
        try (var threads = new GeneratorThreads(plan, List.of())) {
            new RunController(plan, threads, () -> false).run(_ -> {});
        }
    }

    private static @Nullable ServerWatcher tryWatch(@Nullable AdminEndpoint admin, List<String> warnings) {
        try {
            return admin == null ? null : ServerWatcher.connect(admin);
        } catch (IOException failure) {
            warnings.add("the admin port " + admin + " cannot be used: " + SetupException.explain(failure));
            return null;
        }
    }

    private static RunDetails detailsOf(
            GeneratorThreads threads, @Nullable ServerWatcher watcher, RunCounts counts, List<String> warnings) {
        if (watcher == null) {
            return threads.details().with(threads.spikes(ServerEvidence.NONE, counts.socketDrops()), null, warnings);
        }
        Stream.ofNullable(watcher.finish()).forEach(warnings::add);
        return threads.details()
                .with(threads.spikes(watcher.evidence(), counts.socketDrops()), watcher.observation(), warnings);
    }

    private static void announce(LoadPlan plan, PrintWriter out) {
        RunSettings settings = plan.settings();
        String rate = String.format(Locale.ROOT, "%,.0f ", plan.traffic().rate() * plan.ownClients());
        out.printf(
                Locale.ROOT,
                "%s over %s to %s: %,d clients, %s, %s, io=%s%n",
                settings.scenario(),
                settings.transport(),
                settings.target(),
                settings.clients(),
                plan.scenario() instanceof LoadScenario.Bots
                        ? rate + "inputs/s"
                        : (plan.isClosedLoop() ? "messages" : rate + "messages/s") + " of " + settings.messageSize()
                                + " bytes",
                settings.shape(),
                settings.driver());
        out.flush();
    }

    private static ValidityCheck judge(
            LoadPlan plan,
            @Nullable EarlyStopReason earlyStop,
            GeneratorThreads threads,
            RunCounts counts,
            MetricHistograms totals) {
        double busiestSeconds =
                threads.each(GeneratorThread::measuredCpuSeconds).max().orElseThrow();
        return new ValidityCheck(
                plan,
                earlyStop,
                counts,
                threads.count(LoadCounter.REFUSED),
                threads.count(LoadCounter.DROPPED),
                threads.all.stream()
                        .flatMap(thread -> Stream.ofNullable(thread.clients.firstEnding()))
                        .findFirst()
                        .orElse(null),
                totals.get(DurationMetric.GENERATOR_LAG),
                counts.measuredSeconds() > 0 ? busiestSeconds / counts.measuredSeconds() : 0,
                threads.each(GeneratorThread::stalledSeconds).max().orElseThrow());
    }
}
