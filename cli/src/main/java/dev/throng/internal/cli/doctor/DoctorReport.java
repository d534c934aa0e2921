package dev.throng.internal.cli.doctor;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.throng.internal.base.SetupException;
import dev.throng.internal.cli.command.ExitCode;
import dev.throng.internal.cli.doctor.CheckResult.Status;
import dev.throng.internal.io.DriverSettings;
import dev.throng.internal.os.DriverKind;
import dev.throng.internal.protocol.cipher.CipherKind;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeoutException;

/** Runs checks one at a time and prints their results. Each runs on a thread that is abandoned if it hangs. */
public final class DoctorReport {
    private static final Duration CHECK_TIME_LIMIT = Duration.ofSeconds(90);
    private static final Duration PLAY_TIME = Duration.ofSeconds(2);

    private final PrintWriter out;
    private final Duration checkTimeLimit;
    private int fixCount;
    private int failureCount;

    /** The settings of the server that the machine is checked for. */
    public record Needs(
            DriverKind driver, DriverSettings sockets, CipherKind cipher, int clientsMax, long descriptorCount) {}

    DoctorReport(PrintWriter out, Duration checkTimeLimit) {
        this.out = out;
        this.checkTimeLimit = checkTimeLimit;
    }

    /** Returns the exit code. */
    public static int print(PrintWriter out, Needs needs, boolean runsSelfTest) {
        var report = new DoctorReport(out, CHECK_TIME_LIMIT);
        List<DoctorCheck> checks = new ArrayList<>(new MachineChecks(Path.of("/")).checksFor(needs));
        if (runsSelfTest) {
            checks.addAll(new SelfTest(needs, needs.driver()::open, PLAY_TIME).checks());
            return report.runSelfTest(checks);
        }
        report.run(checks);
        return report.fixCount + report.failureCount == 0 ? ExitCode.OK : ExitCode.FAILED;
    }

    /** A limit that should be raised does not fail the self-test. */
    int runSelfTest(List<DoctorCheck> checks) {
        run(checks);
        out.println();
        if (failureCount > 0) {
            out.println("self-test FAILED: see each line that starts with FAIL");
            return ExitCode.FAILED;
        }
        out.println("The times above include the JVM's warm-up. To measure a server, use throng load.");
        out.println("self-test passed" + (fixCount == 0 ? "" : ", but see each line that starts with FIX")
                + ". It ran over loopback, so no network card or firewall was tested.");
        return ExitCode.OK;
    }

    private void run(List<DoctorCheck> checks) {
        for (DoctorCheck check : checks) {
            var task = new FutureTask<>(check.body());
            Thread.ofPlatform().daemon().name("doctor").start(task);
            try {
                printResult(check, task.get(checkTimeLimit.toNanos(), NANOSECONDS));
            } catch (ExecutionException failure) {
                Throwable cause = failure.getCause();
                printResult(check, new CheckResult(Status.FAIL, describe(cause == null ? failure : cause), null));
            } catch (TimeoutException _) {
                printResult(
                        check,
                        new CheckResult(
                                Status.FAIL,
                                "the time ran out, so no later check was run",
                                "stop other work, and try again"));
                return;
            } catch (InterruptedException _) {
                Thread.currentThread().interrupt();
                printResult(check, new CheckResult(Status.FAIL, "interrupted", null));
                return;
            }
        }
    }

    /** A driver's own messages name a call and its error. Any other message might hold a path. */
    private static String describe(Throwable failure) {
        if (failure.getCause() instanceof LinkageError unloaded) {
            return describe(unloaded);
        }
        if (failure instanceof IOException || failure instanceof SetupException) {
            return String.valueOf(failure.getMessage());
        }
        StackTraceElement[] frames = failure.getStackTrace();
        return failure.getClass().getName() + (frames.length == 0 ? "" : " at " + frames[0]);
    }

    private void printResult(DoctorCheck check, CheckResult result) {
        fixCount += result.status() == Status.FIX ? 1 : 0;
        failureCount += result.status() == Status.FAIL ? 1 : 0;
        out.printf("%-4s %s: %s%n", result.status() == Status.OK ? "ok" : result.status(), check.name(), result.fact());
        if (result.fix() != null) {
            out.println("     " + result.fix());
        }
    }
}
