package dev.throng.internal.load;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.throng.internal.io.SocketAddressBuffer;
import dev.throng.internal.load.plan.LoadPlan;
import dev.throng.internal.load.plan.LoadScenario;
import dev.throng.internal.report.model.NumberFormats;
import dev.throng.internal.report.model.RunCounts;
import dev.throng.internal.report.model.RunOutcome;
import dev.throng.internal.report.model.RunValidity;
import dev.throng.net.EndReason;
import dev.throng.net.Ending;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether a finished run's figures can be trusted.
 *
 * @param firstEnding why the first refused or dropped client lost its connection
 * @param busiestCores the CPU time of the busiest thread, over the window's length
 */
record ValidityCheck(
        LoadPlan plan,
        @Nullable EarlyStopReason earlyStop,
        RunCounts counts,
        long refused,
        long dropped,
        @Nullable Ending firstEnding,
        Histogram lagNs,
        double busiestCores,
        double stalledSeconds) {
    /** A run is invalid if more than one send in a hundred left later than this. */
    private static final Duration LAG_P99_MAX = Duration.ofMillis(25);

    /** A closed loop has no lag to judge by, so it is invalid if a thread was busier than this. */
    private static final double CLOSED_LOOP_CORES_MAX = 0.9;

    /** A closed loop is also invalid if a thread stalled for more than this fraction of the window. */
    private static final double CLOSED_LOOP_STALLED_MAX = 0.05;

    private static final double IDLE_CORES_MAX = 0.25;

    RunValidity conclude() {
        List<String> failures = failures();
        List<String> shortfalls = shortfalls();
        if (failures.isEmpty() && shortfalls.isEmpty() && counts.received() == 0) {
            failures.add("no message was answered in time");
        }
        RunOutcome outcome =
                !failures.isEmpty() ? RunOutcome.FAILED : shortfalls.isEmpty() ? RunOutcome.VALID : RunOutcome.INVALID;
        // A generator that is seconds behind makes its own clients time out.
        if (earlyStop == EarlyStopReason.FELL_BEHIND) {
            return new RunValidity(RunOutcome.INVALID, true, shortfalls);
        }
        return new RunValidity(outcome, earlyStop != null, failures.isEmpty() ? shortfalls : failures);
    }

    private List<String> failures() {
        List<String> failures = new ArrayList<>();
        String cause = firstEnding == null ? "" : ", the first with " + firstEnding;
        if (earlyStop == EarlyStopReason.INTERRUPTED) {
            failures.add("the run was interrupted, so these figures are partial");
        } else if (earlyStop == EarlyStopReason.SERVER_SILENT) {
            failures.add("the server stopped answering, so these figures are partial");
        } else if (earlyStop == EarlyStopReason.MISSED_START) {
            failures.add("only " + counts.clientsConnected() + " of " + plan.ownClients()
                    + " clients had connected by --start-at; name a later time");
        }
        if (counts.corrupt() > 0) {
            failures.add(counts.corrupt() + " replies differed from what was sent; is it an echo server?");
        } else if (earlyStop == EarlyStopReason.NOT_CONNECTED && counts.clientsConnected() < plan.ownClients()) {
            failures.add(notConnected() + cause + hint());
        } else if (earlyStop == EarlyStopReason.NOT_CONNECTED || refused > 0) {
            failures.add("of the clients that joined during the run, " + whyNotConnected() + cause);
        }
        if (dropped > 0) {
            failures.add(NumberFormats.clients(dropped) + " lost their connection" + cause);
        }
        return failures;
    }

    private String notConnected() {
        return counts.clientsConnected() + " of " + plan.ownClients() + " clients connected to "
                + SocketAddressBuffer.of(plan.target()) + " over " + plan.transport() + ": " + whyNotConnected();
    }

    private String whyNotConnected() {
        return refused > 0
                ? refused + (firstEnding == null ? " were refused" : " failed")
                : "no answer came for " + GeneratorThread.CONNECT_PATIENCE.toSeconds() + " s";
    }

    private String hint() {
        if (firstEnding != null) {
            return firstEnding.reason() == EndReason.TOKEN_REFUSED
                    ? "; through a relay, name the server in --token-address"
                    : "";
        }
        return plan.scenario() instanceof LoadScenario.Secure
                ? "; is the game running, with the same key and --protocol-id?"
                : "; is the server running, and has it room?";
    }

    private List<String> shortfalls() {
        List<String> shortfalls = new ArrayList<>();
        String fix = String.format(
                Locale.ROOT,
                "; its busiest thread had %.0f%% of a core. %s",
                100 * busiestCores,
                busiestCores < IDLE_CORES_MAX
                        ? "So it was kept from running, or a burst was too dense"
                        : "Lower the load, or give the generator more cores and --threads");
        long lagP99Ns = lagNs.getValueAtPercentile(99);
        if (earlyStop == EarlyStopReason.FELL_BEHIND) {
            shortfalls.add("the generator fell " + GeneratorThread.LAG_LIMIT.toSeconds()
                    + " s behind its schedule and stopped" + fix);
        } else if (lagP99Ns > LAG_P99_MAX.toNanos()) {
            shortfalls.add("the generator sent 1% of its messages " + Math.ceilDiv(lagP99Ns, 1_000_000)
                    + " ms or more late, and " + LAG_P99_MAX.toMillis() + " ms is the limit" + fix);
        } else if (lagNs.getMaxValue() >= plan.timing().timeout().toNanos()) {
            shortfalls.add("the generator stalled for " + NANOSECONDS.toMillis(lagNs.getMaxValue())
                    + " ms, which is past --timeout, and so caused loss itself" + fix);
        } else if (plan.isClosedLoop() && busiestCores > CLOSED_LOOP_CORES_MAX) {
            shortfalls.add("the generator set this throughput, and not the server" + fix);
        } else if (plan.isClosedLoop() && stalledSeconds > CLOSED_LOOP_STALLED_MAX * counts.measuredSeconds()) {
            shortfalls.add("the generator stood still for " + Math.round(1000 * stalledSeconds) + " ms" + fix);
        }
        if (counts.socketDrops() > 0) {
            shortfalls.add("the generator's own sockets dropped " + counts.socketDrops() + " datagrams" + fix);
        }
        return shortfalls;
    }
}
