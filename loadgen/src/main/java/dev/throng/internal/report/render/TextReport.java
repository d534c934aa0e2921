package dev.throng.internal.report.render;

import static dev.throng.internal.report.model.NumberFormats.count;
import static dev.throng.internal.report.model.NumberFormats.fixed;

import dev.throng.internal.report.model.NumberFormats;
import dev.throng.internal.report.model.RunCounts;
import dev.throng.internal.report.model.RunResult;
import dev.throng.internal.report.model.RunStats;
import dev.throng.internal.report.model.ThresholdCheck;
import java.io.PrintWriter;
import java.util.List;
import java.util.Locale;

/** Prints a result to the terminal. */
public final class TextReport {
    private TextReport() {}

    /** Labels a run that is not valid, but leaves its reasons to {@link #printProblems}. */
    public static void print(RunResult result, PrintWriter out) {
        RunStats run = result.run();
        var table = new PercentileTable();
        RunTables.durationsOf(run).forEach(table::add);
        printNotices(ReportNotice.about(run), out);
        if (!result.repeats().isEmpty()) {
            out.printf(Locale.ROOT, "%n%,d runs, pooled%n", result.repeats().size());
        }
        table.printTo(out);
        LatencyBreakdown.tableOf(LatencyBreakdown.of(run)).printTo(out);
        LatencyBreakdown.omissionOf(run).ifPresent(out::println);
        if (run.counts().planned() > 0) {
            printMessages(run.counts(), out);
            printLoad(run.counts(), out);
        }
        new PlayerReport(run).printTo(out);
        new SpikeReport(run).printTo(out);
        RunTables.shards(run).printTo(out);
        RunTables.repeats(result).printTo(out);
        RunTables.checks(run).printTo(out);
        out.flush();
    }

    /** Explains a non-zero exit code, with a line for each problem and each missed threshold. */
    public static void printProblems(RunStats run, String prefix, PrintWriter err) {
        run.problems().forEach(problem -> printLine(prefix + problem, err));
        for (ThresholdCheck check : run.missedChecks()) {
            String kind = run.thresholds().contains(check.threshold()) ? "" : "the default limit ";
            printLine(prefix + "missed " + kind + check.threshold() + " (" + check.observed() + ")", err);
        }
        run.checks().stream()
                .filter(ThresholdCheck::passedInDoubt)
                .forEach(check -> printLine(
                        prefix + "warning: the repeats vary too much to decide " + check.threshold() + " ("
                                + check.observed() + "); use more of them, longer ones or a quieter machine",
                        err));
        err.flush();
    }

    /** Replaces control characters, so that text from an untrusted summary cannot control the terminal. */
    public static void printLine(String text, PrintWriter out) {
        out.println(text.replaceAll("\\p{Cc}", "?"));
    }

    static void printNotices(List<ReportNotice> notices, PrintWriter out) {
        if (!notices.isEmpty()) {
            out.println();
            notices.forEach(notice -> printLine(notice.toString(), out));
        }
    }

    private static void printMessages(RunCounts counts, PrintWriter out) {
        out.println();
        out.println("sent " + count(counts.sent()) + " of " + count(counts.planned()) + " planned, received "
                + count(counts.received()) + ", lost " + count(counts.lost()) + " ("
                + NumberFormats.percent(counts.lossPercent()) + ")");
        if (counts.unsent() + counts.late() + counts.skipped() > 0) {
            out.println("of the lost, " + count(counts.unsent()) + " were never sent, " + count(counts.late())
                    + " came after the time-out and " + count(counts.skipped()) + " were skipped by the game");
        }
        if (counts.duplicated() + counts.reordered() + counts.corrupt() > 0) {
            out.println("replies: " + count(counts.duplicated()) + " duplicated, " + count(counts.reordered())
                    + " reordered, " + count(counts.corrupt()) + " corrupt");
        }
    }

    private static void printLoad(RunCounts counts, PrintWriter out) {
        out.println("throughput " + fixed(counts.receivedPerSecond(), 0) + " messages/s, "
                + fixed(counts.downKbpsPerClient(), 2) + " kbit/s down per client");
        if (counts.snapshots() > 0) {
            out.println(fixed(counts.snapshotsPerClientSecond(), 1) + " snapshots/s per client, "
                    + fixed(counts.meanEntitiesInView(), 1) + " entities in view");
        }
        out.println(NumberFormats.clients(counts.clientsConnected()) + ", " + count(counts.connects())
                + (counts.connects() == 1 ? " connect" : " connects") + "; the generator used "
                + fixed(counts.generatorCpuCores(), 2)
                + " cores, and its sockets dropped " + count(counts.socketDrops()));
    }
}
