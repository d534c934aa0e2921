package dev.throng.internal.cluster.map;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.throng.game.GameProvider;
import dev.throng.internal.base.SetupException;
import dev.throng.internal.protocol.world.SchemaExtension;
import dev.throng.world.Schema;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One release of a game, as the servers of a cluster compare it. A release <em>extends</em> another if it has all of that
 * one's schema, zones and kinds of instance, and no lower save version. Of any two in a cluster, one extends the other.
 * Any thread may use it.
 */
public final class GameRelease {
    /** By default etcd takes a request of up to 1.5 MiB. */
    private static final int JSON_BYTES_MAX = 1 << 20;

    /** With more verdicts than this, all are forgotten. */
    private static final int VERDICTS_MAX = 64;

    private static final ObjectMapper JSON = SchemaDescription.configure(new ObjectMapper())
            .enable(DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES)
            .enable(DeserializationFeature.FAIL_ON_NULL_CREATOR_PROPERTIES);

    /**
     * What makes two servers count as the same release.
     *
     * @param label what the operator calls it
     * @param defaults each declared setting with its default
     */
    private record Identity(
            String label,
            int version,
            int saveVersion,
            List<String> zones,
            List<String> instances,
            List<String> defaults,
            SchemaDescription schema) {}

    /**
     * @param terms what every server of a cluster must share
     * @param settings what every server of one release must share
     */
    private record Description(List<String> terms, List<String> settings, Identity identity) {}

    private final Description description;
    private final Schema schema;
    private final String json;
    private final String digest;

    /** By the sender's digest. A tick asks for each player and entity that is about to move. */
    private final Map<String, Boolean> verdicts = new ConcurrentHashMap<>();

    private GameRelease(Description description, Schema schema, String json) {
        this.description = description;
        this.schema = schema;
        this.json = json;
        digest = UUID.nameUUIDFromBytes(json.getBytes(UTF_8)).toString();
    }

    /** Each term, default and setting is a phrase that a message can quote, such as "tick rate 20". */
    public static GameRelease of(
            GameProvider.Ticked game, String label, List<String> terms, List<String> defaults, List<String> settings) {
        Schema schema = requireNonNull(game.schema());
        var identity = new Identity(
                label,
                game.version(),
                game.saveVersion(),
                List.copyOf(game.zones()),
                List.copyOf(game.instances()),
                defaults,
                SchemaDescription.of(schema));
        var description = new Description(terms, settings, identity);
        try {
            String json = JSON.writeValueAsString(description);
            if (json.getBytes(UTF_8).length > JSON_BYTES_MAX) {
                throw new SetupException("the game's schema is too large for a cluster: its description in etcd would"
                        + " have more than " + JSON_BYTES_MAX + " bytes");
            }
            return new GameRelease(description, schema, json);
        } catch (JsonProcessingException impossible) {
            throw new IllegalStateException("a release is plain records", impossible);
        }
    }

    public static GameRelease parse(String json) throws IOException {
        Description description = JSON.readValue(json, Description.class);
        try {
            return new GameRelease(description, description.identity().schema().toSchema(), json);
        } catch (IllegalArgumentException wrong) {
            throw new IOException("a release has a wrong schema: " + wrong.getMessage(), wrong);
        }
    }

    public String toJson() {
        return json;
    }

    public String digest() {
        return digest;
    }

    /** One that was parsed has no nimbuses, packet groups or recycled types, which no other server needs. */
    public Schema schema() {
        return schema;
    }

    public int version() {
        return description.identity().version();
    }

    public int saveVersion() {
        return description.identity().saveVersion();
    }

    /** Why this release cannot join a server of the other, to follow "the cluster's server 3", or null if it can. */
    public @Nullable String conflictWith(GameRelease other) {
        Description theirs = other.description;
        if (!description.terms().equals(theirs.terms())) {
            return contrast(theirs.terms(), description.terms());
        }
        if (description.identity().equals(theirs.identity())) {
            return description.settings().equals(theirs.settings())
                    ? null
                    : contrast(theirs.settings(), description.settings())
                            + "; to roll out a changed setting, give the new servers another --release";
        }
        String lack = findLack(other);
        String theirLack = other.findLack(this);
        if (lack == null || theirLack == null) {
            return null;
        }
        String conflict = "has a release that this one does not only add to: here " + lack;
        return lack.equals(theirLack) ? conflict : conflict + ", and there " + theirLack;
    }

    /** Whether this release extends the sender's, and so can read all that its characters, entities and clients hold. */
    public boolean canTakeFrom(GameRelease sender) {
        Boolean verdict = verdicts.get(sender.digest);
        if (verdict == null) {
            if (verdicts.size() >= VERDICTS_MAX) {
                verdicts.clear();
            }
            verdict = findLack(sender) == null;
            verdicts.put(sender.digest, verdict);
        }
        return verdict;
    }

    /** Null if this release extends the other, and otherwise the first thing that keeps it from doing so. */
    private @Nullable String findLack(GameRelease other) {
        String fault = SchemaExtension.findFault(other.schema, schema);
        if (fault != null) {
            return fault;
        }
        Identity own = description.identity();
        Identity theirs = other.description.identity();
        String zone = findMissing("the zone ", theirs.zones(), own.zones());
        String missing = zone != null ? zone : findMissing("the instance ", theirs.instances(), own.instances());
        return missing == null && own.saveVersion() < theirs.saveVersion() ? "the save version is lower" : missing;
    }

    private static @Nullable String findMissing(String prefix, List<String> wanted, List<String> present) {
        return wanted.stream()
                .filter(name -> !present.contains(name))
                .map(name -> prefix + name + " is missing")
                .findFirst()
                .orElse(null);
    }

    private static String contrast(List<String> theirs, List<String> own) {
        return "has " + difference(theirs, own) + ", where this one has " + difference(own, theirs);
    }

    private static String difference(List<String> terms, List<String> others) {
        String only = terms.stream().filter(term -> !others.contains(term)).collect(Collectors.joining(", "));
        return only.isEmpty() ? "no such setting" : only;
    }
}
