package dev.throng.internal.cli.generate;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Gives distinct identifiers to the things in one scope of generated code. Make every claim, and then read them.
 *
 * <p>A reserved identifier gets an underscore: {@code class_}. If several things want one identifier, none gets it, and
 * each gets a suffix from its own origin: {@code hit_points_3fa1}. So the order of a schema does not matter, and when a
 * schema grows no identifier comes to mean something else.
 */
final class NameScope {
    private static final int SUFFIX_DIGITS_MIN = 4;

    private final Predicate<String> isReserved;
    private final SortedMap<String, String> wantedByOrigin = new TreeMap<>();
    private @Nullable Map<String, String> givenByOrigin;

    /** The test must not hold for an identifier with a suffix or a final underscore. */
    NameScope(Predicate<String> isReserved) {
        this.isReserved = isReserved;
    }

    /**
     * Asks for an identifier.
     *
     * @param origin says what the identifier is for, by the schema's exact names and not by positions
     * @param wanted a spelling of {@link Words}
     */
    void claim(String origin, String wanted) {
        if (givenByOrigin != null || wantedByOrigin.put(origin, wanted) != null) {
            throw new IllegalStateException("a late or repeated claim for " + origin);
        }
    }

    /** The identifier that was claimed for this origin. No claim may follow. */
    String get(String origin) {
        if (givenByOrigin == null) {
            givenByOrigin = allocate();
        }
        return requireNonNull(givenByOrigin.get(origin), origin);
    }

    private Map<String, String> allocate() {
        Map<String, Integer> claimCounts = new HashMap<>();
        wantedByOrigin.values().forEach(wanted -> claimCounts.merge(wanted, 1, Integer::sum));
        Set<String> taken = new HashSet<>(claimCounts.keySet());
        Map<String, String> given = new HashMap<>();
        wantedByOrigin.forEach((origin, wanted) -> {
            boolean isContested = claimCounts.getOrDefault(wanted, 0) > 1;
            given.put(
                    origin,
                    isContested ? withSuffix(wanted, origin, taken) : isReserved.test(wanted) ? wanted + "_" : wanted);
        });
        return given;
    }

    private String withSuffix(String wanted, String origin, Set<String> taken) {
        String digits = digestOf(origin);
        for (int count = SUFFIX_DIGITS_MIN; ; count++) {
            String candidate = wanted + "_" + digits.substring(0, count);
            if (taken.add(candidate)) {
                return candidate;
            }
        }
    }

    private static String digestOf(String origin) {
        try {
            return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(origin.getBytes(UTF_8)));
        } catch (NoSuchAlgorithmException impossible) {
            throw new IllegalStateException("every JDK has SHA-256", impossible);
        }
    }
}
