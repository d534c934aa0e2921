package dev.throng.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.throng.internal.cli.FrontierWalker.Centre;
import dev.throng.internal.cli.local.LocalDatabases;
import dev.throng.internal.cli.local.ProcessGroup;
import dev.throng.internal.server.spi.ClusterStatus;
import java.io.IOException;
import java.net.InetAddress;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

/** {@link PatrolGame} on the packaged product, with the generated key that the development login needs. */
final class PatrolServers implements AutoCloseable {
    static final Map<String, String> LIGHT = Map.of("THRONG_JAVA_OPTS", "-Xms128m -XX:TieredStopAtLevel=1");

    private final ProcessGroup processGroup = new ProcessGroup(null);
    private final HttpClient http = HttpClient.newHttpClient();
    private final List<Product> servers = new ArrayList<>();

    PatrolServers() throws IOException {}

    /** More than one server make a cluster, with a real etcd. */
    void start(String gameFlags, int count) throws Exception {
        String flags = "serve --port 0 --admin-port 0 --max-clients 99 --io-threads 1 --clock-skew 0s " + gameFlags;
        if (count > 1) {
            flags += " --tile-size 8 --lease 30s --etcd "
                    + LocalDatabases.startEtcd(processGroup, InetAddress.getLoopbackAddress());
        }
        for (int i = 0; i < count; i++) {
            servers.add(Product.start(LIGHT, flags));
        }
        for (Product server : servers) {
            server.awaitPort();
        }
    }

    int port() throws Exception {
        return servers.getFirst().awaitPort();
    }

    String loginUrl() throws Exception {
        return servers.getFirst().awaitOutput("^ready .* dev-login=(\\S+) ").group(1);
    }

    /** Runs one of the game's commands on every server, and joins their answers. */
    String command(String name, String text) throws Exception {
        var answers = new StringBuilder();
        for (Product server : servers) {
            answers.append(call(server, "POST", "commands/" + name, text));
        }
        return answers.toString();
    }

    /** Lays the route between the centres of two neighbouring tiles that have different owners. */
    void routeOverFrontier() throws Exception {
        List<Centre> tiles = new ObjectMapper()
                .readValue(call(servers.getFirst(), "GET", "cluster", ""), ClusterStatus.class).tiles().stream()
                        .map(Centre::of)
                        .filter(tile -> tile.owner() != 0)
                        .filter(tile -> Math.max(Math.abs(tile.x()), Math.abs(tile.y())) < PatrolSchema.EXTENT - 2)
                        .toList();
        List<Centre> ends = tiles.stream()
                .flatMap(from ->
                        tiles.stream().filter(to -> to.owner() > from.owner()).map(to -> List.of(from, to)))
                .min(Comparator.comparingLong(pair -> Math.round(Math.hypot(
                        pair.getFirst().x() - pair.getLast().x(),
                        pair.getFirst().y() - pair.getLast().y()))))
                .orElseThrow(() -> new AssertionError("there is no frontier"));
        command(
                "route",
                ends.getFirst().x() + " " + ends.getFirst().y() + " "
                        + ends.getLast().x() + " " + ends.getLast().y());
    }

    void kickAll(String reason) throws Exception {
        for (Product server : servers) {
            for (JsonNode player : new ObjectMapper()
                    .readTree(call(server, "GET", "players", ""))
                    .get("players")) {
                call(server, "POST", "players/" + player.get("id") + "/kick", reason);
            }
        }
    }

    String output() throws IOException {
        var all = new StringBuilder();
        for (Product server : servers) {
            all.append(server.output());
        }
        return all.toString();
    }

    @Override
    public void close() throws IOException {
        for (Product server : servers) {
            server.close();
        }
        http.close();
        processGroup.close();
    }

    private String call(Product server, String method, String path, String body) throws Exception {
        HttpResponse<String> response = http.send(
                HttpRequest.newBuilder(server.awaitAdmin().resolve(path))
                        .method(method, HttpRequest.BodyPublishers.ofString(body))
                        .build(),
                HttpResponse.BodyHandlers.ofString(UTF_8));
        assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
        return response.body();
    }
}
