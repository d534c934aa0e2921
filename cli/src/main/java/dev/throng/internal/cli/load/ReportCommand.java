package dev.throng.internal.cli.load;

import static java.util.Objects.requireNonNullElse;

import dev.throng.internal.base.SetupException;
import dev.throng.internal.cli.command.BaseCommand;
import dev.throng.internal.cli.command.ExitCode;
import dev.throng.internal.report.Baseline;
import dev.throng.internal.report.CapacityReport;
import dev.throng.internal.report.RunComparison;
import dev.throng.internal.report.ShardMerger;
import dev.throng.internal.report.files.ResultFiles;
import dev.throng.internal.report.files.ResultReader;
import dev.throng.internal.report.files.ServerLog;
import dev.throng.internal.report.model.RunOutcome;
import dev.throng.internal.report.model.RunResult;
import dev.throng.internal.report.model.Threshold;
import dev.throng.internal.report.render.ComparisonReport;
import dev.throng.internal.report.render.RunPage;
import dev.throng.internal.report.render.TextReport;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "report", description = "Prints and draws a run, compares several, or merges the shards of one.")
public final class ReportCommand extends BaseCommand {
    @Parameters(
            paramLabel = "DIR",
            arity = "1..*",
            description = "A folder that load wrote. Several are compared with the first.")
    private List<Path> folders = new ArrayList<>();

    @Option(names = "--merge", description = "Add up the shards of one run, into --out.")
    private boolean merge;

    @Option(
            names = "--out",
            paramLabel = "DIR",
            description = "Where the page or the merged run goes. Default: the run's folder, or results/comparison.")
    private @Nullable Path outFolder;

    @Option(
            names = "--threshold",
            paramLabel = "LIMIT",
            description = "Such as \"p99 < 60ms\" or \"loss < 0.1%%\". Repeat it for each. Default: the run's own.")
    private List<String> thresholdTexts = new ArrayList<>();

    @Option(
            names = "--baseline",
            paramLabel = "DIR",
            description = "The repeats that a threshold such as \"p99 < +10%%\" measures its change from.")
    private @Nullable Path baselineFolder;

    @Option(names = "--server-log", paramLabel = "DIR", description = "The server's logs, to draw beside the run.")
    private @Nullable Path serverLogFolder;

    @Override
    public Integer call() {
        List<Threshold> thresholds =
                thresholdTexts.stream().map(Threshold::parse).toList();
        if (merge) {
            return ExitCode.of(merge(thresholds));
        }
        if (folders.size() > 1 || baselineFolder != null) {
            return ExitCode.of(compare(thresholds));
        }
        Baseline.requireNotNeeded(thresholds, "so it needs --baseline");
        Path folder = folders.getFirst();
        Path pageFolder = requireNonNullElse(outFolder, folder);
        return ExitCode.of(CapacityReport.read(folder)
                .map(search -> show(thresholds.isEmpty() ? search : search.judgedBy(thresholds), pageFolder))
                .orElseGet(() -> show(read(folder, thresholds), pageFolder, serverLog())));
    }

    private RunOutcome merge(List<Threshold> thresholds) {
        if (outFolder == null) {
            throw new SetupException("--merge needs --out, the folder for the merged run");
        }
        if (baselineFolder != null) {
            throw new SetupException("--baseline needs repeats, and --merge makes one run");
        }
        Baseline.requireNotNeeded(thresholds, "which needs repeats, and --merge makes one run");
        ServerLog serverLog = serverLog();
        RunResult merged = ShardMerger.write(folders, outFolder, thresholds);
        return show(merged, merged.folder(), serverLog);
    }

    private RunOutcome compare(List<Threshold> thresholds) {
        refuseServerLog("a comparison");
        List<RunResult> results = Stream.concat(Stream.ofNullable(baselineFolder), folders.stream())
                .map(ResultReader::read)
                .toList();
        Path pageFolder = requireNonNullElse(outFolder, Path.of("results", "comparison"));
        RunComparison comparison = RunComparison.of(results, thresholds, baselineFolder == null);
        ComparisonReport report = comparison.report();
        report.writePage(pageFolder);
        report.printTo(out());
        announce(pageFolder);
        for (RunResult result : comparison.counted()) {
            TextReport.printProblems(result.run(), "throng: " + result.folder() + ": ", err());
        }
        return comparison.verdict();
    }

    private RunOutcome show(RunResult result, Path pageFolder, @Nullable ServerLog serverLog) {
        List<String> warnings = RunPage.write(result, pageFolder, serverLog);
        TextReport.print(result, out());
        announce(pageFolder);
        warnings.forEach(warning -> TextReport.printLine("throng: warning: " + warning, err()));
        TextReport.printProblems(result.run(), "throng: ", err());
        return result.run().verdict();
    }

    private RunOutcome show(CapacityReport search, Path pageFolder) {
        refuseServerLog("a search for capacity");
        search.writePage(pageFolder);
        search.printTo(out());
        announce(pageFolder);
        return search.verdict();
    }

    private static RunResult read(Path folder, List<Threshold> thresholds) {
        RunResult result = ResultReader.read(folder);
        return thresholds.isEmpty() ? result : result.judgedBy(thresholds);
    }

    private @Nullable ServerLog serverLog() {
        return serverLogFolder == null ? null : ServerLog.in(serverLogFolder);
    }

    private void refuseServerLog(String what) {
        if (serverLogFolder != null) {
            throw new SetupException("--server-log needs one run, because " + what + " has no time axis");
        }
    }

    private void announce(Path pageFolder) {
        out().println();
        TextReport.printLine("wrote " + pageFolder.resolve(ResultFiles.PAGE), out());
    }
}
