package dev.throng.internal.report;

import java.util.Locale;

/** The stages of a run, in order. */
public enum Phase {
    CONNECT,
    WARMUP,
    MEASURE,
    DRAIN;

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
