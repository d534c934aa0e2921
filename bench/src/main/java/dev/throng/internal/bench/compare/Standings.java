package dev.throng.internal.bench.compare;

import dev.throng.internal.report.chart.Html;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** The scores under one load, as a table and as a chart. The first is Throng's. */
record Standings(Work work, List<Score> scores, int roundCount) {
    private static final double LABEL_WIDTH = 180;
    private static final double BAR_WIDTH = 460;
    private static final double ROW_HEIGHT = 28;

    /** In Markdown: each figure's median, and its range. */
    String table() {
        var table = new StringBuilder("""
                | %s | Valid runs | CPU, µs a message | Throng's over it | p50, µs | p99 | p99.9 | Most lost |
                |---|---|---|---|---|---|---|---|
                """.formatted(work));
        for (Score score : scores) {
            List<String> cells = new ArrayList<>(List.of(score.name, score.samples.size() + " of " + roundCount));
            if (!score.samples.isEmpty()) {
                cells.add(spell("%.1f", score.spreadOf(Score.Sample::cpuUs)));
                cells.add(
                        score.equals(scores.getFirst())
                                ? ""
                                : score.shareTakenBy(scores.getFirst())
                                        .map(ratio -> spell("%.2f", ratio))
                                        .orElse(""));
                cells.add(spell("%,.0f", score.spreadOf(Score.Sample::p50Us)));
                cells.add(spell("%,.0f", score.spreadOf(Score.Sample::p99Us)));
                cells.add(spell("%,.0f", score.spreadOf(Score.Sample::p999Us)));
                cells.add(String.format(
                        Locale.ROOT,
                        "%.2f%%",
                        score.spreadOf(Score.Sample::lossPercent).max()));
            }
            table.append("| ").append(String.join(" | ", cells)).append(" |\n");
        }
        return table.toString();
    }

    /** In SVG: a bar for each median of the CPU, and a line for its range. */
    String chart() {
        List<Score> scored =
                scores.stream().filter(score -> !score.samples.isEmpty()).toList();
        double scale = BAR_WIDTH
                / scored.stream()
                        .mapToDouble(
                                score -> score.spreadOf(Score.Sample::cpuUs).max())
                        .reduce(1, Math::max);
        Html svg = new Html()
                .open(
                        "svg",
                        "xmlns",
                        "http://www.w3.org/2000/svg",
                        "width",
                        LABEL_WIDTH + BAR_WIDTH + 60,
                        "height",
                        ROW_HEIGHT * (scored.size() + 1.5),
                        "font-family",
                        "sans-serif",
                        "font-size",
                        14);
        svg.element("rect", "", "width", "100%", "height", "100%", "fill", "white");
        svg.element("text", work + ": the server's CPU for each message, in µs. Median and range.", "x", 10, "y", 20);
        double y = ROW_HEIGHT / 2;
        for (Score score : scored) {
            y += ROW_HEIGHT;
            Score.Spread cpuUs = score.spreadOf(Score.Sample::cpuUs);
            double endX = LABEL_WIDTH + scale * cpuUs.max();
            svg.element("text", score.name, "x", 10, "y", y + 5);
            svg.element(
                    "rect",
                    "",
                    "x",
                    LABEL_WIDTH,
                    "y",
                    y - 9,
                    "width",
                    scale * cpuUs.median(),
                    "height",
                    18,
                    "fill",
                    score.equals(scores.getFirst()) ? "#0072b2" : "#bbbbbb");
            svg.element(
                    "line",
                    "",
                    "x1",
                    LABEL_WIDTH + scale * cpuUs.min(),
                    "x2",
                    endX,
                    "y1",
                    y,
                    "y2",
                    y,
                    "stroke",
                    "black");
            svg.element("text", String.format(Locale.ROOT, "%.1f", cpuUs.median()), "x", endX + 8, "y", y + 5);
        }
        return svg.finish();
    }

    private static String spell(String form, Score.Spread spread) {
        return String.format(
                Locale.ROOT, form + " (" + form + "–" + form + ")", spread.median(), spread.min(), spread.max());
    }
}
