package dev.throng.internal.bench.compare;

import static java.util.Objects.requireNonNull;

import dev.throng.internal.cli.Main;
import dev.throng.internal.load.LoadRun;
import dev.throng.internal.load.plan.LoadPlan;
import dev.throng.internal.load.plan.Rig;
import dev.throng.internal.load.plan.Scenario;
import dev.throng.internal.load.plan.Timing;
import dev.throng.internal.load.plan.Traffic;
import dev.throng.internal.os.DriverKind;
import dev.throng.internal.report.Origin;
import dev.throng.internal.report.Percentile;
import dev.throng.internal.report.Run;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.function.BooleanSupplier;
import org.HdrHistogram.Histogram;

/**
 * Runs the contenders in turn, round after round, each time in a new process and with another going first.
 *
 * @param rate messages a second from each client
 */
record Tournament(
        int clients,
        double rate,
        Timing timing,
        int roundCount,
        Path folder,
        PrintWriter out,
        BooleanSupplier interrupted) {
    /** In the contenders' order. A run that fails or is invalid gives no sample, and is not tried again. */
    List<Score> run(Work work, List<Contender> contenders) throws InterruptedException {
        List<Score> scores = contenders.stream()
                .map(contender -> new Score(contender.name()))
                .toList();
        for (int round = 1; round <= roundCount; round++) {
            for (int turn = 0; turn < contenders.size() && !interrupted.getAsBoolean(); turn++) {
                int index = (round + turn) % contenders.size();
                out.printf(
                        Locale.ROOT,
                        "%s, round %d, %s: ",
                        work,
                        round,
                        contenders.get(index).name());
                try {
                    Score.Sample sample = measure(work, contenders.get(index), round);
                    scores.get(index).samples.add(sample);
                    out.printf(Locale.ROOT, "%.1f us of CPU for each message%n", sample.cpuUs());
                } catch (IOException failure) {
                    out.println("left out, because " + failure.getMessage());
                }
                out.flush();
            }
        }
        return scores;
    }

    LoadPlan planFor(Work work, InetSocketAddress server) {
        DriverKind driver = DriverKind.best();
        return new LoadPlan(
                new Scenario.Echo(),
                server,
                work.transport,
                clients,
                Traffic.constant(rate),
                timing,
                Rig.single(driver, driver.supportsZeroBuffers()));
    }

    private Score.Sample measure(Work work, Contender contender, int round) throws IOException, InterruptedException {
        String name = contender.name().toLowerCase(Locale.ROOT).replaceAll("\\W+", "-");
        Path runFolder = Files.createDirectories(folder.resolve(work + "/" + name + "-" + round));
        var trace = new CpuTrace();
        try (var entrant = new Entrant(contender, runFolder.resolve("server.log"))) {
            // The generator asks this of its main thread many times a second.
            BooleanSupplier onStep = () -> {
                trace.sampleIfDue(Instant.now(), entrant::cpuTime);
                return interrupted.getAsBoolean();
            };
            Origin origin = Origin.here(List.of("bench", "compare", "--work", work.toString()), Main.version());
            return sampleOf(
                    LoadRun.run(
                                    planFor(work, entrant.awaitAddress()),
                                    origin,
                                    List.of(),
                                    runFolder,
                                    new PrintWriter(Writer.nullWriter()),
                                    onStep)
                            .run(),
                    trace,
                    round);
        }
    }

    private Score.Sample sampleOf(Run run, CpuTrace trace, int round) throws IOException {
        if (!run.passed()) {
            throw new IOException(String.join("; ", run.conclusion().problems()));
        }
        Instant start = requireNonNull(run.windowStart());
        Instant end = start.plus(timing.duration());
        if (!trace.covers(start, end)) {
            throw new IOException("its CPU time could not be read twice in the window");
        }
        Histogram latencyNs = run.latencyNs();
        return new Score.Sample(
                round,
                1e6 * trace.cores(start, end) / run.counts().receivedPerSecond(),
                Percentile.P50.of(latencyNs) / 1e3,
                Percentile.P99.of(latencyNs) / 1e3,
                Percentile.P999.of(latencyNs) / 1e3,
                run.counts().lossPercent());
    }
}
