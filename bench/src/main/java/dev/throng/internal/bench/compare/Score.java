package dev.throng.internal.bench.compare;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import java.util.stream.DoubleStream;

/** A contender's valid runs under one load. */
final class Score {
    /** One run. */
    record Sample(int round, double cpuUs, double p50Us, double p99Us, double p999Us, double lossPercent) {}

    /** A figure over the runs. */
    record Spread(double median, double min, double max) {
        static Spread of(DoubleStream figures) {
            double[] sorted = figures.sorted().toArray();
            int count = sorted.length;
            return new Spread((sorted[count / 2] + sorted[(count - 1) / 2]) / 2, sorted[0], sorted[count - 1]);
        }
    }

    final String name;
    final List<Sample> samples = new ArrayList<>();

    Score(String name) {
        this.name = name;
    }

    /** There must be a sample. */
    Spread spreadOf(ToDoubleFunction<Sample> figure) {
        return Spread.of(samples.stream().mapToDouble(figure));
    }

    /** Another's CPU over this one's, round by round, since the machine drifts. Empty if they share no round. */
    Optional<Spread> shareTakenBy(Score other) {
        double[] ratios = samples.stream()
                .flatMapToDouble(own -> other.samples.stream()
                        .filter(each -> each.round() == own.round())
                        .mapToDouble(each -> each.cpuUs() / own.cpuUs()))
                .toArray();
        return ratios.length == 0 ? Optional.empty() : Optional.of(Spread.of(DoubleStream.of(ratios)));
    }
}
