package dev.throng.internal.cli.settings;

import dev.throng.internal.base.SetupException;
import dev.throng.internal.io.SocketAddressBuffer;
import dev.throng.internal.load.plan.LoadScenario;
import dev.throng.internal.os.DriverKind;
import dev.throng.internal.protocol.wire.TokenConnectionData;
import dev.throng.net.Channel;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads the values that users type. A wrong one gets a message that shows a right one. */
public final class ValueParsers {
    private static final Pattern DURATION = Pattern.compile("(\\d{1,9}(?:\\.\\d{1,9})?)(ms|s|m|h)");
    private static final Pattern SIZE = Pattern.compile("(?i)(\\d{1,10})(k|kib|m|mib)?");
    private static final Pattern ENDPOINT = Pattern.compile("(\\[.+]|[^:]+):(\\d{1,5})");
    private static final Duration DURATION_MAX = Duration.ofDays(30);
    private static final int SIZE_MAX = 512 << 20;

    private ValueParsers() {}

    public static Duration duration(String text) {
        return duration(text, DURATION_MAX);
    }

    static Duration duration(String text, Duration max) {
        Matcher matcher = DURATION.matcher(text.equals("0") ? "0s" : text);
        if (!matcher.matches()) {
            throw new TypeConversionException("'" + text + "' is not a duration such as 500ms, 10s or 2m");
        }
        double unitNs = switch (matcher.group(2)) {
            case "ms" -> 1e6;
            case "s" -> 1e9;
            case "m" -> 60e9;
            default -> 3600e9;
        };
        double durationNs = Double.parseDouble(matcher.group(1)) * unitNs;
        if (durationNs > (double) max.toNanos()) {
            throw new TypeConversionException("'" + text + "' is longer than " + max.toDays() + " days");
        }
        return Duration.ofNanos(Math.round(durationNs));
    }

    public static int bytes(String flag, String text) {
        Matcher matcher = SIZE.matcher(text);
        if (matcher.matches()) {
            String unit = Objects.requireNonNullElse(matcher.group(2), "").toLowerCase(Locale.ROOT);
            long bytes = Long.parseLong(matcher.group(1)) << (unit.isEmpty() ? 0 : unit.startsWith("k") ? 10 : 20);
            if (bytes <= SIZE_MAX) {
                return (int) bytes;
            }
        }
        throw new SetupException(
                flag + " must be a size such as 65536, 512KiB or 4MiB, up to 512MiB, not '" + text + "'");
    }

    public static <T> T choice(String text, List<T> choices) {
        return choices.stream()
                .filter(choice -> choice.toString().equalsIgnoreCase(text))
                .findFirst()
                .orElseThrow(() -> new TypeConversionException("'" + text + "' is not one of " + choices));
    }

    public static <T> ITypeConverter<T> oneOf(T[] choices) {
        return text -> choice(text, List.of(choices));
    }

    public static DriverKind driver(String text) {
        List<Object> choices = Stream.<Object>concat(Stream.of("auto"), Stream.of(DriverKind.values()))
                .toList();
        return choice(text, choices) instanceof DriverKind kind ? kind : DriverKind.best();
    }

    public static Channel channel(String text) {
        List<String> names = LoadScenario.Ping.CHANNEL_NAMES;
        return Channel.DEFAULTS.get(names.indexOf(choice(text, names)));
    }

    public static Instant instant(String text) {
        try {
            return text.matches("\\d{1,11}")
                    ? Instant.ofEpochSecond(Long.parseLong(text))
                    : OffsetDateTime.parse(text).toInstant();
        } catch (DateTimeParseException _) {
            throw new TypeConversionException(
                    "'" + text + "' is neither Unix seconds nor a time with its zone, such as 2030-01-31T12:00:00Z");
        }
    }

    public static int inRange(String flag, int value, int min, int max) {
        if (value < min || value > max) {
            throw new SetupException(flag + " must be from " + min + " to " + max + ", not " + value);
        }
        return value;
    }

    public static int wholeSeconds(String flag, Duration duration, int min) {
        long seconds = duration.toSeconds();
        if (seconds < min
                || seconds > TokenConnectionData.TIMEOUT_SECONDS_MAX
                || !duration.equals(Duration.ofSeconds(seconds))) {
            throw new SetupException(flag + " must be whole seconds, from " + min + "s to 1h");
        }
        return (int) seconds;
    }

    public static void requireDiallable(InetSocketAddress address) {
        if (address.getAddress().isAnyLocalAddress()) {
            throw new SetupException("a token cannot list " + SocketAddressBuffer.of(address)
                    + "; name an address that clients can reach");
        }
    }

    public static InetSocketAddress endpoint(String text) {
        Matcher matcher = ENDPOINT.matcher(text);
        if (!matcher.matches()) {
            throw new SetupException("'" + text + "' is not an address such as 127.0.0.1:7777 or [::1]:7777");
        }
        return address(
                matcher.group(1),
                inRange("in '" + text + "', the port", Integer.parseInt(matcher.group(2)), 1, 65_535));
    }

    public static InetSocketAddress address(String host, int port) {
        try {
            return new InetSocketAddress(InetAddress.getAllByName(host)[0], port);
        } catch (UnknownHostException unknown) {
            // Java does not tell a name that does not exist from a resolver that is not up yet.
            throw new SetupException(
                    "'" + host + "' is neither an IP address nor a known host name", unknown, /* isTemporary= */ true);
        }
    }

    /** Stricter than Java's own parser, which would also read 10d, 0x1p3 and NaN. */
    public static double decimal(String text, String expected) {
        if (!text.matches("\\d{0,12}\\.?\\d{1,12}")) {
            throw new TypeConversionException("'" + text + "' is not " + expected);
        }
        return Double.parseDouble(text);
    }

    public static final class RateConverter implements ITypeConverter<Double> {
        @Override
        public Double convert(String text) {
            return decimal(text, "a rate such as 20 or 0.5");
        }
    }

    /** Any 64 bits, in decimal or 0x hex. A leading zero does not mean octal. */
    public static final class IdConverter implements ITypeConverter<Long> {
        @Override
        public Long convert(String text) {
            try {
                boolean hex = text.regionMatches(true, 0, "0x", 0, 2);
                return Long.parseUnsignedLong(hex ? text.substring(2) : text, hex ? 16 : 10);
            } catch (NumberFormatException _) {
                throw new TypeConversionException(
                        "'" + text + "' is not a number of up to 64 bits, such as 42 or 0x2a");
            }
        }
    }
}
