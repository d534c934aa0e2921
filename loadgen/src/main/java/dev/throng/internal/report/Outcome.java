package dev.throng.internal.report;

import java.util.Locale;

/** Whether a run's figures describe the server. Of several runs, the one that comes last here speaks for all. */
public enum Outcome {
    VALID,
    /** The generator itself fell behind. */
    INVALID,
    /** A client never connected or dropped out, replies were wrong or absent, or the run was interrupted. */
    FAILED;

    public Outcome worse(Outcome other) {
        return compareTo(other) >= 0 ? this : other;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
