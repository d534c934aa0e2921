package dev.throng.internal.cli.doctor;

import java.util.concurrent.Callable;

/** A check that has not run yet. Its result is printed after its name. */
record DoctorCheck(String name, Callable<CheckResult> body) {}
