package dev.throng.internal.cli;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.throng.internal.cli.command.ExitCode;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * A tick's burst on a half-used link of 100 Mbit/s, from the send buffer that a stock wmem_max grants. The server and
 * the generator each have a network namespace of their own, which needs root.
 */
@Tag("full")
@EnabledOnOs(OS.LINUX)
class SendBufferIT {
    private static final int STOCK_BUFFER_BYTES = 212_992;
    private static final long SYS_PIDFD_OPEN = 434;
    private static final long SYS_PIDFD_GETFD = 438;
    private static final int SOL_SOCKET = 1;
    private static final int SO_SNDBUF = 7;

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"epoll", "nio"})
    void aBurstThatOverfillsAStockBufferLosesNothing(String driver) throws Throwable {
        try (Product near = newNamespace();
                Product far = newNamespace()) {
            run(near, "ip link add near up type veth peer name far netns " + far.process.pid());
            run(near, "ip address add 198.18.0.1/24 dev near");
            run(near, "tc qdisc add dev near root tbf rate 100mbit burst 16kb limit 8mb");
            run(far, "ip address add 198.18.0.2/24 dev far");
            run(far, "ip link set far up");
            String serve = "serve --game tick-echo --tick-rate 20 --bind 0.0.0.0 --port 7777 --admin-port 7778"
                    + " --io-threads 1 --max-clients 3000 --io " + driver;
            try (Product server = startThrong(near, serve)) {
                server.awaitPort();
                shrinkSendBuffers(server.process.pid());
                // After a long stall of the machine, more is due than the link can carry in time.
                Waits.untilPasses(() -> assertARunLosesNothing(near, far));
            }
        }
    }

    private void assertARunLosesNothing(Product near, Product far) throws Exception {
        String failed = "throng_drops_total{reason=\"send_failed\"}";
        String delayed = "throng_delayed_sends_total";
        String before = metrics(near);
        Path out = Files.createTempDirectory(folder, "run");
        String load = "load 198.18.0.1:7777 --scenario echo --transport udp --clients 300 --rate 20 --size 1100"
                + " --threads 1 --warmup 1s --duration 1s --out " + out;
        try (Product generator = startThrong(far, load)) {
            assertThat(generator.exitCode()).as(generator.output()).isIn(ExitCode.OK, ExitCode.INVALID_RUN);
        }
        String after = metrics(near);
        JsonNode summary = Product.readSummary(out);

        assertThat(valueOf(delayed, after)).as(delayed).isGreaterThan(valueOf(delayed, before));
        assertThat(valueOf(failed, after)).as(failed).isEqualTo(valueOf(failed, before));
        assertThat(summary.get("received").asInt())
                .isPositive()
                .isEqualTo(summary.get("sent").asInt());
    }

    private static String metrics(Product namespace) throws Exception {
        return run(namespace, "curl --silent --noproxy * http://127.0.0.1:7778/metrics");
    }

    private static double valueOf(String series, String metrics) {
        Matcher line =
                Pattern.compile("(?m)^" + Pattern.quote(series) + " (\\S+)$").matcher(metrics);
        assertThat(line.find()).as(series).isTrue();
        return Double.parseDouble(line.group(1));
    }

    /** A process that holds a namespace until it is closed. */
    private static Product newNamespace() throws Exception {
        var holder = new Product(
                Product.NATIVE, List.of("unshare", "--net", "sh", "-c", "ip link set lo up && echo up && exec cat"));
        holder.awaitOutput("^up$");
        return holder;
    }

    private static Product start(Product namespace, String program, String arguments) throws IOException {
        var command = new ArrayList<>(List.of("nsenter", "--net", "--target=" + namespace.process.pid(), program));
        command.addAll(List.of(arguments.split(" ", -1)));
        return new Product(Product.NATIVE, command);
    }

    private static Product startThrong(Product namespace, String arguments) throws IOException {
        return start(namespace, Product.ROOT.resolve("throng").toString(), arguments);
    }

    private static String run(Product namespace, String command) throws Exception {
        String[] parts = command.split(" ", 2);
        try (Product process = start(namespace, parts[0], parts[1])) {
            return process.awaitSuccess();
        }
    }

    /** The sysctl holds for the whole machine, so this sets the option on the server's own sockets instead. */
    private static void shrinkSendBuffers(long pid) throws Throwable {
        MethodHandle syscall = libc(
                "syscall",
                FunctionDescriptor.of(JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG),
                Linker.Option.firstVariadicArg(1));
        MethodHandle setsockopt =
                libc("setsockopt", FunctionDescriptor.of(JAVA_INT, JAVA_INT, JAVA_INT, JAVA_INT, ADDRESS, JAVA_INT));
        MethodHandle close = libc("close", FunctionDescriptor.ofVoid(JAVA_INT));
        long process = (long) syscall.invokeExact(SYS_PIDFD_OPEN, pid, 0L, 0L);
        try (var arena = Arena.ofConfined();
                var descriptors = Files.newDirectoryStream(Path.of("/proc/" + pid + "/fd"))) {
            MemorySegment size = arena.allocateFrom(JAVA_INT, STOCK_BUFFER_BYTES);
            for (Path descriptor : descriptors) {
                long number = Long.parseLong(descriptor.getFileName().toString());
                int copy = (int) (long) syscall.invokeExact(SYS_PIDFD_GETFD, process, number, 0L);
                // This fails for what is no socket.
                setsockopt.invoke(copy, SOL_SOCKET, SO_SNDBUF, size, Integer.BYTES);
                close.invokeExact(copy);
            }
        } finally {
            close.invokeExact((int) process);
        }
    }

    @SuppressWarnings("restricted")
    private static MethodHandle libc(String name, FunctionDescriptor signature, Linker.Option... options) {
        Linker linker = Linker.nativeLinker();
        return linker.downcallHandle(linker.defaultLookup().findOrThrow(name), signature, options);
    }
}
