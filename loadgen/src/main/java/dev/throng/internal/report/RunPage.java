package dev.throng.internal.report;

import dev.throng.internal.report.chart.Colour;
import dev.throng.internal.report.chart.Html;
import dev.throng.internal.report.chart.LineChart.Stroke;
import dev.throng.internal.report.chart.Series;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The page of a run, a merged run or a set of repeats. */
public final class RunPage {
    private final Result result;
    private final Run run;
    private final Html html;

    private RunPage(Result result) {
        this.result = result;
        run = result.run();
        html = Page.begin(
                run.settings().scenario() + ", "
                        + Figures.clients(run.settings().clients()),
                Tables.verdict(run),
                run.passed());
    }

    /**
     * Writes the page, and returns warnings for the user. If the page goes to the result's own folder and that has no
     * excerpt of a server's logs yet, it gets one. No other file changes.
     *
     * @param serverLog if absent or from another time, the folder's excerpt is drawn
     */
    public static List<String> write(Result result, Path folder, @Nullable ServerLog serverLog) {
        boolean inPlace = RunFiles.isSame(folder, result.folder());
        if (!inPlace) {
            Page.requireNoResults(folder);
        }
        Timeline timeline = Timeline.read(result);
        ServerLog excerpt = ServerLog.excerptIn(result.folder());
        ServerLog.Reading reading =
                serverLog == null ? new ServerLog.Reading(false, List.of()) : serverLog.addTo(timeline);
        if (!reading.found()) {
            List<Result> owners = excerpt.exists() ? List.of(result) : result.repeats();
            owners.forEach(owner -> ServerLog.excerptIn(owner.folder()).addTo(timeline));
        } else if (serverLog != null && inPlace && !excerpt.exists()) {
            serverLog.copyTo(excerpt, timeline);
        }
        Page.write(folder, new RunPage(result).draw(timeline, reading.warnings()));
        return reading.warnings();
    }

    private Html draw(Timeline timeline, List<String> warnings) {
        drawTop(warnings);
        drawLatency();
        drawSplit();
        if (!result.repeats().isEmpty()) {
            Tables.repeats(result).drawTo(html.element("h2", "Repeats"));
        }
        if (!run.shards().isEmpty()) {
            Tables.shards(run).drawTo(html.element("h2", "Generators"));
        }
        drawTime(timeline);
        Page.facts(html.element("h2", "Counts of the measured window"), countsOf(run.counts()));
        Map<String, String> settings = run.settings().described();
        settings.values().removeIf(Settings.NONE::equals);
        Page.facts(html.element("h2", "Settings"), settings);
        html.element("h2", "Command and machine");
        if (run.shards().isEmpty()) {
            Page.origin(html, run.origin());
        }
        run.shards().forEach(shard -> Page.origin(html, shard.origin()));
        return html;
    }

    private void drawTop(List<String> warnings) {
        Settings settings = run.settings();
        Page.note(
                html,
                settings.target() + " over " + settings.transport() + ", "
                        + Figures.fixed(run.counts().measuredSeconds(), 1) + " s measured"
                        + (result.repeats().isEmpty()
                                ? ""
                                : " in " + result.repeats().size() + " runs, pooled")
                        + (run.shards().isEmpty() ? "" : " by " + run.shards().size() + " generators, merged"));
        List<Notice> notices = new ArrayList<>(Notice.about(run));
        run.conclusion().problems().forEach(problem -> notices.add(new Notice(true, "Problem", problem)));
        warnings.forEach(warning -> notices.add(Notice.warning(warning)));
        Page.notices(html, notices);
        html.open("div", "class", "tiles");
        for (Percentile percentile : List.of(Percentile.P50, Percentile.P99, Percentile.P999, Percentile.MAX)) {
            drawTile(percentile.label() + ", ms", Figures.ms(percentile, run.latencyNs()));
        }
        drawTile("loss", Tables.loss(run));
        drawTile("answers/s", Figures.fixed(run.counts().receivedPerSecond(), 0));
        html.close();
        Tables.checks(run).drawTo(html);
    }

    private void drawTile(String name, String figure) {
        html.open("div").text(name).element("b", figure).close();
    }

    private void drawLatency() {
        var curves = new Curves(List.of(run));
        for (int index = 0; index < result.repeats().size(); index++) {
            curves.add(
                    index == 0 ? "each run" : "",
                    Colour.GREY,
                    Stroke.SOLID,
                    result.repeats().get(index).run().latencyNs());
        }
        curves.add(
                "from the actual send",
                Colour.ORANGE,
                Stroke.WIDE,
                run.histograms().get(Measure.FROM_SEND));
        curves.add("from the planned time", Colour.BLUE, Stroke.SOLID, run.latencyNs());
        curves.mark(run.thresholds());
        curves.shadeLoss(run.counts());
        curves.drawTo(html.element("h2", "Latency"));
        Tables.percentiles(run).drawTo(html);
    }

    private void drawSplit() {
        List<Split> splits = Split.of(run);
        if (splits.isEmpty()) {
            return;
        }
        Split.barsOf(splits).drawTo(html.element("h2", "What is in the tail"));
        Split.tableOf(splits).drawTo(html);
        boolean added = !run.shards().isEmpty() || !result.repeats().isEmpty();
        Page.note(
                html,
                "The parts' means add up to the mean latency; their percentiles do not add up."
                        + (added ? " The slowest 1% are those of each run or generator, taken together." : ""));
    }

    private void drawTime(Timeline timeline) {
        html.element("h2", "Over time");
        boolean thinned = timeline.secondsAt(timeline.endMs()) > Series.SLICES;
        Page.note(
                html,
                "Shaded time is not measured. A message shows as lost when it is given up, a time-out after it was due."
                        + (thinned ? " Of each stretch, the lowest and the highest second are drawn." : ""));
        new TimeCharts(timeline).drawTo(html);
    }

    private static Map<String, String> countsOf(Counts counts) {
        Map<String, String> facts = new LinkedHashMap<>();
        facts.put("planned", Figures.count(counts.planned()));
        facts.put("sent", Figures.count(counts.sent()));
        facts.put("received", Figures.count(counts.received()));
        facts.put("lost", Figures.count(counts.lost()));
        facts.put("lost, never sent", Figures.count(counts.unsent()));
        facts.put("lost, answered late", Figures.count(counts.late()));
        facts.put("lost, skipped by the game", Figures.count(counts.skipped()));
        facts.put("duplicated", Figures.count(counts.duplicated()));
        facts.put("reordered", Figures.count(counts.reordered()));
        facts.put("corrupt", Figures.count(counts.corrupt()));
        facts.put("clients connected", Figures.count(counts.clientsConnected()));
        facts.put("connects", Figures.count(counts.connects()));
        facts.put("down per client", Figures.fixed(counts.downKbpsPerClient(), 2) + " kbit/s");
        facts.put("generator CPU", Figures.fixed(counts.generatorCpuCores(), 2) + " cores");
        facts.put("generator's socket drops", Figures.count(counts.socketDrops()));
        if (counts.snapshots() > 0) {
            facts.put("snapshots per client", Figures.fixed(counts.snapshotsPerClientSecond(), 1) + "/s");
            facts.put("entities in view", Figures.fixed(counts.meanEntitiesInView(), 1));
        }
        return facts;
    }
}
