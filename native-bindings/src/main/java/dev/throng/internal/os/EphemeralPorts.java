package dev.throng.internal.os;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * The range from which the OS gives each outgoing socket its port.
 *
 * @param isAssumed whether the OS would not tell, so that this is its default
 * @param fix how to widen the range
 */
public record EphemeralPorts(int count, boolean isAssumed, String fix) {
    /** Windows allows no narrower range. */
    public static final int COUNT_MIN = 255;

    /** 49152 to 65535, which IANA sets aside, and which is Windows' default. */
    public static final int STANDARD_COUNT = 16_384;

    private static final int NETSH_TIMEOUT_SECONDS = 5;
    private static final Pattern NUMBER = Pattern.compile("(?<!\\w)\\d{1,5}(?!\\w)");

    /** Empty where the range is not known. Windows has one for each protocol and IP version, and Linux one for all. */
    public static Optional<EphemeralPorts> read(boolean isTcp, boolean isIpv6) {
        return switch (HostOs.CURRENT) {
            case LINUX -> readLinux();
            case WINDOWS -> {
                String version = isIpv6 ? "ipv6" : "ipv4";
                String protocol = isTcp ? "tcp" : "udp";
                yield Optional.of(ofNetsh(runNetsh(version, protocol), version, protocol));
            }
            case OTHER -> Optional.empty();
        };
    }

    private static Optional<EphemeralPorts> readLinux() {
        try {
            int[] ends = numbersIn(Files.readAllLines(Path.of("/proc/sys/net/ipv4/ip_local_port_range"))
                    .getFirst());
            return Optional.of(new EphemeralPorts(ends[1] - ends[0] + 1, false, "widen net.ipv4.ip_local_port_range"));
        } catch (IOException | RuntimeException _) {
            return Optional.empty();
        }
    }

    /**
     * netsh translates its words, so only the two numbers under its rule are read: the first port, and then the count.
     * Above the rule it may report a broken helper DLL, with an error code.
     */
    static EphemeralPorts ofNetsh(String output, String version, String protocol) {
        int[] numbers = numbersIn(output.substring(output.lastIndexOf("---") + 1));
        boolean isRange = numbers.length == 2 && numbers[1] >= COUNT_MIN && numbers[0] + numbers[1] <= 1 << 16;
        return new EphemeralPorts(
                isRange ? numbers[1] : STANDARD_COUNT,
                !isRange,
                "run netsh int " + version + " set dynamicport " + protocol
                        + " start=10000 num=55535 as an administrator");
    }

    private static int[] numbersIn(String text) {
        return NUMBER.matcher(text)
                .results()
                .mapToInt(number -> Integer.parseInt(number.group()))
                .toArray();
    }

    /** Returns nothing if netsh fails. Its few lines fit the pipe, so they can be read after it has ended. */
    private static String runNetsh(String version, String protocol) {
        String netsh = Objects.requireNonNullElse(System.getenv("SystemRoot"), "C:\\Windows") + "\\System32\\netsh.exe";
        try {
            Process process = new ProcessBuilder(netsh, "int", version, "show", "dynamicport", protocol).start();
            try {
                return process.waitFor(NETSH_TIMEOUT_SECONDS, SECONDS) && process.exitValue() == 0
                        ? new String(process.getInputStream().readAllBytes(), ISO_8859_1)
                        : "";
            } finally {
                process.destroyForcibly();
            }
        } catch (IOException _) {
            return "";
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
            return "";
        }
    }

    @Override
    public String toString() {
        return count + (isAssumed ? " (Windows' default, since netsh did not answer)" : "");
    }
}
