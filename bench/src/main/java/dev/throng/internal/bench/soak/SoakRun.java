package dev.throng.internal.bench.soak;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.throng.internal.base.SetupException;
import dev.throng.internal.cli.Main;
import dev.throng.internal.cli.local.ChildProcess;
import dev.throng.internal.cli.local.ProcessGroup;
import dev.throng.internal.report.files.ResultReader;
import dev.throng.internal.report.model.RunStats;
import dev.throng.token.ServerKey;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Runs a server and two loads with packet loss. The hostile clients run in this process. */
final class SoakRun implements AutoCloseable {
    /** The share of round trips that are lost, which is 5% each way. */
    private static final String LOSS = "9.75%";

    /** The mean length of a bot's session. */
    private static final double SESSION_SECONDS = 200;

    private static final Duration START_MAX = Duration.ofMinutes(2);

    /** What the server must have counted, or the hostile clients never reached it. */
    private static final List<String> EXPECTED_DROPS =
            List.of("bad_packet", "bad_tag", "replayed", "token_used", "stream_unproven");

    private final SoakCommand flags;
    private final Path folder;
    private final PrintWriter out;
    private final BooleanSupplier interrupted;
    private final ProcessGroup processes;
    private final ServerKey key = ServerKey.generate();
    private final String keyFile;

    SoakRun(SoakCommand flags, PrintWriter out, BooleanSupplier interrupted) throws IOException {
        this.flags = flags;
        folder = flags.folder.toAbsolutePath();
        this.out = out;
        this.interrupted = interrupted;
        processes = new ProcessGroup(folder);
        keyFile = processes.folder.resolve("soak.key").toString();
        key.writeNew(Path.of(keyFile));
    }

    List<SoakCheck> run() throws IOException, InterruptedException {
        ChildProcess server = startServer();
        MatchResult ready = server.await("ready .*address=(\\S+):(\\d+) .*admin=(\\S+)\\s", START_MAX);
        say(ready.group().strip());
        String address = ready.group(1) + ":" + ready.group(2);

        RunStats quiet = finish(startBots("quiet", address, flags.quiet));
        var target = new InetSocketAddress(ready.group(1), Integer.parseInt(ready.group(2)));
        try (var hostileClients = new HostileClients(key, target, flags.clients)) {
            ChildProcess bots = startBots("hostile", address, flags.duration);
            List<ResourceFootprint> footprints = watch(server, bots);
            RunStats hostile = finish(bots);
            List<SoakCheck> checks = new ArrayList<>(List.of(
                    SoakCheck.ofRun("quiet", quiet),
                    SoakCheck.ofRun("hostile", hostile),
                    SoakCheck.ofLatency(SoakCheck.p99Ms(quiet), SoakCheck.p99Ms(hostile))));
            checks.addAll(ResourceFootprint.judge(footprints));
            checks.add(hostileClients.check());
            checks.addAll(examine(server, URI.create(ready.group(3))));
            return checks;
        }
    }

    @Override
    public void close() throws IOException {
        processes.close();
    }

    private ChildProcess startServer() throws IOException {
        List<String> command = new ArrayList<>(ChildProcess.javaCommand(HeapReportingServer.class));
        command.addAll(1, ResourceFootprint.JVM_OPTIONS);
        if (flags.serverJava != null) {
            command.set(0, flags.serverJava.toAbsolutePath().toString());
        }
        String serve = "serve --game arena --preset crowd --port 0 --admin-port 0 --data-dir saves --tick-rate ";
        command.addAll(List.of((serve + flags.tickRate + " --key-file").split(" ", -1)));
        command.add(keyFile);
        return processes.start("server", command, Map.of());
    }

    private ChildProcess startBots(String name, String server, Duration duration) throws IOException {
        say("the " + name + " run begins, and takes "
                + duration.plus(flags.warmup).toSeconds() + " s");
        String load = "load " + server + " --scenario arena --packet-loss " + LOSS + " --clients " + flags.clients
                + " --rate " + flags.tickRate + " --churn " + flags.clients / SESSION_SECONDS
                + " --warmup " + flags.warmup.toMillis() + "ms --duration " + duration.toMillis() + "ms";
        List<String> command = new ArrayList<>(ChildProcess.javaCommand(Main.class));
        command.addAll(List.of(load.split(" ", -1)));
        command.addAll(
                List.of("--key-file", keyFile, "--out", folder.resolve(name).toString()));
        return processes.start(name, command, Map.of());
    }

    private List<ResourceFootprint> watch(ChildProcess server, ChildProcess bots)
            throws IOException, InterruptedException {
        List<ResourceFootprint> footprints = new ArrayList<>();
        Duration interval = flags.duration.dividedBy(ResourceFootprint.READING_COUNT);
        long dueNs = System.nanoTime() + flags.warmup.toNanos();
        while (footprints.size() < ResourceFootprint.READING_COUNT
                && isStillRunningAt(dueNs, bots)
                && server.isAlive()) {
            footprints.add(ResourceFootprint.read(server, footprints.size()));
            say("at " + interval.multipliedBy(footprints.size() - 1L).toSeconds() + " s: " + footprints.getLast());
            dueNs += interval.toNanos();
        }
        return footprints;
    }

    private boolean isStillRunningAt(long timeNs, ChildProcess child) throws InterruptedException {
        while (timeNs - System.nanoTime() > 0 && !child.process().waitFor(100, MILLISECONDS)) {
            if (interrupted.getAsBoolean()) {
                throw new SetupException("the soak was interrupted");
            }
        }
        return child.isAlive();
    }

    private RunStats finish(ChildProcess bots) throws IOException, InterruptedException {
        Duration longest = flags.duration.plus(flags.quiet).plus(flags.warmup).plus(START_MAX);
        if (isStillRunningAt(System.nanoTime() + longest.toNanos(), bots)
                || bots.process().exitValue() == 2) {
            throw new SetupException("the " + bots.name() + " run did not finish: "
                    + bots.output().strip());
        }
        return ResultReader.read(folder.resolve(bots.name())).run();
    }

    private static List<SoakCheck> examine(ChildProcess server, URI admin) throws IOException {
        if (!server.isAlive()) {
            return List.of(new SoakCheck(false, "the server died; see " + server.log()));
        }
        try (InputStream page = admin.resolve("metrics").toURL().openStream()) {
            String metrics = new String(page.readAllBytes(), UTF_8);
            Map<String, Long> drops = new TreeMap<>();
            Pattern.compile("throng_drops_total\\{reason=\"(\\w+)\"} ([1-9]\\S*)")
                    .matcher(metrics)
                    .results()
                    .forEach(row -> drops.put(row.group(1), (long) Double.parseDouble(row.group(2))));
            return List.of(
                    new SoakCheck(drops.keySet().containsAll(EXPECTED_DROPS), "the server dropped " + drops),
                    new SoakCheck(
                            metrics.contains("\nthrong_healthy 1") && !drops.containsKey("game_exception"),
                            "the server is healthy, and its game never threw"));
        }
    }

    private void say(String line) {
        out.println(line);
        out.flush();
    }
}
