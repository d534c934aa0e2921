package dev.throng.internal.report;

import dev.throng.internal.io.SetupException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads a folder's summary. Percentiles come from the logs beside it, which must hold as many samples as it says. */
final class SummaryReader {
    private static final Pattern MEMBER = Pattern.compile("(run|step)-\\d{1,9}");

    private final Path folder;
    private final Json summary;

    private SummaryReader(Path folder, Json summary) {
        this.folder = folder;
        this.summary = summary;
    }

    static SummaryReader of(Path folder) {
        Path file = folder.resolve(RunFiles.SUMMARY);
        if (!Files.isDirectory(folder)) {
            throw new SetupException(folder + " is not a folder; name one that load wrote");
        }
        if (!Files.exists(file)) {
            throw new SetupException(file + " does not exist; name a folder that load has finished writing");
        }
        Json summary = Json.read(file);
        Json format = summary.get("format");
        format.require(format.count() == SummaryWriter.FORMAT, SummaryWriter.FORMAT + " for this version of Throng");
        return new SummaryReader(folder, summary);
    }

    Kind kind() {
        return summary.get("kind").choice(Kind.values());
    }

    /** The folders of the repeats or steps. */
    List<Path> members() {
        if (kind() == Kind.RUN) {
            return List.of();
        }
        Json runs = summary.get("runs");
        runs.require(!runs.list().isEmpty(), "a list of one run or more");
        return runs.list().stream().map(run -> member(run.get("folder"))).toList();
    }

    @Nullable
    String cutShort() {
        Json reason = summary.get("cut_short");
        return reason.isNull() ? null : reason.text();
    }

    List<Threshold> thresholds() {
        return summary.get("thresholds").list().stream()
                .map(check -> threshold(check.get("threshold")))
                .toList();
    }

    Run run() {
        return new Run(
                settings(),
                origin(summary.get("origin")),
                instantOrNull(summary.get("window_start")),
                new Conclusion(
                        summary.get("outcome").choice(Outcome.values()),
                        summary.get("partial").flag(),
                        summary.get("problems").list().stream().map(Json::text).toList()),
                counts(),
                histograms(),
                tail(summary.get("tail")),
                thresholds(),
                summary.get("shards").list().stream().map(SummaryReader::shard).toList());
    }

    private Path member(Json name) {
        name.require(MEMBER.matcher(name.text()).matches(), "a name such as run-1");
        Path member = folder.resolve(name.text());
        name.require(!Files.isSymbolicLink(member), "a folder, not a link");
        return member;
    }

    private Settings settings() {
        Json size = summary.get("message_size");
        Json index = summary.get("shard_index");
        int shardCount = summary.get("shard_count").smallCount();
        index.require(index.count() >= 1 && index.count() <= shardCount, "from 1 to shard_count");
        return new Settings(
                summary.get("scenario").text(),
                summary.get("target").text(),
                summary.get("transport").text(),
                summary.get("driver").text(),
                summary.get("clients").smallCount(),
                summary.get("total_clients").smallCount(),
                summary.get("rate_per_client").number(),
                size.isNull() ? null : size.text(),
                summary.get("shape").text(),
                summary.get("closed_loop").flag(),
                summary.get("seed").signed(),
                duration(summary.get("warmup_s")),
                duration(summary.get("duration_s")),
                duration(summary.get("timeout_s")),
                summary.get("threads").smallCount(),
                index.smallCount(),
                shardCount,
                instantOrNull(summary.get("start_at")));
    }

    private Counts counts() {
        return new Counts(
                summary.get("planned").count(),
                summary.get("sent").count(),
                summary.get("received").count(),
                summary.get("late").count(),
                summary.get("skipped").count(),
                summary.get("duplicated").count(),
                summary.get("reordered").count(),
                summary.get("corrupt").count(),
                summary.get("down_bytes").count(),
                summary.get("snapshots").count(),
                summary.get("entities_in_view_sum").count(),
                summary.get("clients_connected").count(),
                summary.get("connects").count(),
                summary.get("socket_drops").count(),
                summary.get("client_s").number(),
                summary.get("generator_cpu_s").number(),
                summary.get("measured_s").number());
    }

    private Histograms histograms() {
        var totals = new Histograms();
        try (var log = new LogReader(logOf(Measure.LATENCY), false)) {
            while (log.advance()) {
                totals.add(Measure.LATENCY, log.decode());
            }
        }
        try (var log = new LogReader(folder.resolve(RunFiles.DETAILS_LOG), false)) {
            while (log.advance()) {
                Measure.withKey(log.tag()).ifPresent(measure -> totals.add(measure, log.decode()));
            }
        }
        for (Measure measure : Measure.values()) {
            long expected = summary.get(measure.jsonKey()).get("samples").count();
            long found = totals.get(measure).getTotalCount();
            if (found != expected) {
                throw new SetupException(logOf(measure) + " has " + Figures.count(found) + " samples of "
                        + measure.label() + ", and " + RunFiles.SUMMARY + " says " + Figures.count(expected)
                        + "; was it copied whole?");
            }
        }
        return totals;
    }

    private Path logOf(Measure measure) {
        return folder.resolve(measure == Measure.LATENCY ? RunFiles.LATENCY_LOG : RunFiles.DETAILS_LOG);
    }

    private static Threshold threshold(Json json) {
        try {
            return Threshold.parse(json.text());
        } catch (SetupException _) {
            throw json.mistake("a threshold such as p99<60ms");
        }
    }

    private static Tail tail(Json json) {
        Map<Measure, Double> sumsNs = new EnumMap<>(Measure.class);
        Measure.PARTS.forEach(
                part -> sumsNs.put(part, json.get("sum_ns").get(part.key()).number()));
        return new Tail(json.get("samples").count(), sumsNs);
    }

    private static Origin origin(Json json) {
        return new Origin(
                json.get("command").text(),
                json.get("host").text(),
                json.get("os").text(),
                json.get("cpu").text(),
                json.get("cores").smallCount(),
                json.get("java").text(),
                json.get("throng").text(),
                json.get("start").instant());
    }

    private static Shard shard(Json json) {
        return new Shard(
                json.get("shard_index").smallCount(),
                origin(json.get("origin")),
                json.get("clients_connected").count(),
                json.get("planned").count(),
                json.get("lost").signed(),
                json.get("generator_cpu_cores").number(),
                ns(json.get("p50_us")),
                ns(json.get("p99_us")),
                ns(json.get("max_us")),
                ns(json.get("generator_lag_p99_us")));
    }

    private static long ns(Json valueUs) {
        return Math.round(valueUs.number() * Figures.NS_PER_US);
    }

    private static Duration duration(Json seconds) {
        return Duration.ofNanos(Math.round(seconds.number() * 1e9));
    }

    private static @Nullable Instant instantOrNull(Json json) {
        return json.isNull() ? null : json.instant();
    }
}
