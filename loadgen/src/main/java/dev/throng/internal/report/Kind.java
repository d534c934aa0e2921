package dev.throng.internal.report;

import java.util.Locale;

/** What a folder with a summary holds. */
enum Kind {
    RUN,
    REPEATS,
    CAPACITY;

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
