package dev.throng.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.throng.examples.realm.Realm;
import dev.throng.game.GameProvider;
import dev.throng.game.Setting;
import dev.throng.internal.cli.local.ProcessGroup;
import dev.throng.internal.server.spi.ClusterStatus;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.http.HttpClient;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * The realm as a studio would run it, in network namespaces: three servers, three members of etcd, PostgreSQL with a
 * synchronous standby, and bots. Each process's log and a timeline stay in a folder under cli/target/cluster-logs.
 */
final class RealmCluster implements AutoCloseable {
    static final int BOT_COUNT = Integer.getInteger("throng.bots", 40);

    /** By default each bot has the same room at any count. The realm's own extent is 1,500. */
    private static final int LAND_EXTENT =
            Integer.getInteger("throng.land", (int) Math.min(1500, 40 * Math.sqrt(BOT_COUNT)));

    private static final int QUOTED_LINES_MAX = 60;

    final Path logs;
    Namespaces network;
    EtcdMembers etcd;
    PostgresPair database;
    RealmServers servers;
    RealmPlayers players;

    private final Deque<AutoCloseable> opened = new ArrayDeque<>();
    private List<String> gameFlags = List.of("--game=realm");

    RealmCluster(String name) throws IOException {
        Path all = Files.createDirectories(Product.ROOT.resolve("cli/target/cluster-logs"));
        logs = Files.createTempDirectory(all, name + "-");
    }

    /** The servers that start from now on run this game, which they load from a class path as a studio's. */
    void useRelease(Class<? extends RealmRelease> release) throws Exception {
        Path folder = logs.resolve(release.getSimpleName());
        Path services = Files.createDirectories(folder.resolve("META-INF/services"));
        Files.writeString(services.resolve(GameProvider.class.getName()), release.getName());
        Path classes = Path.of(
                release.getProtectionDomain().getCodeSource().getLocation().toURI());
        gameFlags = List.of("--game=" + RealmRelease.NAME, "--class-path=" + folder + File.pathSeparator + classes);
    }

    /** Returns once each server has tiles and the bots play. A bot gives up a server that is silent for the time-out. */
    void start(Duration timeout) throws Exception {
        network = open(new Namespaces(RealmServers.COUNT + EtcdMembers.COUNT));
        database = open(new PostgresPair(network.database));
        ProcessGroup processes = open(new ProcessGroup(logs));
        HttpClient http = open(HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .proxy(HttpClient.Builder.NO_PROXY)
                .build());
        etcd = new EtcdMembers(network, RealmServers.COUNT, processes, http);
        List<String> flags = new ArrayList<>(etcd.flags());
        flags.addAll(List.of("--database=" + database.url, "--save-interval=5s", "--land-extent=" + LAND_EXTENT));
        flags.addAll(List.of(atOwnDensity(Realm.NODES), atOwnDensity(Realm.MONSTERS)));
        servers = new RealmServers(network, processes, http, flags);
        opened.push(etcd::killAll);
        opened.push(servers::killAll);
        etcd.startMissing();
        servers.startMissing(gameFlags);
        players = open(new RealmPlayers(
                BOT_COUNT, (clientId, userData) -> servers.tokenFor(clientId, userData, timeout), this::note));
        awaitOwners();
        awaitPlay();
        note("started");
    }

    /** Ends every fault, and waits until the servers have shared out the tiles. */
    void repair() throws Exception {
        network.heal();
        etcd.startMissing();
        servers.startMissing(gameFlags);
        awaitOwners();
        note("repaired");
    }

    /** Until the running servers are ready, and agree that they and no others own the tiles. */
    void awaitOwners() throws Exception {
        Waits.untilPasses(() -> {
            servers.requireAlive();
            for (int index : servers.indexes()) {
                servers.get(index, "ready");
            }
            Set<Integer> numbers = new HashSet<>();
            Set<Set<Integer>> ownerSets = new HashSet<>();
            for (int index : servers.indexes()) {
                ClusterStatus status = servers.status(index);
                numbers.add(status.self());
                ownerSets.add(Set.copyOf(ownersIn(status)));
            }
            assertThat(ownerSets).as("the tiles' owners").containsExactly(numbers);
        });
    }

    /** Until the server of each bot has answered its inputs, and bots have crossed and traded, all from now on. */
    void awaitPlay() throws Exception {
        players.awaitAllPlaying();
        long tradeCount = players.deeds.tradeCount();
        awaitCrossings(3);
        Waits.until("bots trade", () -> players.deeds.tradeCount() >= tradeCount + 10);
    }

    /** Until that many more players have changed servers. */
    void awaitCrossings(int count) throws Exception {
        Waits.untilPasses(this::observe);
        long wanted = servers.crossingCount() + count;
        Waits.untilPasses(() -> {
            Thread.sleep(500);
            observe();
            assertThat(servers.crossingCount()).as("crossings").isGreaterThanOrEqualTo(wanted);
        });
    }

    /** Reads each running server's counters, shows the bots the frontiers, and returns one server's status. */
    ClusterStatus observe() throws IOException, InterruptedException {
        servers.requireAlive();
        ClusterStatus status = null;
        for (int index : servers.indexes()) {
            status = servers.status(index);
        }
        players.setMap(status.tiles());
        return status;
    }

    RealmAudit audit() throws SQLException {
        try (Connection connection = database.connect()) {
            return RealmAudit.of(connection).assertHolds();
        }
    }

    /** Adds a line to the timeline. Any thread may. */
    synchronized void note(String text) {
        try {
            Files.writeString(
                    logs.resolve("timeline.log"),
                    Instant.now() + " " + text + "\n",
                    StandardOpenOption.CREATE,
                    StandardOpenOption.APPEND);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    /** For the output of a failed run, whose folder may be out of its reader's reach. */
    void printLogs() throws IOException, InterruptedException {
        System.out.println("The logs are in " + logs);
        if (Files.exists(logs.resolve("timeline.log"))) {
            printLast(Files.readAllLines(logs.resolve("timeline.log")));
        }
        if (servers != null) {
            for (int index : servers.indexes()) {
                try {
                    Files.writeString(logs.resolve("stalls" + index + ".json"), servers.get(index, "stalls"));
                } catch (IOException silent) {
                    System.out.println("server " + index + " does not give its stalls: " + silent);
                }
            }
            printLast(servers.logLines().stream()
                    .filter(line -> line.contains("WARN") || line.contains("ERROR") || line.contains(": throng: "))
                    .sorted(Comparator.comparing(line -> line.substring(line.indexOf(' '))))
                    .toList());
        }
    }

    static List<Integer> ownersIn(ClusterStatus status) {
        return status.tiles().stream().map(ClusterStatus.Tile::owner).toList();
    }

    @Override
    public void close() throws Exception {
        if (!opened.isEmpty()) {
            try {
                opened.pop().close();
            } finally {
                close();
            }
        }
    }

    private <T extends AutoCloseable> T open(T part) {
        opened.push(part);
        return part;
    }

    private static String atOwnDensity(Setting<Integer> count) {
        double share = Math.pow((double) LAND_EXTENT / Realm.LAND_EXTENT.defaultValue(), 2);
        return "--" + count.name() + "=" + Math.round(share * count.defaultValue());
    }

    private static void printLast(List<String> lines) {
        lines.stream().skip(Math.max(0, lines.size() - QUOTED_LINES_MAX)).forEach(System.out::println);
    }
}
