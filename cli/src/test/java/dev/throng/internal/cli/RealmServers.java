package dev.throng.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.throng.internal.cli.local.ChildProcess;
import dev.throng.internal.cli.local.ProcessGroup;
import dev.throng.internal.server.spi.ClusterStatus;
import dev.throng.token.ServerKey;
import dev.throng.token.TokenMinter;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ThreadLocalRandom;

/** Three servers of the packaged product, in the first three namespaces. Any thread may ask for a token. */
final class RealmServers {
    static final int COUNT = 3;
    static final Duration LEASE = Duration.ofSeconds(5);
    static final int TILE_SIZE = 120;

    private static final int GAME_PORT = 7777;
    private static final int ADMIN_PORT = 17_777;
    private static final String ADMIN_TOKEN = "0123456789abcdef";

    private final ServerKey key = ServerKey.generate();
    private final Namespaces network;
    private final ProcessGroup processes;
    private final HttpClient http;
    private final List<String> sharedFlags;
    private final Map<Integer, ChildProcess> running = new ConcurrentSkipListMap<>();
    private final Map<Integer, ChildProcess> stopping = new TreeMap<>();
    private final Set<Integer> frozen = new TreeSet<>();

    /** Has every process that has run, with the count that it last gave. */
    private final Map<ChildProcess, Long> arrivalCounts = new LinkedHashMap<>();

    RealmServers(Namespaces network, ProcessGroup processes, HttpClient http, List<String> sharedFlags)
            throws IOException {
        this.network = network;
        this.processes = processes;
        this.http = http;
        this.sharedFlags = sharedFlags;
        key.writeNew(processes.folder.resolve("key"));
        ServerKey.generate().writeNew(processes.folder.resolve("cluster-key"));
        Files.writeString(processes.folder.resolve("token"), ADMIN_TOKEN);
    }

    Set<Integer> indexes() {
        return running.keySet();
    }

    /** Lets the frozen servers run again, and starts one in place of each that was killed or stopped. */
    void startMissing(List<String> gameFlags) throws Exception {
        for (int index : frozen) {
            signal(running.get(index), "CONT");
        }
        frozen.clear();
        for (int index = 0; index < COUNT; index++) {
            if (stopping.containsKey(index)) {
                awaitExit(index);
            }
            if (!running.containsKey(index)) {
                launch(index, gameFlags);
            }
        }
    }

    void kill(int index) {
        running.remove(index).process().destroyForcibly().onExit().join();
    }

    void killAll() {
        arrivalCounts.keySet().forEach(child -> child.process().destroyForcibly());
    }

    void freeze(int index) throws IOException, InterruptedException {
        frozen.add(index);
        signal(running.get(index), "STOP");
    }

    /** Sends SIGTERM, and does not wait. */
    void stop(int index) {
        stopping.put(index, running.remove(index));
        stopping.get(index).process().destroy();
    }

    int awaitExit(int index) throws Exception {
        ChildProcess child = stopping.remove(index);
        Waits.until(child.name() + " has stopped", () -> !child.isAlive());
        return child.process().exitValue();
    }

    void cutFromPeers(int index) throws IOException {
        for (int step = 1; step < COUNT; step++) {
            network.cutBetween(index, (index + step) % COUNT);
        }
    }

    /** Waits for a server that is ready and mints a token for it, as a login service would. */
    byte[] tokenFor(long clientId, byte[] userData, Duration timeout) throws InterruptedException {
        for (; ; Thread.sleep(250)) {
            int index = ThreadLocalRandom.current().nextInt(COUNT);
            if (running.containsKey(index) && isReady(index)) {
                return new TokenMinter(key, 0, List.of(new InetSocketAddress(network.addressOf(index), GAME_PORT)))
                        .withTimeout(timeout)
                        .mint(clientId, userData);
            }
        }
    }

    ClusterStatus status(int index) throws IOException, InterruptedException {
        ClusterStatus status = new ObjectMapper().readValue(get(index, "cluster"), ClusterStatus.class);
        arrivalCounts.put(running.get(index), status.counts().getOrDefault("player_received", 0L));
        return status;
    }

    /** How many players have come from one server to another, up to each server's latest status. */
    long crossingCount() {
        return arrivalCounts.values().stream().mapToLong(Long::longValue).sum();
    }

    /** Throws unless the answer is 200. */
    String get(int index, String path) throws IOException, InterruptedException {
        return send(index, requestOf(index, path));
    }

    String command(int index, String name) throws IOException, InterruptedException {
        return send(index, requestOf(index, "commands/" + name).POST(HttpRequest.BodyPublishers.noBody()));
    }

    /** Of every server that has run, each after the name of its file. */
    List<String> logLines() throws IOException {
        List<String> lines = new ArrayList<>();
        for (ChildProcess child : arrivalCounts.keySet()) {
            child.output().lines().forEach(line -> lines.add(child.log().getFileName() + ": " + line));
        }
        return lines;
    }

    private void launch(int index, List<String> gameFlags) throws IOException {
        String host = network.addressOf(index).getHostAddress();
        List<String> command = new ArrayList<>(network.enter(index));
        command.add(Product.ROOT.resolve("throng").toString());
        String flags = "serve --io-threads 1 --max-clients 2000 --clock-skew 0s --warmup 0s --key-file key"
                + " --cluster-key-file cluster-key --admin-token-file token --data-dir data" + index
                + " --lease " + LEASE.toSeconds() + "s --drain-timeout 10s --tile-size " + TILE_SIZE
                + " --bind " + host + " --port " + GAME_PORT + " --admin-bind " + host + " --admin-port " + ADMIN_PORT
                + " --cluster-address " + host + ":" + TestCluster.LINK_PORT;
        command.addAll(List.of(flags.split(" ", -1)));
        command.addAll(sharedFlags);
        command.addAll(gameFlags);
        // Three optimizing compilers would take more of two cores than the servers do.
        Map<String, String> environment = Map.of(
                "THRONG_HOME", processes.folder.toString(), "THRONG_JAVA_OPTS", "-Xms256m -XX:TieredStopAtLevel=1");
        ChildProcess child = processes.start("server" + index, command, environment);
        arrivalCounts.put(child, 0L);
        running.put(index, child);
    }

    private boolean isReady(int index) throws InterruptedException {
        try {
            send(index, requestOf(index, "ready").timeout(Duration.ofSeconds(1)));
            return true;
        } catch (IOException _) {
            return false;
        }
    }

    private HttpRequest.Builder requestOf(int index, String path) {
        return HttpRequest.newBuilder(URI.create(
                        "http://" + network.addressOf(index).getHostAddress() + ":" + ADMIN_PORT + "/" + path))
                .timeout(Duration.ofSeconds(20))
                .header("Authorization", "Bearer " + ADMIN_TOKEN);
    }

    private String send(int index, HttpRequest.Builder request) throws IOException, InterruptedException {
        HttpResponse<String> response = http.send(request.build(), HttpResponse.BodyHandlers.ofString());
        if (response.statusCode() != 200) {
            throw new IOException("server " + index + " answered " + response.statusCode() + ": " + response.body());
        }
        return response.body();
    }

    /** Fails at once, even inside a wait, since no wait brings a process back. */
    void requireAlive() {
        for (ChildProcess child : running.values()) {
            if (!child.isAlive()) {
                throw new IllegalStateException(child.log() + " ended by itself, with "
                        + child.process().exitValue());
            }
        }
    }

    private static void signal(ChildProcess child, String name) throws IOException, InterruptedException {
        assertThat(new ProcessBuilder("sh", "-c", "kill -s " + name + " " + child.pid())
                        .start()
                        .waitFor())
                .isZero();
    }
}
