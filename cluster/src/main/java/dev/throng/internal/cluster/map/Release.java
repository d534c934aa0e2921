package dev.throng.internal.cluster.map;
import java.util.UUID;

import java.util.stream.Collectors;
import java.io.IOException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import java.util.List;

/** One release of a game, as the servers of a cluster compare it. It is immutable. */
public final class Release {
    private final String terms;

    public Release(String terms) {
        this.terms = terms;
    }

    public static Release parse(String json) throws IOException {
        return new Release(json);
    }

    public String toJson() {
        return terms;
    }

    public String digest() {
        return UUID.nameUUIDFromBytes(terms.getBytes(java.nio.charset.StandardCharsets.UTF_8)).toString();
    }

    /** Why this release cannot join a server of the other, to follow "the cluster's server 3", or null if it can. */
    public @Nullable String conflictWith(Release other) {
        return terms.equals(other.terms)
                ? null
                : "has " + difference(other.terms, terms) + ", where this one has " + difference(terms, other.terms);
    }

    /** Whether a server of this release can read all that the sender's characters and entities hold. */
    public boolean canTakeFrom(Release sender) {
        return terms.equals(sender.terms);
    }

    /** The terms that are in the first list and not in the second. */
    public static String difference(String terms, String others) {
        String only = Stream.of(terms.split(", ", -1))
                .filter(term -> !List.of(others.split(", ", -1)).contains(term))
                .collect(Collectors.joining(", "));
        return only.isEmpty() ? "no such setting" : only;
    }
}
