package dev.throng.internal.bench.compare;

import static java.util.Objects.requireNonNull;

import dev.throng.internal.cli.Main;
import dev.throng.internal.cli.StopSignal;
import dev.throng.internal.io.SetupException;
import dev.throng.internal.load.Preflight;
import dev.throng.internal.load.plan.Timing;
import dev.throng.internal.report.RunFiles;
import java.io.IOException;
import java.io.PrintWriter;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The flags of {@code throng bench compare}. */
@Command(
        name = "throng bench compare",
        sortOptions = false,
        description = "Puts Throng and other servers under the same load, in turn.")
public final class CompareCommand implements Callable<Integer> {
    @Option(
            names = "--work",
            paramLabel = "NAME",
            split = ",",
            description = "Of ${COMPLETION-CANDIDATES}. Default: all.")
    List<Work> works = new ArrayList<>();

    @Option(names = "--repeat", paramLabel = "N", description = "Rounds. Default: ${DEFAULT-VALUE}.")
    int roundCount = 9;

    @Option(names = "--clients", paramLabel = "N", description = "Default: ${DEFAULT-VALUE}.")
    int clients = 10_000;

    @Option(
            names = "--rate",
            paramLabel = "N",
            description = "Messages a second from each client. Default: ${DEFAULT-VALUE}.")
    int rate = 3;

    @Option(names = "--warmup", paramLabel = "TIME", description = "Default: 5s.")
    Duration warmup = Duration.ofSeconds(5);

    @Option(names = "--duration", paramLabel = "TIME", description = "At least 1s. Default: 5s.")
    Duration duration = Duration.ofSeconds(5);

    @Option(
            names = "--out",
            paramLabel = "DIR",
            description = "For the tables, the charts and every run. Default: ${DEFAULT-VALUE}.")
    Path folder = Path.of("results", "compare");

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help.")
    boolean help;

    @Spec
    @Nullable
    CommandSpec spec;

    public static CommandLine commandLine() {
        return Main.commandLineOf(new CompareCommand());
    }

    /** Exits with 1 if some contender has no valid run. */
    @Override
    public Integer call() throws IOException, InterruptedException {
        if (roundCount < 1 || clients < 1 || duration.toSeconds() < 1) {
            throw new SetupException("--repeat and --clients must be at least 1, and --duration at least 1s");
        }
        PrintWriter out = requireNonNull(spec).commandLine().getOut();
        var tournament = new Tournament(
                clients,
                rate,
                new Timing(warmup, duration, Duration.ofSeconds(2), null),
                roundCount,
                folder,
                out,
                StopSignal.install()::isDone);
        Preflight.check(tournament.planFor(Work.ECHO_TCP, new InetSocketAddress(InetAddress.getLoopbackAddress(), 0)));
        RunFiles.create(folder);
        Path floor = Floor.build(folder, out);
        boolean isComplete = true;
        for (Work work : works.isEmpty() ? List.of(Work.values()) : works) {
            var standings = new Standings(work, tournament.run(work, work.contenders(clients, floor)), roundCount);
            out.println("\n" + standings.table());
            if (tournament.interrupted().getAsBoolean()) {
                return 1;
            }
            Files.writeString(folder.resolve(work + ".md"), standings.table());
            Files.writeString(folder.resolve(work + ".svg"), standings.chart());
            isComplete &= standings.scores().stream().noneMatch(score -> score.samples.isEmpty());
        }
        out.println("tables and charts are in " + folder);
        return isComplete ? 0 : 1;
    }
}
