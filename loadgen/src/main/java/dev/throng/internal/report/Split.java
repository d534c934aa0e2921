package dev.throng.internal.report;

import dev.throng.internal.report.chart.Colour;
import dev.throng.internal.report.chart.StackedBars;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/** The mean of each of {@link Measure#PARTS} over some answers. */
record Split(String name, List<Double> meansNs) {
    private static final List<Colour> COLOURS =
            List.of(Colour.GREY, Colour.BLUE, Colour.ORANGE, Colour.GREEN, Colour.VERMILION, Colour.SKY);

    /** Over all answers and over the tail, or neither if the server did not say where the time went. */
    static List<Split> of(Run run) {
        if (Measure.PARTS.stream()
                .noneMatch(part ->
                        part != Measure.GENERATOR_LAG && run.histograms().has(part))) {
            return List.of();
        }
        Split all = of("all answers", part -> run.histograms().get(part).getMean());
        return run.tail().count() == 0 ? List.of(all) : List.of(all, of("slowest 1%", run.tail()::meanNs));
    }

    static Table tableOf(List<Split> splits) {
        List<String> header = new ArrayList<>(List.of("mean ms"));
        Measure.PARTS.forEach(part -> header.add(part.label()));
        header.add("total");
        var table = new Table(header);
        for (Split split : splits) {
            List<String> cells = new ArrayList<>(List.of(split.name));
            split.meansNs.forEach(meanNs -> cells.add(Figures.meanMs(meanNs)));
            cells.add(Figures.meanMs(split.meansNs.stream().reduce(0.0, Double::sum)));
            table.add(cells);
        }
        return table;
    }

    static StackedBars barsOf(List<Split> splits) {
        var bars = new StackedBars(
                "Mean of each part",
                IntStream.range(0, COLOURS.size())
                        .mapToObj(index ->
                                new StackedBars.Part(Measure.PARTS.get(index).label(), COLOURS.get(index)))
                        .toList());
        splits.forEach(split -> bars.add(
                split.name,
                split.meansNs.stream().map(meanNs -> meanNs / Figures.NS_PER_MS).toList()));
        return bars;
    }

    private static Split of(String name, ToDoubleFunction<Measure> meanNs) {
        return new Split(name, Measure.PARTS.stream().map(meanNs::applyAsDouble).toList());
    }
}
