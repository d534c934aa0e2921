package dev.throng.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.throng.client.ClientListener;
import dev.throng.client.GameClient;
import dev.throng.internal.cli.fixtures.FixturesTest;
import dev.throng.token.ServerKey;
import dev.throng.token.TokenMinter;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The arena's admin port, as Prometheus and a browser see it. */
@Tag("full")
class AdminIT {
    private static final String NAME = "<img src=x>&lt;";

    @TempDir
    Path folder;

    private String run(String script, Object... arguments) throws Exception {
        List<String> command = Stream.concat(
                        Stream.of("sh", "-ec", script, "sh"),
                        Stream.of(arguments).map(Object::toString))
                .toList();
        try (var process = new Product(Product.NATIVE, command)) {
            assertThat(process.exitCode()).as(process.output()).isZero();
            return process.output();
        }
    }

    @Test
    void promtoolAcceptsTheMetricsAndChromiumDrawsTheDashboard() throws Exception {
        ServerKey.generate().writeNew(folder.resolve("key"));
        try (Product server = Product.start(
                        Product.NATIVE,
                        "serve --game arena --port 0 --max-clients 9 --clock-skew 0s --key-file",
                        folder.resolve("key"));
                var http = HttpClient.newHttpClient()) {
            var minter = new TokenMinter(
                    ServerKey.read(folder.resolve("key")),
                    0,
                    List.of(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), server.awaitPort())));
            try (GameClient client = GameClient.builder(() -> minter.mint(1, NAME.getBytes(UTF_8)))
                    .start()) {
                String metrics = "";
                while (!metrics.contains("throng_rtt_seconds{")) {
                    client.poll(new ClientListener() {}, Duration.ofMillis(200));
                    metrics = http.send(
                                    HttpRequest.newBuilder(server.awaitAdmin().resolve("metrics"))
                                            .build(),
                                    HttpResponse.BodyHandlers.ofString())
                            .body();
                }
                checkMetrics(metrics);
                checkDashboard(server.awaitAdmin());
            }
        }
    }

    private void checkMetrics(String metrics) throws Exception {
        Path deploy = Product.ROOT.resolve("deploy");
        assertThat(run("promtool check metrics <\"$1\"", Files.writeString(folder.resolve("metrics"), metrics)))
                .isEmpty();
        assertThat(run("promtool check rules \"$1\"", deploy.resolve("alerts.yml")))
                .contains("SUCCESS");

        List<String> queries = new ObjectMapper()
                .readTree(deploy.resolve("grafana.json").toFile())
                .findValuesAsText("expr");
        String rules = queries.stream()
                .map(query -> "  - {record: panel, labels: {n: '" + queries.indexOf(query) + "'}, expr: '"
                        + query.replace("$__rate_interval", "1m") + "'}\n")
                .collect(Collectors.joining("", "groups:\n- name: panels\n  rules:\n", ""));
        run("promtool check rules \"$1\"", Files.writeString(folder.resolve("panels.yml"), rules));
        // Only a cluster's server has throng_cluster_etcd_up, which ClusterIT looks for.
        assertThat(Pattern.compile("\\b(?!throng_cluster_etcd_up\\b)(throng|jvm|process)_\\w+")
                        .matcher(rules + Files.readString(deploy.resolve("alerts.yml")))
                        .results()
                        .map(MatchResult::group))
                .hasSizeGreaterThan(20)
                .allSatisfy(name -> assertThat(metrics).containsPattern("(?m)^" + name + "[ {]"));
        String manual = Files.readString(Product.ROOT.resolve("docs/operating/admin.md"));
        assertThat(Pattern.compile("# TYPE (throng_\\w+)").matcher(metrics).results())
                .allSatisfy(type -> assertThat(manual).contains("`" + type.group(1) + "`"));
        List<String> series = metrics.lines()
                .map(line -> line.replaceFirst(" \\S+$", "").replaceAll("(?<!reason)=\"[^\"]*\"", ""))
                .toList();
        for (Path release : FixturesTest.releases()) {
            assertThat(series).containsAll(Files.readAllLines(release.resolve("metrics.txt")));
        }
    }

    private static void checkDashboard(URI address) throws Exception {
        try (var page = new Chromium()) {
            page.open(address);
            page.awaitText("#players th", NAME);
            page.awaitText("#interest", "in player 1's area of interest");

            JsonNode colours = page.evaluate("""
                    [...new Set(new Uint32Array(
                      one('#map').getContext('2d').getImageData(0, 0, one('#map').width, one('#map').height).data.buffer,
                    ))].map((abgr) => (abgr & 0xffffff).toString(16))""");
            // The circle is white, and the ship blue.
            assertThat(colours).extracting(JsonNode::asText).contains("ffffff", "ffb27f");
            assertThat(page.errors).isEmpty();
        }
    }
}
