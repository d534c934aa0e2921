package dev.throng.internal.cli.load;

import dev.throng.internal.base.SetupException;
import dev.throng.internal.cli.command.ExitCode;
import dev.throng.internal.cli.command.SocketDriverCommand;
import dev.throng.internal.cli.command.SocketDriverOptions;
import dev.throng.internal.cli.settings.ValueParsers;
import dev.throng.internal.load.plan.LoadPlan;
import dev.throng.internal.load.plan.LoadScenario;
import dev.throng.internal.load.plan.LoadTransport;
import dev.throng.internal.load.plan.PhaseDurations;
import dev.throng.internal.report.files.ResultFiles;
import dev.throng.internal.report.model.RunResult;
import dev.throng.internal.report.model.Threshold;
import dev.throng.internal.report.render.TextReport;
import java.io.PrintWriter;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The flags of a run, whichever command makes it. */
final class LoadOptions {
    private static final int LABEL_LENGTH_MAX = 200;

    @Option(names = "--transport", paramLabel = "udp|tcp", description = "Default: ${DEFAULT-VALUE}.")
    LoadTransport transport = LoadTransport.UDP;

    @Option(
            names = "--clients",
            paramLabel = "N",
            description = "Each has a socket of its own. Default: ${DEFAULT-VALUE}.")
    private int clients = 100;

    @Mixin
    final LoadTrafficOptions traffic = new LoadTrafficOptions();

    @Option(
            names = "--warmup",
            paramLabel = "TIME",
            defaultValue = "5s",
            description = "Load that is not measured. Default: ${DEFAULT-VALUE}.")
    private Duration warmup = Duration.ZERO;

    @Option(
            names = "--duration",
            paramLabel = "TIME",
            defaultValue = "10s",
            description = "The measured window. Default: ${DEFAULT-VALUE}.")
    private Duration duration = Duration.ZERO;

    @Option(
            names = "--timeout",
            paramLabel = "TIME",
            defaultValue = "2s",
            description = "A message unanswered this long after its planned time is lost. Default: ${DEFAULT-VALUE}.")
    private Duration timeout = Duration.ZERO;

    @Option(
            names = "--threads",
            paramLabel = "N",
            description = "That share the clients. Default: enough for the rate.")
    private @Nullable Integer threads;

    @Option(
            names = "--threshold",
            paramLabel = "LIMIT",
            description = "Such as \"p99 < 60ms\" or \"loss < 0.1%%\". Repeat it for each. A miss exits with 1.")
    List<String> thresholdTexts = new ArrayList<>();

    @Option(
            names = "--label",
            paramLabel = "TEXT",
            description = "A name for the run in its results, such as a commit.")
    private String label = "";

    @Option(
            names = "--out",
            paramLabel = "DIR",
            description = "Where report.html, summary.json and the logs go. Default: results/ and the time.")
    Path folder = Path.of(
            "results",
            DateTimeFormatter.ofPattern("yyyyMMdd-HHmmss-SSS", Locale.ROOT)
                    .format(LocalDateTime.now(ZoneId.systemDefault())));

    int clients() {
        return ValueParsers.inRange("--clients", clients, 1, SocketDriverCommand.CLIENTS_MAX);
    }

    LoadPlan toPlan(
            LoadScenario scenario,
            InetSocketAddress target,
            double defaultRate,
            GeneratorShardOptions shards,
            SocketDriverOptions driver) {
        return new LoadPlan(
                scenario,
                target,
                transport,
                clients(),
                traffic.toTraffic(defaultRate),
                new PhaseDurations(warmup, duration, timeout, shards.startAt),
                shards.toGenerator(driver, threads));
    }

    List<Threshold> thresholds() {
        return thresholdTexts.stream().map(Threshold::parse).toList();
    }

    /** Returns null if there is none. */
    @Nullable
    String label() {
        if (label.length() > LABEL_LENGTH_MAX || label.chars().anyMatch(Character::isISOControl)) {
            throw new SetupException("--label must be one line of at most " + LABEL_LENGTH_MAX + " characters");
        }
        return label.isBlank() ? null : label.strip();
    }

    void announce(PrintWriter out) {
        out.println("results are in " + folder + "; open " + ResultFiles.PAGE + " there");
    }

    /** Says where the files are and what went wrong, and returns the exit code. */
    int conclude(RunResult result, PrintWriter out, PrintWriter err) {
        announce(out);
        TextReport.printProblems(result.run(), "throng: ", err);
        return ExitCode.of(result.run().verdict());
    }
}
