package dev.throng.internal.load;

import dev.throng.internal.base.SetupException;
import dev.throng.internal.load.measure.MessageTracker;
import dev.throng.internal.load.plan.GeneratorConfig;
import dev.throng.internal.load.plan.LoadPlan;
import dev.throng.internal.load.plan.LoadScenario;
import dev.throng.internal.load.plan.LoadTransport;
import dev.throng.internal.load.plan.PhaseDurations;
import dev.throng.internal.os.DriverKind;
import dev.throng.internal.os.EphemeralPorts;
import dev.throng.internal.os.HostOs;
import java.net.DatagramSocket;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;

/** Checks that this machine can run a plan. Each refusal gives the figure and the fix. */
public final class PreflightCheck {
    /** More threads than cores only add lag, but a few do no harm. */
    private static final int THREADS_ALWAYS_ALLOWED = 4;

    private static final long BASE_HEAP_BYTES = 24 << 20;
    private static final Duration START_AHEAD_MAX = Duration.ofHours(1);

    private PreflightCheck() {}

    /** Throws a {@link SetupException} if this machine cannot run the plan. */
    public static void check(LoadPlan plan) {
        int socketCount = plan.ownClients() + plan.spareSockets();
        HostOs.requireDescriptors(socketCount, "--clients");
        // Reading Windows' range starts a process, which a small run can do without.
        if (HostOs.CURRENT != HostOs.WINDOWS || socketCount > EphemeralPorts.COUNT_MIN) {
            EphemeralPorts.read(
                            plan.transport() == LoadTransport.TCP, plan.target().getAddress() instanceof Inet6Address)
                    .ifPresent(ports -> checkPorts(socketCount, ports, plan.generator()));
        }
        checkHeap(plan);
        checkThreads(plan);
        plan.generator().sources().forEach(source -> checkSource(source, plan.target()));
        checkStart(plan.timing());
    }

    private static void checkPorts(int socketCount, EphemeralPorts ports, GeneratorConfig generator) {
        // Windows gives each address a range of its own only with SO_PORT_SCALABILITY, which the JDK cannot set.
        boolean hasRangePerSource = HostOs.CURRENT != HostOs.WINDOWS || generator.driver() != DriverKind.NIO;
        long rangeCount = hasRangePerSource ? Math.max(1, generator.sources().size()) : 1;
        if (socketCount > ports.count() * rangeCount) {
            throw new SetupException(socketCount + " local ports are needed, but there are "
                    + (rangeCount == 1 ? "" : rangeCount + " times ") + ports + "; "
                    + (hasRangePerSource ? "add addresses with --source, " : "") + ports.fix()
                    + ", or lower --clients");
        }
    }

    /** The estimate is a minimum, since a bot's mirror grows with what the bot sees. */
    private static void checkHeap(LoadPlan plan) {
        long clientBytes = switch (plan.scenario()) {
            case LoadScenario.Echo _ -> 1 << 10;
            case LoadScenario.Ping _ -> 4 << 10;
            case LoadScenario.Bots _ -> 16 << 10;
        };
        long neededBytes = BASE_HEAP_BYTES + plan.ownClients() * clientBytes;
        long heapBytes = Runtime.getRuntime().maxMemory();
        if (neededBytes > heapBytes) {
            throw new SetupException("at least " + (neededBytes >> 20) + " MiB of heap are needed, but the limit is "
                    + (heapBytes >> 20) + " MiB; raise -Xmx in THRONG_JAVA_OPTS, or lower --clients");
        }
    }

    private static void checkThreads(LoadPlan plan) {
        int coreCount = Runtime.getRuntime().availableProcessors();
        if (plan.generator().threads() > Math.max(THREADS_ALWAYS_ALLOWED, coreCount)) {
            throw new SetupException("--threads is " + plan.generator().threads() + ", but this process may use "
                    + coreCount + " cores; lower it");
        }
        double threadRate = plan.traffic().rate() * plan.shares().getFirst().count();
        double awaitedCount = threadRate * plan.timing().timeout().toNanos() / 1e9;
        if (awaitedCount > MessageTracker.SPAN_MAX && !plan.isClosedLoop()) {
            throw new SetupException("a thread could await " + (long) awaitedCount + " answers, but holds "
                    + MessageTracker.SPAN_MAX + "; lower --timeout or --rate, or raise --threads");
        }
    }

    private static void checkSource(InetAddress source, InetSocketAddress target) {
        String name = "--source " + source.getHostAddress();
        if (source instanceof Inet6Address != target.getAddress() instanceof Inet6Address) {
            throw new SetupException(name + " and the server must both be IPv4, or both IPv6");
        }
        try {
            new DatagramSocket(0, source).close();
        } catch (SocketException failure) {
            throw new SetupException(name + " is not an address of this machine; add it to an interface", failure);
        }
    }

    private static void checkStart(PhaseDurations timing) {
        Instant now = Instant.now().truncatedTo(ChronoUnit.SECONDS);
        Instant startAt = timing.startAt();
        if (startAt != null
                && (startAt.isBefore(now.plus(timing.warmup())) || startAt.isAfter(now.plus(START_AHEAD_MAX)))) {
            throw new SetupException("--start-at is " + startAt + " and it is now " + now
                    + "; leave time to connect and for --warmup, and at most an hour");
        }
    }
}
