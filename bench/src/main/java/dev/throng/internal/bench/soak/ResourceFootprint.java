package dev.throng.internal.bench.soak;

import dev.throng.internal.cli.local.ChildProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.ToDoubleFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What a server holds at one moment. Its heap is fixed and touched at the start, so all other resident memory is
 * native. Native memory and descriptors come from /proc, and are NaN without it.
 */
record ResourceFootprint(double heapMib, double nativeMib, double descriptors) {
    private static final int HEAP_MIB = 1024;
    private static final Duration READ_TIMEOUT = Duration.ofSeconds(30);

    /** Each reading stops the server to count its heap, so in a short run the readings decide the p99. */
    static final int READING_COUNT = 15;

    static final List<String> JVM_OPTIONS =
            List.of("-Xms" + HEAP_MIB + "m", "-Xmx" + HEAP_MIB + "m", "-XX:+AlwaysPreTouch");

    /** Measures a {@link HeapReportingServer}. Each reading needs a number of its own. */
    static ResourceFootprint read(ChildProcess server, int number) throws IOException, InterruptedException {
        server.process().outputWriter().append(number + "\n").flush();
        String heapBytes =
                server.await("heap " + number + " (\\d+);", READ_TIMEOUT).group(1);
        double heapMib = Long.parseLong(heapBytes) / 0x1p20;
        Path proc = Path.of("/proc", Long.toString(server.pid()));
        if (!Files.exists(proc)) {
            return new ResourceFootprint(heapMib, Double.NaN, Double.NaN);
        }
        Matcher resident = Pattern.compile("VmRSS:\\s*(\\d+)").matcher(Files.readString(proc.resolve("status")));
        try (Stream<Path> descriptors = Files.list(proc.resolve("fd"))) {
            return new ResourceFootprint(
                    heapMib,
                    resident.find() ? Long.parseLong(resident.group(1)) / 1024.0 - HEAP_MIB : Double.NaN,
                    (double) descriptors.count());
        }
    }

    static List<SoakCheck> judge(List<ResourceFootprint> all) {
        if (all.size() < READING_COUNT) {
            return List.of(new SoakCheck(
                    false, "growth cannot be judged from " + all.size() + " of " + READING_COUNT + " readings"));
        }
        List<SoakCheck> checks = new ArrayList<>(List.of(growthOf("live heap, MiB", all, ResourceFootprint::heapMib)));
        if (all.stream().noneMatch(each -> Double.isNaN(each.descriptors))) {
            checks.add(growthOf("native memory, MiB", all, ResourceFootprint::nativeMib));
            checks.add(growthOf("descriptors", all, ResourceFootprint::descriptors));
        }
        return checks;
    }

    @Override
    public String toString() {
        return String.format(
                Locale.ROOT, "heap %.1f MiB, native %.1f MiB, %.0f descriptors", heapMib, nativeMib, descriptors);
    }

    private static SoakCheck growthOf(
            String what, List<ResourceFootprint> all, ToDoubleFunction<ResourceFootprint> figure) {
        return SoakCheck.ofGrowth(what, all.stream().mapToDouble(figure).toArray());
    }
}
