package dev.throng.internal.cli.doctor;

import org.jspecify.annotations.Nullable;

/** One line of the report. Users send reports in, so a finding names no host, address, user or folder of theirs. */
record Finding(Status status, String fact, @Nullable String fix) {
    enum Status {
        OK,
        /** A server would run, but not as well as it could. */
        FIX,
        /** Something does not work. */
        FAIL
    }

    static Finding ok(String fact) {
        return new Finding(Status.OK, fact, null);
    }

    static Finding of(boolean isFine, String fact, String fix) {
        return isFine ? ok(fact) : new Finding(Status.FIX, fact, fix);
    }

    static Finding ofTest(boolean hasPassed, String fact, String fix) {
        return hasPassed ? ok(fact) : new Finding(Status.FAIL, fact, fix);
    }
}
