package dev.throng.internal.report;

import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.HdrHistogram.Histogram;

/** A histogram of nanoseconds for each measure. They grow to hold any value. Not for sharing between threads. */
public final class Histograms {
    /** Values are kept to one part in a thousand. */
    public static final int DIGITS = 3;

    private final Map<Measure, Histogram> byMeasure = new EnumMap<>(Measure.class);

    /** The histogram itself, which is empty if nothing was added. */
    public Histogram get(Measure measure) {
        return byMeasure.computeIfAbsent(measure, _ -> new Histogram(DIGITS));
    }

    /** Adds the samples, and keeps no reference to the argument. */
    public Histograms add(Measure measure, Histogram samplesNs) {
        if (samplesNs.getTotalCount() > 0) {
            get(measure).add(samplesNs);
        }
        return this;
    }

    public Histograms add(Histograms other) {
        other.byMeasure.forEach(this::add);
        return this;
    }

    /** Empties every histogram, and keeps its memory for the next second. */
    public void reset() {
        byMeasure.values().forEach(Histogram::reset);
    }

    boolean has(Measure measure) {
        Histogram histogram = byMeasure.get(measure);
        return histogram != null && histogram.getTotalCount() > 0;
    }

    List<Measure> present() {
        return Arrays.stream(Measure.values()).filter(this::has).toList();
    }
}
