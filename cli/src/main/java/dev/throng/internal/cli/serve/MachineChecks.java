package dev.throng.internal.cli.serve;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.throng.internal.io.DriverSettings;
import dev.throng.internal.os.PreciseSleeper;
import dev.throng.internal.protocol.cipher.CipherKind;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Checks the machine's limits against what a server needs.
 *
 * @param root the folder that holds /proc and /sys
 */
record MachineChecks(Path root) {
    private static final int BACKLOG_MIN = 4096;
    private static final long OVERSLEEP_MAX_NS = MILLISECONDS.toNanos(1);
    private static final int SLEEP_COUNT = 51;

    /** The fix is null if nothing is wrong. */
    record Finding(String fact, @Nullable String fix) {
        static Finding of(boolean isFine, String fact, String fix) {
            return new Finding(fact, isFine ? null : fix);
        }
    }

    static Finding descriptors(long limit, long needed) {
        return Finding.of(
                limit >= needed,
                "descriptors: the limit is " + limit + ", and about " + needed + " are needed",
                "set LimitNOFILE=" + 2 * needed + " in the systemd unit, or run ulimit -Hn " + 2 * needed
                        + " as root, or lower --max-clients");
    }

    List<Finding> kernelLimits(int udpBufferBytes) {
        return List.of(
                sysctl("net.core.rmem_max", udpBufferBytes),
                sysctl("net.core.wmem_max", DriverSettings.DEFAULT_UDP_BUFFER_BYTES),
                sysctl("net.core.somaxconn", BACKLOG_MIN));
    }

    /** Finds the tightest quota of this process's control group and its ancestors, in cgroup v1 or v2. */
    Finding cpuQuota() {
        double cores = Double.POSITIVE_INFINITY;
        for (String line : read(root.resolve("proc/self/cgroup")).lines().toList()) {
            String[] parts = line.split(":", 3);
            if (parts.length == 3
                    && (parts[1].isEmpty() || List.of(parts[1].split(",", -1)).contains("cpu"))) {
                Path top = root.resolve("sys/fs/cgroup").resolve(parts[1]);
                for (Path group = top.resolve("." + parts[2]).normalize();
                        group != null && group.startsWith(top);
                        group = group.getParent()) {
                    cores = Math.min(cores, quotaOf(group));
                }
            }
        }
        return Finding.of(
                Double.isInfinite(cores),
                Double.isInfinite(cores)
                        ? "CPU quota: none"
                        : "CPU quota: " + cores + " cores, past which every thread is stopped for the rest of a period",
                "give it whole cores instead: AllowedCPUs= in place of CPUQuota=, or docker --cpuset-cpus in place of --cpus");
    }

    static Finding timer(long oversleepNs) {
        return Finding.of(
                oversleepNs <= OVERSLEEP_MAX_NS,
                "timer: a sleep of 1 ms ends " + NANOSECONDS.toMicros(oversleepNs)
                        + " microseconds late, at the median",
                "stop other work; on Linux boot with highres=on, and on Windows use Server 2019 or later; or serve with --spin");
    }

    static long measureOversleepNs() {
        long[] lateNs = new long[SLEEP_COUNT];
        try (PreciseSleeper sleeper = PreciseSleeper.open()) {
            for (int i = 0; i < lateNs.length; i++) {
                long dueNs = System.nanoTime() + MILLISECONDS.toNanos(1);
                while (dueNs - System.nanoTime() > 0) {
                    sleeper.sleep(dueNs - System.nanoTime());
                }
                lateNs[i] = System.nanoTime() - dueNs;
            }
        }
        Arrays.sort(lateNs);
        return lateNs[lateNs.length / 2];
    }

    static Finding cipher(CipherKind kind) {
        return Finding.of(
                kind != CipherKind.JDK,
                "cipher: " + kind + (kind == CipherKind.JDK ? ", which makes garbage for every packet" : ""),
                "install libsodium (apt install libsodium23, or libsodium.dll on the PATH), and leave --cipher at auto");
    }

    /** A container hides some of its host's settings, which is not counted as a fault. */
    private Finding sysctl(String name, long needed) {
        String text = read(root.resolve("proc/sys/" + name.replace('.', '/')));
        if (!text.matches("\\d{1,18}")) {
            return new Finding(name + ": hidden here; on the host it should be at least " + needed, null);
        }
        return Finding.of(
                Long.parseLong(text) >= needed,
                name + ": " + text + ", and " + needed + " is needed",
                "sysctl -w " + name + "=" + needed + ", and keep it in /etc/sysctl.d, as deploy/60-throng.conf does");
    }

    private static double quotaOf(Path group) {
        String text = read(group.resolve("cpu.max"));
        if (text.isEmpty()) {
            text = read(group.resolve("cpu.cfs_quota_us")) + " " + read(group.resolve("cpu.cfs_period_us"));
        }
        Matcher quota = Pattern.compile("(\\d+) (\\d+)").matcher(text);
        return quota.matches()
                ? Double.parseDouble(quota.group(1)) / Double.parseDouble(quota.group(2))
                : Double.POSITIVE_INFINITY;
    }

    private static String read(Path file) {
        // A file under /proc/sys answers only the first read, which must be a long one.
        try (Stream<String> lines = Files.lines(file)) {
            return lines.collect(Collectors.joining("\n")).strip();
        } catch (IOException | UncheckedIOException _) {
            return "";
        }
    }
}
