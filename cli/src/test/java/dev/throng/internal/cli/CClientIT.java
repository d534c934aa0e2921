package dev.throng.internal.cli;

import static dev.throng.internal.cli.Product.NATIVE;
import static dev.throng.internal.cli.Product.ROOT;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.throng.game.GameProvider;
import dev.throng.internal.cli.local.FreePorts;
import dev.throng.token.ServerKey;
import dev.throng.token.TokenMinter;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The C client against the packaged product: under the sanitizers on Linux, and its mingw-w64 build under Wine. */
@Tag("full")
class CClientIT {
    private static final String SCRIPT = ROOT.resolve(".ci/c-client").toString();
    private static final InetAddress LOOPBACK = InetAddress.ofLiteral("127.0.0.1");
    private static final Map<String, String> LIGHT = Map.of("THRONG_JAVA_OPTS", "-Xms256m -XX:TieredStopAtLevel=1");
    private static final Duration LONG_TIMEOUT = Duration.ofSeconds(30);
    private static final Duration SHORT_TIMEOUT = Duration.ofSeconds(3);
    private static final int REPORTS_MAX = 20;

    private enum Build {
        SANITIZED,
        WINDOWS
    }

    /** An entity in a view: its type and fields, and where it is. */
    private record Sight(String state, double x, double y) {
        /** The server sends nothing while a ghost is within the arena's thresholds. */
        double errorMax() {
            return state.startsWith("drone") ? 0.55 : 0.3;
        }

        double distanceTo(Sight other) {
            return Math.hypot(x - other.x, y - other.y);
        }
    }

    @TempDir
    Path folder;

    private final ServerKey key = ServerKey.generate();
    private final List<AutoCloseable> opened = new ArrayList<>();
    private Product server;
    private long tokenCount;

    @BeforeAll
    static void build() throws Exception {
        try (var script = new Product(NATIVE, List.of(SCRIPT, "build"))) {
            assertThat(script.exitCode()).as(script.output()).isZero();
        }
    }

    @AfterEach
    void closeAll() throws Exception {
        for (AutoCloseable each : opened.reversed()) {
            each.close();
        }
    }

    @Test
    void theSimulatedTestsPassUnderWine() throws Exception {
        assertEndsWith(run(Build.WINDOWS, "throng_tests"), "\\d+ passed, 0 failed");
    }

    @Test
    void theBotEndsWithTheServersViewThroughTenPercentLoss() throws Exception {
        Path services = Files.createDirectories(folder.resolve("META-INF/services"));
        Files.writeString(services.resolve(GameProvider.class.getName()), StillArena.class.getName());
        serve("still-arena --class-path " + folder + ":" + ROOT.resolve("cli/target/test-classes"));
        Product relay = impair(0);
        start("load 127.0.0.1:" + server.awaitPort() + " --scenario arena --clients 30 --duration 170s --key-file "
                + folder.resolve("key") + " --out " + folder.resolve("load"));
        Map<Build, Product> bots = new EnumMap<>(Build.class);
        for (Build build : Build.values()) {
            bots.put(build, run(build, "arena_bot", token(build.name(), LONG_TIMEOUT), "127.0.0.1", relay.awaitPort()));
        }
        for (Build build : Build.values()) {
            bots.get(build).awaitOutput("^hears hello from C");
            server.awaitOutput("^" + build + " has played");
        }

        for (Build build : Build.values()) {
            assertComesToSee(bots.get(build), build);
        }

        for (JsonNode player :
                new ObjectMapper().readTree(admin("GET", "players", "")).get("players")) {
            admin("POST", "players/" + player.get("id") + "/kick", "game over");
        }
        for (Product bot : bots.values()) {
            assertEndsWith(bot, "ended: game over");
        }
        relay.signal("TERM");
        for (String way : List.of("up", "down")) {
            System.out.println(relay.awaitOutput("^" + way + ": +received=.*loss=[1-9].*\\n")
                    .group()
                    .strip());
        }
    }

    @Test
    void everyChannelWorksOverTcpAfterALongLoadAndFromANewAddress() throws Exception {
        serve("ping");
        Product relay = impair(FreePorts.next(LOOPBACK));
        int relayPort = relay.awaitPort();
        List<Product> overTcp = new ArrayList<>();
        List<Product> overUdp = new ArrayList<>();
        for (Build build : Build.values()) {
            overTcp.add(run(build, "throng_live", "channels", token("", LONG_TIMEOUT), forwardTcpOnly()));
            overUdp.add(run(build, "throng_live", "loading", token("", SHORT_TIMEOUT)));
            overUdp.add(run(build, "throng_live", "loading", token("", LONG_TIMEOUT), relayPort));
        }
        for (Product client : overUdp) {
            client.awaitOutput("^loading");
        }

        // A new relay reaches the server from new ports.
        relay.close();
        impair(relayPort);
        Thread.sleep(SHORT_TIMEOUT.plusSeconds(1));
        for (Product client : overUdp) {
            client.process.getOutputStream().close();
        }

        for (Product client : overTcp) {
            assertEndsWith(client, "echoed over tcp");
        }
        for (Product client : overUdp) {
            assertEndsWith(client, "echoed over udp");
        }
    }

    @Test
    void aPlayerCrossesFromAServerThatStopsAndLosesNoAnswer() throws Exception {
        var cluster = keep(new TestCluster(null, ""));
        cluster.start(0, 1);
        cluster.servers.remove(1);
        List<Product> clients = new ArrayList<>();
        for (Build build : Build.values()) {
            clients.add(run(build, "throng_live", "crossing", save(cluster.tokenFor(++tokenCount)), 1));
        }
        for (Product client : clients) {
            client.awaitOutput("^flying");
        }

        cluster.servers.get(0).product().signal("TERM");

        for (Product client : clients) {
            assertEndsWith(client, "crossed [1-9] times with \\d+ answers");
        }
        assertThat(cluster.output()).doesNotContain("ERROR");
    }

    /** What was lost just before the world stopped is still to be sent again, so the bot is asked until it agrees. */
    private void assertComesToSee(Product bot, Build build) throws Exception {
        Map<String, Sight> truth = sightsIn(admin("POST", "commands/view", build.name()));
        Map<String, Sight> seen = Map.of();
        for (int count = 0; count < REPORTS_MAX && !differences(seen, truth).isEmpty(); count++) {
            Thread.sleep(500);
            int start = bot.output().length();
            admin("POST", "commands/announce", "report");
            seen = sightsIn(bot.awaitOutput("(?s)\\A.{" + start + "}.*?^hears report(.*?)^that is all")
                    .group(1));
        }
        assertThat(differences(seen, truth)).as(bot.output()).isEmpty();
        assertThat(truth.values())
                .extracting(sight -> sight.state().split(" ", 2)[0])
                .contains("ship", "bullet", "drone", "crate");
        System.out.printf(
                Locale.ROOT,
                "the %s bot sees the server's %d entities, at most %.3f away%n",
                build,
                seen.size(),
                seen.entrySet().stream()
                        .mapToDouble(entry -> entry.getValue().distanceTo(truth.get(entry.getKey())))
                        .max()
                        .orElseThrow());
    }

    private static Map<String, Sight> sightsIn(String report) {
        return Pattern.compile("sees (\\d+) at (\\S+) (\\S+): (.*)")
                .matcher(report)
                .results()
                .collect(toMap(
                        line -> line.group(1),
                        line -> new Sight(
                                line.group(4), Double.parseDouble(line.group(2)), Double.parseDouble(line.group(3)))));
    }

    private static List<String> differences(Map<String, Sight> seen, Map<String, Sight> truth) {
        return Stream.concat(seen.keySet().stream(), truth.keySet().stream())
                .distinct()
                .filter(id -> !agree(seen.get(id), truth.get(id)))
                .map(id -> id + " is " + truth.get(id) + ", and is seen as " + seen.get(id))
                .toList();
    }

    private static boolean agree(Sight seen, Sight truth) {
        return seen != null
                && truth != null
                && seen.state().equals(truth.state())
                && seen.distanceTo(truth) <= truth.errorMax();
    }

    private static void assertEndsWith(Product program, String regex) throws Exception {
        assertThat(program.exitCode()).as(program.output()).isZero();
        assertThat(program.output().strip()).containsPattern(regex + "$");
    }

    private <T extends AutoCloseable> T keep(T resource) {
        opened.add(resource);
        return resource;
    }

    private Product start(String arguments) throws IOException {
        return keep(Product.start(LIGHT, arguments));
    }

    private void serve(String game) throws IOException {
        key.writeNew(folder.resolve("key"));
        server = start("serve --port 0 --admin-port 0 --max-clients 99 --io-threads 1 --clock-skew 0s --key-file "
                + folder.resolve("key") + " --game " + game);
    }

    /** The flag is for a round trip, so this loses a tenth each way. */
    private Product impair(int port) throws Exception {
        return start("impair 127.0.0.1:" + server.awaitPort() + " --port " + port
                + " --max-clients 9 --loss 19% --delay 40ms --jitter 10ms --reorder 2% --duplicate 2%");
    }

    private Product run(Build build, String program, Object... arguments) throws IOException {
        List<String> command = new ArrayList<>(
                build == Build.WINDOWS
                        ? List.of(SCRIPT, "wine", program + ".exe")
                        : List.of(ROOT.resolve("clients/c/target/sanitized/" + program)
                                .toString()));
        Stream.of(arguments).map(String::valueOf).forEach(command::add);
        return keep(new Product(NATIVE, command));
    }

    private Path token(String name, Duration timeout) throws Exception {
        return save(new TokenMinter(key, 0, List.of(new InetSocketAddress(LOOPBACK, server.awaitPort())))
                .withTimeout(timeout)
                .mint(++tokenCount, name.getBytes(UTF_8)));
    }

    private Path save(byte[] token) throws IOException {
        return Files.write(Files.createTempFile(folder, "token", ""), token);
    }

    private String admin(String method, String path, String body) throws Exception {
        try (HttpClient http = HttpClient.newHttpClient()) {
            HttpResponse<String> response = http.send(
                    HttpRequest.newBuilder(server.awaitAdmin().resolve(path))
                            .method(method, HttpRequest.BodyPublishers.ofString(body))
                            .build(),
                    HttpResponse.BodyHandlers.ofString());
            assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
            return response.body();
        }
    }

    /** Returns a port at which one TCP connection reaches the server, and UDP does not. */
    private int forwardTcpOnly() throws Exception {
        var listener = keep(new ServerSocket(0, 1, LOOPBACK));
        int serverPort = server.awaitPort();
        Thread.startVirtualThread(() -> {
            try (Socket near = listener.accept();
                    var far = new Socket(LOOPBACK, serverPort)) {
                Thread.startVirtualThread(() -> copy(near, far));
                copy(far, near);
            } catch (IOException _) {
                // The client reports it.
            }
        });
        return listener.getLocalPort();
    }

    private static void copy(Socket from, Socket to) {
        try {
            to.setTcpNoDelay(true);
            from.getInputStream().transferTo(to.getOutputStream());
        } catch (IOException _) {
            // One end has gone.
        }
    }
}
