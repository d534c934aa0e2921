package dev.throng.internal.server.admin;

import static java.util.Objects.requireNonNull;

import dev.throng.internal.base.Counters;
import dev.throng.internal.io.IoFault;
import dev.throng.internal.io.TrafficCounter;
import dev.throng.internal.protocol.wire.ProtocolFault;
import dev.throng.internal.server.Server;
import dev.throng.internal.server.ServerConfig;
import dev.throng.internal.server.ServerCounters;
import dev.throng.internal.server.db.DatabaseWorker;
import dev.throng.internal.server.db.DatabaseWorker.Activity;
import dev.throng.internal.server.shared.DropReason;
import dev.throng.internal.server.spi.Cluster;
import dev.throng.internal.server.spi.ClusterStatus;
import dev.throng.internal.server.stall.StallCause;
import dev.throng.internal.server.stall.StallLog;
import dev.throng.internal.server.tick.TickTimes;
import dev.throng.internal.server.tick.world.HostedAdmin;
import dev.throng.net.ConnectionStats;
import io.prometheus.metrics.instrumentation.jvm.JvmGarbageCollectorMetrics;
import io.prometheus.metrics.instrumentation.jvm.JvmMemoryMetrics;
import io.prometheus.metrics.instrumentation.jvm.ProcessMetrics;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import io.prometheus.metrics.model.snapshots.Labels;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.HdrHistogram.Histogram;

/** Reads a server for Prometheus, one scrape at a time. Dashboards and alerts depend on these names. */
final class PrometheusMetrics {
    /** Every reason is exported from the start, so that the first drop of a kind shows as an increase. */
    private static final List<String> DROP_REASONS = Stream.<Enum<?>[]>of(
                    DropReason.values(), ProtocolFault.values(), IoFault.values())
            .flatMap(Stream::of)
            .map(reason -> reason.name().toLowerCase(Locale.ROOT))
            .toList();

    private final Server server;
    private final ServerConfig config;
    private final PrometheusRegistry jvm = new PrometheusRegistry();
    private final Histogram latenessUs = TickTimes.newHistogram();
    private final Histogram durationUs = TickTimes.newHistogram();

    PrometheusMetrics(Server server, ServerConfig config) {
        this.server = server;
        this.config = config;
        JvmGarbageCollectorMetrics.builder().register(jvm);
        JvmMemoryMetrics.builder().register(jvm);
        ProcessMetrics.builder().register(jvm);
    }

    AdminResponse scrape() throws IOException {
        var out = new PrometheusScrape();
        out.gauge("throng_healthy", "1 while /health answers 200.", server.problem() == null ? 1 : 0);
        out.gauge("throng_ready", "1 if newcomers can join.", server.isReady() ? 1 : 0);
        addTicks(out);
        addStalls(out);
        addClients(out);
        addTraffic(out);
        addThreads(out);
        DatabaseWorker database = server.databaseWorker();
        if (database != null) {
            addStorage(out, database);
        }
        Cluster cluster = server.cluster();
        if (cluster != null) {
            addCluster(out, cluster.status());
        }
        addGame(out);
        return out.finish(jvm);
    }

    private void addTicks(PrometheusScrape out) {
        latenessUs.reset();
        durationUs.reset();
        server.counters.addTickTimesTo(latenessUs, durationUs);
        out.gauge("throng_tick_period_seconds", "The time from one tick to the next.", 1.0 / config.tickRate());
        out.histogram("throng_tick_duration_seconds", "How long ticks ran.", durationUs);
        out.histogram("throng_tick_lateness_seconds", "How late ticks started.", latenessUs);
    }

    private void addStalls(PrometheusScrape out) {
        out.histogram(
                "throng_pause_seconds",
                "How long the whole process stood still, sampled evenly in time.",
                server.stalls.hiccupsUs());
        Map<Labels, Histogram> turns = new HashMap<>();
        server.counters
                .ioTurnTimesUs()
                .forEach(us -> turns.put(Labels.of("io_thread", Integer.toString(turns.size())), us));
        out.histogram("throng_io_turn_seconds", "How long each turn of an I/O thread's loop worked.", turns);
        Map<Labels, Long> counts = new HashMap<>();
        Map<Labels, Double> seconds = new HashMap<>();
        for (StallCause cause : StallCause.values()) {
            StallLog.Total total = server.stalls.log.totalOf(cause);
            counts.put(Labels.of("cause", cause.label()), total.count());
            seconds.put(Labels.of("cause", cause.label()), total.lengthNs() / 1e9);
        }
        out.counter("throng_stalls", "How often a thread or the whole process held the players up.", counts);
        out.counter("throng_stall_seconds", "The time that those took.", seconds);
    }

    private void addClients(PrometheusScrape out) {
        out.gauge("throng_connections", "Clients that hold a place.", server.clientCount());
        out.gauge("throng_connections_limit", "How many places there are.", config.clientsMax());
        Map<Labels, Integer> players = server.worlds().stream()
                .collect(Collectors.toMap(PrometheusMetrics::labelOf, HostedAdmin::playerCount));
        out.gauge("throng_players", "Players who have joined a world.", players);
        List<ConnectionStats> connections = server.worlds().stream()
                .flatMap(HostedAdmin::players)
                .map(HostedAdmin.PlayerInfo::stats)
                .filter(stats -> stats.rttNs() > 0)
                .toList();
        var rtts = percentiles(connections, stats -> stats.rttNs() / 1e9);
        out.gauge("throng_rtt_seconds", "The players' smoothed round-trip times now.", rtts);
        var losses = percentiles(connections, ConnectionStats::loss);
        out.gauge("throng_loss_ratio", "The share of recent packets that each player has lost.", losses);
    }

    private void addTraffic(PrometheusScrape out) {
        ServerCounters counters = server.counters;
        String help = "Without IP and transport headers.";
        out.counter("throng_received_bytes", help, counters.volume(TrafficCounter.RECEIVED_BYTES));
        out.counter("throng_sent_bytes", help, counters.volume(TrafficCounter.SENT_BYTES));
        long delayed = counters.volume(TrafficCounter.DELAYED_SENDS);
        out.counter("throng_delayed_sends", "Datagrams that had to wait for room in the send buffer.", delayed);
        out.counter("throng_io_wakeups", "How often the I/O threads have slept and woken.", counters.ioWakeUpCount());
        Map<String, Long> counts = counters.drops();
        Map<Labels, Long> drops = new HashMap<>();
        DROP_REASONS.forEach(reason -> drops.put(Labels.of("reason", reason), counts.getOrDefault(reason, 0L)));
        Long byKernel = requireNonNull(drops.remove(Labels.of("reason", "kernel_drop")));
        out.counter("throng_drops", "What the server turned away or failed to do.", drops);
        if (counters.countsKernelDrops()) {
            out.counter("throng_kernel_drops", "Datagrams that Linux dropped for a full receive buffer.", byKernel);
        }
    }

    private void addThreads(PrometheusScrape out) {
        Map<Labels, Long> depths = new HashMap<>();
        for (ServerCounters.Rings rings : server.counters.rings()) {
            Labels pair = Labels.of("io_thread", Integer.toString(rings.ioThread()))
                    .add("tick_thread", Integer.toString(rings.tickThread()));
            depths.put(pair.add("direction", "inbound"), rings.inboundBytes());
            depths.put(pair.add("direction", "outbound"), rings.outboundBytes());
        }
        out.gauge("throng_ring_depth_bytes", "What waits between an I/O thread and a tick thread.", depths);
        Map<Labels, Double> seconds = new HashMap<>();
        for (Thread thread : server.threads()) {
            long usedNs = ManagementFactory.getThreadMXBean().getThreadCpuTime(thread.threadId());
            if (usedNs >= 0) {
                seconds.put(Labels.of("thread", thread.getName()), usedNs / 1e9);
            }
        }
        out.counter("throng_thread_cpu_seconds", "Its rate is the thread's load, from 0 to 1.", seconds);
    }

    private static void addStorage(PrometheusScrape out, DatabaseWorker database) {
        Counters<Activity> activity = database.activity();
        out.gauge("throng_storage_up", "1 unless the database fails or is slow.", database.trouble() == null ? 1 : 0);
        int waiting = database.jobCount();
        out.gauge("throng_storage_waiting_jobs", "Loads, saves and trades that wait for the database.", waiting);
        long doneCount = activity.get(Activity.JOBS_DONE);
        out.counter("throng_storage_jobs", "Loads, saves and trades that the database has answered.", doneCount);
        long commitCount = activity.get(Activity.TRANSACTIONS);
        out.counter("throng_storage_transactions", "Commits, each of as many jobs as were waiting.", commitCount);
        double seconds = activity.get(Activity.TRANSACTION_NS) / 1e9;
        out.counter("throng_storage_transaction_seconds", "The time that those took.", seconds);
        out.counter("throng_storage_errors", "Attempts that the database failed.", activity.get(Activity.ERRORS));
    }

    private static void addCluster(PrometheusScrape out, ClusterStatus status) {
        int serverCount = status.servers().size();
        out.gauge("throng_cluster_servers", "The cluster's servers, as this one last heard.", serverCount);
        out.gauge("throng_cluster_etcd_up", "Whether etcd answers this server.", status.hasEtcd() ? 1 : 0);
        long tileCount = status.tiles().stream()
                .filter(tile -> tile.owner() == status.self())
                .count();
        out.gauge("throng_cluster_tiles", "Tiles that this server owns.", tileCount);
        Map<Labels, Long> counts = new HashMap<>();
        status.counts().forEach((event, count) -> counts.put(Labels.of("event", event), count));
        out.counter("throng_cluster_events", "What this server has handed over, taken in or lost.", counts);
    }

    /** Where worlds disagree on whether a name is a counter or a gauge, the first world wins. */
    private void addGame(PrometheusScrape out) {
        Map<String, HostedAdmin.Metric> kinds = new HashMap<>();
        Map<String, Map<Labels, Double>> values = new HashMap<>();
        server.worlds()
                .forEach(world -> world.metrics().forEach((name, metric) -> {
                    if (kinds.computeIfAbsent(name, _ -> metric).isCounter() == metric.isCounter()) {
                        values.computeIfAbsent(name, _ -> new HashMap<>()).put(labelOf(world), metric.value());
                    }
                }));
        kinds.forEach((name, kind) -> {
            if (kind.isCounter()) {
                out.counter("game_" + name, kind.help(), requireNonNull(values.get(name)));
            } else {
                out.gauge("game_" + name, kind.help(), requireNonNull(values.get(name)));
            }
        });
    }

    private static Labels labelOf(HostedAdmin world) {
        return Labels.of("world", Integer.toString(world.id()));
    }

    private static Map<Labels, Double> percentiles(
            List<ConnectionStats> connections, ToDoubleFunction<ConnectionStats> figure) {
        double[] sorted = connections.stream().mapToDouble(figure).sorted().toArray();
        return Stream.of(50, 90, 99, 100)
                .filter(_ -> sorted.length > 0)
                .collect(Collectors.toMap(
                        percent -> Labels.of("percentile", percent.toString()),
                        percent -> sorted[Math.ceilDiv(percent * sorted.length, 100) - 1]));
    }
}
