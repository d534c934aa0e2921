package dev.throng.internal.cli.doctor;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.throng.internal.cli.command.BaseCommand;
import dev.throng.internal.crypto.LibSodium;
import dev.throng.internal.io.AcceptedSocket;
import dev.throng.internal.io.DriverSettings;
import dev.throng.internal.io.PortBinding;
import dev.throng.internal.io.SocketDriverGroup;
import dev.throng.internal.os.DriverKind;
import dev.throng.internal.os.EphemeralPorts;
import dev.throng.internal.os.HostOs;
import dev.throng.internal.os.PreciseSleeper;
import dev.throng.internal.protocol.cipher.CipherKind;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.LongConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Checks the machine's limits against what a server needs.
 *
 * @param root the folder that holds /proc and /sys
 */
record MachineChecks(Path root) {
    private static final int BACKLOG_MIN = 4096;
    private static final long OVERSLEEP_MAX_NS = MILLISECONDS.toNanos(1);
    private static final int SLEEP_COUNT = 51;

    List<DoctorCheck> checksFor(DoctorReport.Needs needs) {
        List<DoctorCheck> checks = new ArrayList<>(List.of(
                new DoctorCheck("Throng", () -> CheckResult.ok(BaseCommand.version())),
                new DoctorCheck("JDK", MachineChecks::jdk),
                new DoctorCheck("driver", () -> driver(needs.driver())),
                new DoctorCheck("cipher", () -> cipher(needs.cipher())),
                new DoctorCheck(
                        "processors",
                        () -> processors(
                                HostOs.CURRENT,
                                Runtime.getRuntime().availableProcessors(),
                                HostOs.allowedProcessors().size())),
                new DoctorCheck("UDP buffers", () -> grantedBuffers(needs.driver(), needs.sockets()))));
        HostOs.descriptorLimit()
                .ifPresent(limit -> checks.add(new DoctorCheck(
                        "descriptors", () -> descriptors(limit, HostOs.descriptorsWith(needs.descriptorCount())))));
        checks.add(new DoctorCheck("UDP ports", () -> ports(EphemeralPorts.read(false, false), needs.clientsMax())));
        checks.add(new DoctorCheck("TCP ports", () -> ports(EphemeralPorts.read(true, false), needs.clientsMax())));
        if (HostOs.CURRENT == HostOs.LINUX) {
            checks.addAll(kernelLimits(needs.sockets().udpReceiveBufferBytes()));
            checks.add(new DoctorCheck("CPU quota", this::cpuQuota));
        }
        checks.add(new DoctorCheck("timer", () -> {
            try (PreciseSleeper sleeper = PreciseSleeper.open()) {
                return timer(measureOversleepNs(sleeper::sleep));
            }
        }));
        return checks;
    }

    private static CheckResult jdk() {
        return CheckResult.ok(
                System.getProperty("java.version") + " from " + System.getProperty("java.vendor") + ", on "
                        + System.getProperty("os.name") + " "
                        + System.getProperty("os.version").replaceFirst("[^\\d.].*", "")
                        + ", " + System.getProperty("os.arch"));
    }

    private static CheckResult driver(DriverKind kind) {
        return CheckResult.of(
                kind != DriverKind.NIO || DriverKind.best() == DriverKind.NIO,
                kind.toString(),
                "leave --io at auto, which is " + DriverKind.best() + " here");
    }

    /** On Windows the JVM counts one processor group, of 64 at most, unless it is told to use all. */
    static CheckResult processors(HostOs os, int usedCount, int allowedCount) {
        return CheckResult.of(
                os != HostOs.WINDOWS || allowedCount <= Long.SIZE || usedCount >= allowedCount,
                "the JVM uses " + usedCount + (allowedCount > usedCount ? " of " + allowedCount : ""),
                "on Windows 11 or Server 2022, give the JVM -XX:+UseAllWindowsProcessorGroups; before those, serve with"
                        + " --pin-threads --io-threads " + (allowedCount - 1));
    }

    private static CheckResult grantedBuffers(DriverKind driver, DriverSettings settings) throws IOException {
        try (SocketDriverGroup group = driver.open(1, settings)) {
            PortBinding binding = group.bind(LoopbackDrivers.ANY_PORT, AcceptedSocket::refuse);
            Optional<String> shortfall = binding.bufferShortfall(settings);
            return CheckResult.of(
                    shortfall.isEmpty(),
                    "granted " + binding.udpReceiveBufferBytes() + " bytes to receive, and "
                            + binding.udpSendBufferBytes() + " to send",
                    shortfall.orElse(""));
        }
    }

    /** Only a generator or a cluster's proxy takes a port for each client, so no system's default is a fault. */
    static CheckResult ports(Optional<EphemeralPorts> range, int clientsMax) {
        return range.map(ports -> CheckResult.of(
                        ports.count() >= Math.min(clientsMax, EphemeralPorts.STANDARD_COUNT),
                        ports + " for outgoing sockets",
                        ports.fix() + ", since a generator or a proxy takes one for each client"))
                .orElse(CheckResult.ok("this system does not report its range"));
    }

    static CheckResult descriptors(long limit, long needed) {
        return CheckResult.of(
                limit >= needed,
                "the limit is " + limit + ", and about " + needed + " are needed",
                "set LimitNOFILE=" + 2 * needed + " in the systemd unit, or run ulimit -Hn " + 2 * needed
                        + " as root, or lower --max-clients");
    }

    List<DoctorCheck> kernelLimits(int udpBufferBytes) {
        return List.of(
                sysctl("net.core.rmem_max", udpBufferBytes),
                sysctl("net.core.wmem_max", DriverSettings.DEFAULT_UDP_BUFFER_BYTES),
                sysctl("net.core.somaxconn", BACKLOG_MIN));
    }

    /** Finds the tightest quota of this process's control group and its ancestors, in cgroup v1 or v2. */
    CheckResult cpuQuota() {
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
        return CheckResult.of(
                Double.isInfinite(cores),
                Double.isInfinite(cores)
                        ? "none"
                        : cores + " cores, past which every thread is stopped for the rest of a period",
                "give it whole cores instead: AllowedCPUs= in place of CPUQuota=, or docker --cpuset-cpus in place of --cpus");
    }

    static CheckResult timer(long oversleepNs) {
        return CheckResult.of(
                oversleepNs <= OVERSLEEP_MAX_NS,
                "a sleep of 1 ms ends " + NANOSECONDS.toMicros(oversleepNs) + " microseconds late, at the median",
                "stop other work; on Linux boot with highres=on, and on Windows use Server 2019 or later; or serve with --spin");
    }

    /** The median lateness of a sleep that may end early, and is then repeated. */
    static long measureOversleepNs(LongConsumer sleep) {
        long[] lateNs = new long[SLEEP_COUNT];
        for (int i = 0; i < lateNs.length; i++) {
            long dueNs = System.nanoTime() + MILLISECONDS.toNanos(1);
            for (long leftNs = dueNs - System.nanoTime(); leftNs > 0; leftNs = dueNs - System.nanoTime()) {
                sleep.accept(leftNs);
            }
            lateNs[i] = System.nanoTime() - dueNs;
        }
        Arrays.sort(lateNs);
        return lateNs[lateNs.length / 2];
    }

    private static CheckResult cipher(CipherKind kind) {
        if (kind == CipherKind.LIBSODIUM) {
            return CheckResult.ok(kind + ", " + LibSodium.origin());
        }
        if (kind == CipherKind.LIBCRYPTO) {
            return CheckResult.ok(kind + ", from the system's OpenSSL");
        }
        String reason =
                LibSodium.isPresent() ? LibSodium.origin() + " of libsodium gives wrong answers" : LibSodium.origin();
        return CheckResult.of(
                false,
                kind + ", which makes garbage for every packet",
                CipherKind.best() != CipherKind.JDK
                        ? "leave --cipher at auto"
                        : reason
                                + "; install libsodium from the system's packages, or put a libsodium.dll on the PATH");
    }

    private DoctorCheck sysctl(String name, long needed) {
        return new DoctorCheck(name, () -> readSysctl(name, needed));
    }

    /** A container hides some of its host's settings, which is not counted as a fault. */
    private CheckResult readSysctl(String name, long needed) {
        String text = read(root.resolve("proc/sys/" + name.replace('.', '/')));
        if (!text.matches("\\d{1,18}")) {
            return CheckResult.ok("hidden here; on the host it should be at least " + needed);
        }
        return CheckResult.of(
                Long.parseLong(text) >= needed,
                text + ", and " + needed + " is needed",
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
