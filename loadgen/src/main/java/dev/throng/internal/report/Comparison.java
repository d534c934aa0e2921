package dev.throng.internal.report;

import dev.throng.internal.io.SetupException;
import dev.throng.internal.report.chart.Colour;
import dev.throng.internal.report.chart.Html;
import dev.throng.internal.report.chart.LineChart.Stroke;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** Results side by side, lettered from A. Each of the others is judged against A. */
public final class Comparison {
    /** As many as there are colours that can be told apart. */
    public static final int RESULTS_MAX = Colour.values().length;

    private record Side(String letter, Colour colour, Result result) {
        Run run() {
            return result.run();
        }
    }

    private final List<Side> sides;

    public Comparison(List<Result> results) {
        if (results.size() < 2 || results.size() > RESULTS_MAX) {
            throw new SetupException("a comparison takes from 2 to " + RESULTS_MAX + " folders, not " + results.size());
        }
        sides = IntStream.range(0, results.size())
                .mapToObj(index -> new Side(
                        Character.toString('A' + index),
                        List.of(Colour.values()).get(index),
                        results.get(index)))
                .toList();
    }

    public void printTo(PrintWriter out) {
        TextReport.printNotices(notices(), out);
        overview().printTo(out);
        differences().forEach(table -> table.printTo(out));
        out.flush();
    }

    public void writePage(Path folder) {
        Page.requireNoResults(folder);
        Html html = Page.begin("Comparison", "", true);
        Page.notices(html, notices());
        for (Side side : sides) {
            side.run()
                    .conclusion()
                    .problems()
                    .forEach(problem ->
                            Page.notices(html, List.of(new Notice(true, "Problem", problem).of(side.letter))));
        }
        overview().drawTo(html);
        var curves = new Curves(sides.stream().map(Side::run).toList());
        sides.forEach(side -> curves.add(
                side.letter + ": " + side.result.folder(),
                side.colour,
                Stroke.SOLID,
                side.run().latencyNs()));
        curves.drawTo(html.element("h2", "Latency"));
        differences().forEach(table -> table.drawTo(html));
        Page.note(html, "A difference is within the repeats' range if the two ranges overlap.");
        drawSplits(html);
        settings().drawTo(html.element("h2", "Settings and machines"));
        sides.forEach(side ->
                html.element("pre", side.letter + ": " + side.run().origin().command()));
        Page.write(folder, html);
    }

    private List<Notice> notices() {
        List<Notice> notices = new ArrayList<>();
        sides.forEach(side -> Notice.about(side.run()).forEach(notice -> notices.add(notice.of(side.letter))));
        Run baseline = sides.getFirst().run();
        for (Side side : others()) {
            List<String> differences = side.run().settings().differencesFrom(baseline.settings(), Set.of("start at"));
            if (!differences.isEmpty()) {
                notices.add(
                        Notice.warning(side.letter + "'s settings differ from A's: " + String.join("; ", differences)));
            }
            Origin origin = side.run().origin();
            if (!origin.cpu().equals(baseline.origin().cpu())
                    || origin.cores() != baseline.origin().cores()) {
                notices.add(Notice.warning(side.letter + "'s generator ran on another kind of machine than A's"));
            }
        }
        return notices;
    }

    private Table overview() {
        var table = new Table(List.of("name", "folder", "runs", "clients", "answers/s", "kbit/s down", "verdict"));
        for (Side side : sides) {
            Counts counts = side.run().counts();
            table.add(List.of(
                    side.letter,
                    side.result.folder().toString(),
                    Figures.count(side.result.singles().size()),
                    Figures.count(counts.clientsConnected()),
                    Figures.fixed(counts.receivedPerSecond(), 0),
                    Figures.fixed(counts.downKbpsPerClient(), 2),
                    Tables.verdict(side.run())));
        }
        return table;
    }

    private List<Table> differences() {
        Side baseline = sides.getFirst();
        return others().stream()
                .map(side -> Difference.tableOf(baseline.letter, baseline.result, side.letter, side.result))
                .toList();
    }

    private void drawSplits(Html html) {
        List<Split> splits = sides.stream()
                .flatMap(side -> Split.of(side.run()).stream()
                        .map(split -> new Split(side.letter + ": " + split.name(), split.meansNs())))
                .toList();
        if (!splits.isEmpty()) {
            Split.barsOf(splits).drawTo(html.element("h2", "What is in the tail"));
            Split.tableOf(splits).drawTo(html);
        }
    }

    private Table settings() {
        List<String> header = new ArrayList<>(List.of(""));
        Map<String, List<String>> rows = new LinkedHashMap<>();
        for (Side side : sides) {
            header.add(side.letter);
            Map<String, String> facts = side.run().settings().described();
            facts.putAll(Page.described(side.run().origin()));
            facts.forEach((name, value) -> rows.computeIfAbsent(name, _ -> new ArrayList<>(List.of(name)))
                    .add(value));
        }
        var table = new Table(header);
        rows.values().forEach(table::add);
        return table;
    }

    private List<Side> others() {
        return sides.subList(1, sides.size());
    }
}
