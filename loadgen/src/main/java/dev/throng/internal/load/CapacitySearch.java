package dev.throng.internal.load;

import java.util.OptionalInt;

/** Chooses how many clients to try next: twice or half as many until one count passes and one fails, then between. */
final class CapacitySearch {
    /** It ends when the most that passed is this close to the fewest that did not. */
    private static final double PRECISION = 0.05;

    private final int ceiling;
    private int passed;
    private int failed = Integer.MAX_VALUE;

    CapacitySearch(int ceiling) {
        this.ceiling = ceiling;
    }

    /** Takes a step's verdict, and returns the next step's clients. */
    OptionalInt after(int clients, boolean hasPassed) {
        passed = hasPassed ? clients : passed;
        failed = hasPassed ? failed : clients;
        if (passed >= ceiling || failed - passed <= Math.max(1, PRECISION * passed)) {
            return OptionalInt.empty();
        }
        return OptionalInt.of(failed == Integer.MAX_VALUE ? Math.min(2 * passed, ceiling) : (passed + failed) / 2);
    }
}
