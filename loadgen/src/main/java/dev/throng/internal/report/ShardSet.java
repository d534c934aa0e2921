package dev.throng.internal.report;

import dev.throng.internal.io.SetupException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Checks that some folders are all the shards of one run, each once and each sound. */
final class ShardSet {
    /** A merge holds three files open for each. */
    static final int SHARDS_MAX = 256;

    /** Under half a second, so that each shard's seconds have one nearest among another's. */
    static final Duration SKEW_MAX = Duration.ofMillis(450);

    /** What may suit each host. The shard's own number is checked apart. */
    private static final Set<String> FREE_SETTINGS = Set.of("driver", "threads", "shard");

    private ShardSet() {}

    /** In order of their indexes. */
    static List<Result> read(List<Path> folders) {
        require(folders.size() <= SHARDS_MAX, "there are more than " + SHARDS_MAX + " folders");
        List<Result> given = folders.stream().map(Result::read).toList();
        Map<Integer, Result> byIndex = new TreeMap<>();
        for (Result shard : given) {
            requireSound(shard);
            requireAlike(shard, given.getFirst());
            Result twin = byIndex.put(shard.run().settings().shardIndex(), shard);
            if (twin != null) {
                throw refusal(nameOf(shard) + " is given twice: " + twin.folder() + " is the same shard");
            }
        }
        Settings settings = given.getFirst().run().settings();
        String missing = IntStream.rangeClosed(1, settings.shardCount())
                .filter(index -> !byIndex.containsKey(index))
                .limit(SHARDS_MAX)
                .mapToObj(index -> index + "/" + settings.shardCount())
                .collect(Collectors.joining(", "));
        require(missing.isEmpty(), "no folder holds shard " + missing);
        long clients = given.stream()
                .mapToLong(shard -> shard.run().settings().clients())
                .sum();
        require(
                clients == settings.totalClients(),
                "the shards have " + clients + " clients, not " + settings.totalClients());
        given.forEach(shard -> given.forEach(other -> requireInStep(shard, other)));
        return List.copyOf(byIndex.values());
    }

    static String nameOf(Result shard) {
        Settings settings = shard.run().settings();
        return "shard " + settings.shardIndex() + "/" + settings.shardCount() + " (" + shard.folder() + ", from "
                + shard.run().origin().host() + ")";
    }

    private static void requireSound(Result shard) {
        Conclusion conclusion = shard.run().conclusion();
        String why = conclusion.problems().isEmpty()
                ? ""
                : ": " + conclusion.problems().getFirst();
        require(shard.repeats().isEmpty(), shard.folder() + " holds repeats; name one run of each shard");
        require(shard.run().settings().shardCount() > 1, shard.folder() + " is a whole run, not one made with --shard");
        require(conclusion.outcome() != Outcome.INVALID, nameOf(shard) + " is invalid" + why);
        require(!conclusion.partial(), nameOf(shard) + " is partial" + why);
        require(shard.run().windowStart() != null, nameOf(shard) + " measured nothing" + why);
    }

    private static void requireAlike(Result shard, Result first) {
        Settings own = shard.run().settings();
        Settings expected = first.run().settings();
        List<String> differences = own.shardCount() == expected.shardCount()
                ? own.differencesFrom(expected, FREE_SETTINGS)
                : List.of("the number of shards is " + own.shardCount() + ", not " + expected.shardCount());
        require(
                differences.isEmpty(),
                nameOf(shard) + " differs from " + nameOf(first) + ": " + String.join("; ", differences));
    }

    private static void requireInStep(Result shard, Result other) {
        Instant start = shard.run().windowStart();
        Instant otherStart = other.run().windowStart();
        if (start != null && otherStart != null && start.isAfter(otherStart.plus(SKEW_MAX))) {
            throw refusal(nameOf(shard) + " began measuring "
                    + Figures.fixed((start.toEpochMilli() - otherStart.toEpochMilli()) / 1e3, 3) + " s after "
                    + nameOf(other) + ", and the limit is " + SKEW_MAX.toMillis()
                    + " ms; give all the same --start-at");
        }
    }

    private static void require(boolean condition, String reason) {
        if (!condition) {
            throw refusal(reason);
        }
    }

    private static SetupException refusal(String reason) {
        return new SetupException("cannot merge: " + reason);
    }
}
