package dev.throng.internal.report;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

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

    /** The worst of several, with each problem under the name of the run that had it. */
    static Conclusion of(List<Result> members, Function<Result, String> name) {
        Outcome outcome = Outcome.VALID;
        boolean partial = false;
        List<String> problems = new ArrayList<>();
        for (Result member : members) {
            Conclusion own = member.run().conclusion();
            outcome = outcome.worse(own.outcome);
            partial |= own.partial;
            own.problems.forEach(problem -> problems.add(name.apply(member) + ": " + problem));
        }
        return new Conclusion(outcome, partial, problems);
    }
}
