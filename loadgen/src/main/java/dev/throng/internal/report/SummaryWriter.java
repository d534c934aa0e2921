package dev.throng.internal.report;

import static dev.throng.internal.report.Figures.NS_PER_US;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.HdrHistogram.Histogram;

/** Writes summary.json. Scripts depend on its keys: add to them, and raise the format if one changes its meaning. */
final class SummaryWriter {
    static final int FORMAT = 1;

    private SummaryWriter() {}

    static void write(Result result) {
        boolean repeated = !result.repeats().isEmpty();
        ObjectNode summary = summaryOf(repeated ? Kind.REPEATS : Kind.RUN, result.run());
        if (repeated) {
            ObjectNode ranges = summary.putObject("latency_range_us");
            for (Percentile percentile : Percentile.values()) {
                putRange(ranges, percentile.jsonKey(), result.latencyRangeNs(percentile), NS_PER_US);
            }
            putRange(summary, "loss_range_percent", result.lossRangePercent(), 1);
            putMembers(summary, result.repeats());
        }
        write(result.folder(), summary);
    }

    static void write(Path folder, ObjectNode summary) {
        RunFiles.write(folder.resolve(RunFiles.SUMMARY), summary.toPrettyString() + "\n");
    }

    static ObjectNode summaryOf(Kind kind, Run run) {
        ObjectNode summary = JsonNodeFactory.instance
                .objectNode()
                .put("format", FORMAT)
                .put("kind", kind.toString())
                .put("valid", run.conclusion().outcome() == Outcome.VALID)
                .put("passed", run.passed())
                .put("outcome", run.conclusion().outcome().toString())
                .put("partial", run.conclusion().partial());
        run.conclusion().problems().forEach(summary.putArray("problems")::add);
        ArrayNode checks = summary.putArray("thresholds");
        run.checks()
                .forEach(check -> checks.addObject()
                        .put("threshold", check.threshold().toString())
                        .put("passed", check.passed())
                        .put("observed", check.observed()));
        putSettings(summary, run.settings());
        summary.put("window_start", Objects.toString(run.windowStart(), null));
        putCounts(summary, run.counts());
        for (Measure measure : Measure.values()) {
            putPercentiles(
                    summary.putObject(measure.jsonKey()), run.histograms().get(measure));
        }
        putTail(summary.putObject("tail"), run.tail());
        putOrigin(summary.putObject("origin"), run.origin());
        ArrayNode shards = summary.putArray("shards");
        run.shards().forEach(shard -> putShard(shards.addObject(), shard));
        return summary;
    }

    static void putMembers(ObjectNode summary, List<Result> members) {
        ArrayNode list = summary.putArray("runs");
        for (Result member : members) {
            Run run = member.run();
            ObjectNode node = list.addObject()
                    .put("folder", String.valueOf(member.folder().getFileName()))
                    .put("clients", run.settings().clients())
                    .put("outcome", run.conclusion().outcome().toString())
                    .put("passed", run.passed())
                    .put("loss_percent", run.counts().lossPercent());
            putPercentiles(node.putObject(Measure.LATENCY.jsonKey()), run.latencyNs());
        }
    }

    private static void putSettings(ObjectNode node, Settings settings) {
        String size = settings.messageSize();
        node.put("scenario", settings.scenario())
                .put("target", settings.target())
                .put("transport", settings.transport())
                .put("driver", settings.driver())
                .put("clients", settings.clients())
                .put("total_clients", settings.totalClients())
                .put("rate_per_client", settings.ratePerClient())
                .put("message_bytes", size != null && size.matches("\\d{1,9}") ? Integer.valueOf(size) : null)
                .put("message_size", size)
                .put("shape", settings.shape())
                .put("closed_loop", settings.closedLoop())
                .put("seed", settings.seed())
                .put("warmup_s", Settings.seconds(settings.warmup()))
                .put("duration_s", Settings.seconds(settings.duration()))
                .put("timeout_s", Settings.seconds(settings.timeout()))
                .put("threads", settings.threads())
                .put("shard_index", settings.shardIndex())
                .put("shard_count", settings.shardCount())
                .put("start_at", Objects.toString(settings.startAt(), null));
    }

    private static void putCounts(ObjectNode node, Counts counts) {
        node.put("measured_s", counts.measuredSeconds())
                .put("clients_connected", counts.clientsConnected())
                .put("connects", counts.connects())
                .put("client_s", counts.clientSeconds())
                .put("planned", counts.planned())
                .put("sent", counts.sent())
                .put("received", counts.received())
                .put("lost", counts.lost())
                .put("loss_percent", counts.lossPercent())
                .put("unsent", counts.unsent())
                .put("late", counts.late())
                .put("skipped", counts.skipped())
                .put("duplicated", counts.duplicated())
                .put("reordered", counts.reordered())
                .put("corrupt", counts.corrupt())
                .put("received_per_s", counts.receivedPerSecond())
                .put("down_bytes", counts.downBytes())
                .put("down_kbps_per_client", counts.downKbpsPerClient())
                .put("snapshots", counts.snapshots())
                .put("snapshots_per_client_s", counts.snapshotsPerClientSecond())
                .put("entities_in_view_sum", counts.entitiesInView())
                .put("entities_in_view", counts.meanEntitiesInView())
                .put("socket_drops", counts.socketDrops())
                .put("generator_cpu_s", counts.generatorCpuSeconds())
                .put("generator_cpu_cores", counts.generatorCpuCores());
    }

    private static void putPercentiles(ObjectNode node, Histogram histogramNs) {
        boolean empty = histogramNs.getTotalCount() == 0;
        ArrayNode thin = node.arrayNode();
        for (Percentile percentile : Percentile.values()) {
            node.put(percentile.jsonKey(), empty ? null : Double.valueOf(percentile.of(histogramNs) / NS_PER_US));
            if (!empty && !percentile.isSupportedBy(histogramNs)) {
                thin.add(percentile.jsonKey());
            }
        }
        node.put("mean", empty ? null : Double.valueOf(Math.rint(histogramNs.getMean()) / NS_PER_US))
                .put("samples", histogramNs.getTotalCount())
                .set("too_few_samples", thin);
    }

    private static void putTail(ObjectNode node, Tail tail) {
        node.put("samples", tail.count());
        ObjectNode means = node.putObject("mean_us");
        ObjectNode sums = node.putObject("sum_ns");
        for (Measure part : Measure.PARTS) {
            means.put(part.key(), Math.rint(tail.meanNs(part)) / NS_PER_US);
            sums.put(part.key(), tail.sumsNs().getOrDefault(part, 0.0));
        }
    }

    private static void putOrigin(ObjectNode node, Origin origin) {
        node.put("command", origin.command())
                .put("host", origin.host())
                .put("os", origin.os())
                .put("cpu", origin.cpu())
                .put("cores", origin.cores())
                .put("java", origin.javaVersion())
                .put("throng", origin.throngVersion())
                .put("start", origin.start().toString());
    }

    private static void putShard(ObjectNode node, Shard shard) {
        node.put("shard_index", shard.index())
                .put("clients_connected", shard.clients())
                .put("planned", shard.planned())
                .put("lost", shard.lost())
                .put("generator_cpu_cores", shard.cpuCores())
                .put("p50_us", shard.p50Ns() / NS_PER_US)
                .put("p99_us", shard.p99Ns() / NS_PER_US)
                .put("max_us", shard.maxNs() / NS_PER_US)
                .put("generator_lag_p99_us", shard.lagP99Ns() / NS_PER_US);
        putOrigin(node.putObject("origin"), shard.origin());
    }

    private static void putRange(ObjectNode node, String key, Optional<Range> range, double unit) {
        range.ifPresentOrElse(
                known -> node.putObject(key).put("min", known.min() / unit).put("max", known.max() / unit),
                () -> node.putNull(key));
    }
}
