package dev.throng.internal.cli.doctor;

import org.jspecify.annotations.Nullable;

/** One line of the report. Users send reports in, so a result names no host, address, user or folder of theirs. */
record CheckResult(Status status, String fact, @Nullable String fix) {
    enum Status {
        OK,
        /** A server would run, but not as well as it could. */
        FIX,
        /** Something does not work. */
        FAIL
    }

    static CheckResult ok(String fact) {
        return new CheckResult(Status.OK, fact, null);
    }

    static CheckResult of(boolean isFine, String fact, String fix) {
        return isFine ? ok(fact) : new CheckResult(Status.FIX, fact, fix);
    }

    static CheckResult ofTest(boolean hasPassed, String fact, String fix) {
        return hasPassed ? ok(fact) : new CheckResult(Status.FAIL, fact, fix);
    }
}
