package dev.throng.internal.report;

import dev.throng.internal.base.SetupException;
import dev.throng.internal.report.files.ResultFiles;
import dev.throng.internal.report.model.RunOutcome;
import dev.throng.internal.report.model.RunResult;
import dev.throng.internal.report.model.Threshold;
import dev.throng.internal.report.render.ComparisonReport;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * Several results, all judged by the same thresholds. The first is the baseline of the others.
 *
 * @param firstCounts whether the first result's verdict is part of the whole's
 * @param notes what the reader must know about the choice of thresholds
 */
public record RunComparison(List<RunResult> results, boolean firstCounts, List<String> notes) {
    /**
     * Judges the results, and refuses a first one that is unfit for a limit on a change.
     *
     * @param given the thresholds; if there are none, each result is judged by those of all that count
     * @param firstCounts false if the first result was named as a baseline
     */
    public static RunComparison of(List<RunResult> results, List<Threshold> given, boolean firstCounts) {
        List<String> notes = new ArrayList<>();
        List<Threshold> thresholds = given.isEmpty() ? ownThresholds(results, firstCounts, notes) : given;
        if (!firstCounts) {
            notes.addAll(notesOnBaseline(thresholds));
        }
        var baseline = new Baseline(results.getFirst());
        List<RunResult> judged = new ArrayList<>(List.of(baseline.result().judgedBy(Threshold.levelsOf(thresholds))));
        for (RunResult result : results.subList(1, results.size())) {
            if (ResultFiles.isSame(result.folder(), baseline.result().folder())
                    && thresholds.stream().anyMatch(Threshold::limitsChange)) {
                throw new SetupException(result.folder() + " cannot be its own baseline");
            }
            Baseline.requireRepeats(
                    thresholds, result.singles().size(), result.folder().toString());
            baseline.requireSamePlayerLimit(
                    thresholds, result.run().details().players().limit());
            judged.add(result.judgedBy(baseline.bind(thresholds, result.run().settings())));
        }
        return new RunComparison(judged, firstCounts, notes);
    }

    /** Sets a result that has just been judged beside its baseline. */
    public static RunComparison ofJudged(Baseline baseline, RunResult result) {
        List<Threshold> thresholds = result.run().thresholds();
        return new RunComparison(
                List.of(baseline.result().judgedBy(Threshold.levelsOf(thresholds)), result),
                false,
                notesOnBaseline(thresholds));
    }

    /** The results that decide the exit code. */
    public List<RunResult> counted() {
        return results.subList(firstCounts ? 0 : 1, results.size());
    }

    public RunOutcome verdict() {
        return counted().stream().map(result -> result.run().verdict()).reduce(RunOutcome.VALID, RunOutcome::worse);
    }

    public ComparisonReport report() {
        return new ComparisonReport(results, notes);
    }

    private static List<String> notesOnBaseline(List<Threshold> thresholds) {
        return thresholds.stream().anyMatch(Threshold::limitsChange)
                ? List.of()
                : List.of("no threshold limits a change, as \"p99 < +10%\" does, so the baseline decides nothing");
    }

    private static List<Threshold> ownThresholds(List<RunResult> results, boolean firstCounts, List<String> notes) {
        Predicate<Threshold> applies = threshold -> !firstCounts || !threshold.limitsChange();
        Map<String, Threshold> byText = new LinkedHashMap<>();
        for (RunResult result : results.subList(firstCounts ? 0 : 1, results.size())) {
            for (Threshold threshold : result.run().thresholds()) {
                if (applies.test(threshold)) {
                    byText.putIfAbsent(threshold.text(), threshold);
                } else {
                    notes.add(threshold + " of " + result.folder() + " is left out; --baseline applies it");
                }
            }
        }
        boolean differ = results.stream()
                        .map(result -> result.run().thresholds().stream()
                                .filter(threshold -> !threshold.limitsChange())
                                .map(Threshold::text)
                                .collect(Collectors.toSet()))
                        .distinct()
                        .count()
                > 1;
        if (differ) {
            notes.add("the runs were made with different thresholds, and here all are judged by "
                    + (byText.isEmpty() ? "none" : String.join(", ", byText.keySet()))
                    + "; --threshold chooses others");
        }
        return List.copyOf(byText.values());
    }
}
