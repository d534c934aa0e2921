package dev.throng.internal.report;

import java.util.List;

/**
 * What the generator says of its own run, before any threshold.
 *
 * @param partial whether the run ended before its measured window did
 * @param problems why the outcome is not {@link Outcome#VALID}, a sentence each
 */
public record Conclusion(Outcome outcome, boolean partial, List<String> problems) {
    public static final Conclusion VALID = new Conclusion(Outcome.VALID, false, List.of());

    public Conclusion {
        problems = List.copyOf(problems);
    }
}
