package dev.throng.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.throng.client.ClientListener;
import dev.throng.client.GameClient;
import dev.throng.internal.cli.command.ExitCode;
import dev.throng.internal.protocol.cipher.CipherKind;
import dev.throng.internal.protocol.wire.ConnectToken;
import dev.throng.internal.protocol.wire.PrivateToken;
import dev.throng.net.Ending;
import dev.throng.token.ServerKey;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The development login of each command that runs a server, and what a real browser can do with it. */
@Tag("full")
class DevLoginIT {
    private static final String SERVE = "serve --game arena --port 0 --max-clients 20";
    private static final String READY_URL = "^ready .* dev-login=(\\S+) ";
    private static final String GRANT = "the development login gave a token for client id ";

    /** Tries each way to post to the URL in its fragment, and notes what it could see of the answer. */
    private static final String FOREIGN_PAGE = """
            <!doctype html>
            <form method=post enctype=text/plain><input name=a value=b></form>
            <script>
              const url = location.hash.slice(1), type = "application/x-throng-login", seen = {};
              const attempt = (name, options) => fetch(url, {method: "POST", body: name, ...options})
                .then((response) => response.type, () => "failed").then((result) => { seen[name] = result; });
              attempt("simple", {});
              attempt("preflighted", {headers: {"Content-Type": type}});
              attempt("noCors", {mode: "no-cors", headers: {"Content-Type": type}});
              attempt("noReferrer", {mode: "no-cors", referrerPolicy: "no-referrer", body: new Blob(["a"], {type})});
              navigator.sendBeacon(url, "beacon");
              navigator.sendBeacon(url, new Blob(["beacon"], {type}));
              document.forms[0].action = url;
            </script>
            """;

    @TempDir
    Path folder;

    @AutoClose
    private final HttpClient http = HttpClient.newHttpClient();

    private Product start(String arguments, Path... paths) throws IOException {
        return Product.start(Map.of("THRONG_HOME", folder.toString()), arguments, paths);
    }

    private HttpResponse<byte[]> post(URI login, String name) throws IOException, InterruptedException {
        HttpRequest request = HttpRequest.newBuilder(login)
                .header("Content-Type", "application/x-throng-login")
                .POST(HttpRequest.BodyPublishers.ofString(name))
                .build();
        return http.send(request, HttpResponse.BodyHandlers.ofByteArray());
    }

    private byte[] fetchToken(URI login, String name) throws IOException, InterruptedException {
        HttpResponse<byte[]> response = post(login, name);
        assertThat(response.statusCode()).as(new String(response.body(), UTF_8)).isEqualTo(200);
        return response.body();
    }

    private PrivateToken open(byte[] token) throws IOException {
        byte[] key = ServerKey.read(folder.resolve("loopback.key")).toBytes();
        return ConnectToken.read(token).sealed().open(key, CipherKind.JDK.create());
    }

    /** Joins with the first token and no retry, as soon as the output names the URL. */
    private URI assertJoins(Product product, String urlRegex) throws Exception {
        URI login = URI.create(product.awaitOutput(urlRegex).group(1));
        byte[] token = fetchToken(login, "godot1");
        var listener = new ClientListener() {
            @Override
            public void onEnded(Ending ending, boolean willRetry) {
                throw new AssertionError(ending.toString());
            }
        };
        try (GameClient client = GameClient.builder(() -> token).retries(0).start()) {
            while (client.world() == null || client.world().avatar() == null) {
                client.poll(listener, Duration.ofMillis(20));
            }
        }
        return login;
    }

    @Test
    void serveHasItOnIpv6WithItsOwnTokenSettingsAndTokenMintsForTheSameAccounts() throws Exception {
        Path file = folder.resolve("token");
        try (Product server = start(SERVE + " --bind ::1 --admin-bind ::1 --protocol-id 7 --token-lifetime 20s");
                Product minter = start("token --account godot1 --out", file)) {
            PrivateToken fetched = open(fetchToken(assertJoins(server, READY_URL), "godot1"));
            assertThat(minter.awaitSuccess()).isEmpty();
            PrivateToken minted = open(Files.readAllBytes(file));

            assertThat(minted.clientId()).isEqualTo(fetched.clientId());
            assertThat(minted.userData()).isEqualTo(fetched.userData());
            server.awaitOutput(GRANT + fetched.clientId());
            assertThat(server.output()).doesNotContain("godot1");
        }
    }

    @Test
    void tokenKeepsItsDefaultIdAndSaysHowToAvoidIt() throws Exception {
        try (Product minter = start("token --out", folder.resolve("token"));
                Product both = start("token --account a --client-id 1")) {
            assertThat(minter.awaitSuccess()).contains("--account NAME");
            assertThat(open(Files.readAllBytes(folder.resolve("token"))).clientId())
                    .isEqualTo(1);
            assertThat(both.exitCode()).isEqualTo(ExitCode.USAGE);
            assertThat(both.output()).contains("drop --client-id");
        }
    }

    @ParameterizedTest
    @CsvSource({"127.0.0.1, it has a --key-file", "0.0.0.0, its --bind is not loopback"})
    void aServerWithAKeyFileSaysWhyItHasNone(String host, String reason) throws Exception {
        Path key = folder.resolve("game.key");
        ServerKey.generate().writeNew(key);
        try (Product server = start(SERVE + " --bind " + host + " --clock-skew 0s --key-file", key)) {
            assertThat(server.awaitOutput(READY_URL).group(1)).isEqualTo("off");
            HttpResponse<byte[]> response = post(server.awaitAdmin().resolve("dev-login"), "godot1");

            assertThat(response.statusCode()).isEqualTo(404);
            assertThat(new String(response.body(), UTF_8)).contains(reason);
        }
    }

    @Test
    void theDemoHasRoomForAPlayerBesideItsBots() throws Exception {
        try (Product demo = start("demo --clients 2 --warmup 0s --duration 10m --out", folder.resolve("run"))) {
            HttpRequest players =
                    HttpRequest.newBuilder(demo.awaitAdmin().resolve("players")).build();
            while (!http.send(players, HttpResponse.BodyHandlers.ofString())
                    .body()
                    .contains("\"total\":2,")) {
                Thread.sleep(20);
            }
            assertJoins(demo, READY_URL);
        }
    }

    @Test
    void aClusterHasItOnItsProxy() throws Exception {
        try (Product cluster = start("cluster --servers 1 --proxy --clients 0")) {
            try {
                URI login = assertJoins(cluster, "^development login: (\\S+)\\R");

                assertThat(cluster.output()).containsPattern("(?m)^proxy.* dashboard " + login.resolve("/"));
            } finally {
                cluster.process.destroy();
                cluster.process.waitFor();
            }
        }
    }

    @Test
    void noWebPageGetsOrCausesAToken() throws Exception {
        HttpServer site = serveForeignPage();
        try (Product server = start(SERVE);
                var page = new Chromium()) {
            URI login = URI.create(server.awaitOutput(READY_URL).group(1));
            page.open(URI.create("http://127.0.0.1:" + site.getAddress().getPort() + "/#" + login));
            page.await("Object.keys(seen).length === 4");
            page.await("performance.getEntriesByType('resource')"
                    + ".filter((entry) => entry.initiatorType === 'beacon').length === 2");
            // An opaque answer shows that the request did reach the server.
            assertThat(page.evaluate("[seen.simple, seen.preflighted, seen.noCors, seen.noReferrer].join()")
                            .asText())
                    .isEqualTo("failed,failed,opaque,opaque");
            page.evaluate("document.forms[0].submit()");
            page.awaitText("body", "a page of another origin cannot use this port");

            // A page whose name was rebound to loopback is of the same origin too.
            page.open(server.awaitAdmin());
            page.await("one('#state')");
            page.evaluate("""
                    fetch('/dev-login', {method: 'POST', body: 'a', headers: {'Content-Type': 'application/x-throng-login'}})
                      .then((response) => response.text()).then((text) => { window.answer = text; })""");
            page.await("window.answer");
            assertThat(page.evaluate("answer").asText()).contains("a web page cannot");

            // The log keeps its order, so a token for the page would be listed before this one.
            server.awaitOutput(GRANT + open(fetchToken(login, "godot1")).clientId());
            assertThat(server.output()).containsOnlyOnce(GRANT);
        } finally {
            site.stop(0);
        }
    }

    private static HttpServer serveForeignPage() throws IOException {
        var address = new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0);
        HttpServer site = HttpServer.create(address, 0, "/", exchange -> {
            try (exchange) {
                exchange.getResponseHeaders().set("Content-Type", "text/html");
                exchange.sendResponseHeaders(200, 0);
                exchange.getResponseBody().write(FOREIGN_PAGE.getBytes(UTF_8));
            }
        });
        site.start();
        return site;
    }
}
