package dev.throng.internal.cli.generate;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The names that a language has taken, from a resource in which each [heading] is followed by a group of names. */
final class ReservedNames {
    private final Map<String, Set<String>> groups = new HashMap<>();

    ReservedNames(String resource) {
        Set<String> group = new HashSet<>();
        for (String line : read(resource).lines().toList()) {
            if (line.startsWith("[")) {
                group = groups.computeIfAbsent(line.substring(1, line.length() - 1), _ -> new HashSet<>());
            } else if (!line.isBlank() && !line.startsWith("#")) {
                group.addAll(List.of(line.split(" ", -1)));
            }
        }
    }

    /** The names under these headings. */
    Set<String> of(String... headings) {
        return Stream.of(headings)
                .flatMap(heading -> requireNonNull(groups.get(heading), heading).stream())
                .collect(Collectors.toUnmodifiableSet());
    }

    private static String read(String resource) {
        try (InputStream in = requireNonNull(ReservedNames.class.getResourceAsStream(resource), resource)) {
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
