package dev.throng.internal.cli.doctor;

import java.util.concurrent.Callable;

/** A check that has not run yet. Its finding is printed after its name. */
record Check(String name, Callable<Finding> body) {}
