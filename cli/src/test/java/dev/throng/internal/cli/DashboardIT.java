package dev.throng.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.throng.client.ClientListener;
import dev.throng.client.GameClient;
import dev.throng.game.GameProvider;
import dev.throng.internal.cli.local.FreePorts;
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
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The dashboard in a real browser, while its server is well, slow, stuck, frozen, down and restarted. */
@Tag("full")
class DashboardIT {
    private static final String MARKUP = "<img src=x>&lt;";
    private static final String TOKEN = "0123456789abcdef";
    private static final String IS_READY = "text('#state') === 'ready'";
    private static final String FIRST_NAME = "#players th";

    @TempDir
    Path folder;

    private final ServerKey key = ServerKey.generate();
    private final HttpClient http = HttpClient.newHttpClient();
    private final List<GameClient> clients = new CopyOnWriteArrayList<>();
    private Thread player;
    private Product server;
    private Chromium page;

    @BeforeEach
    void prepare() throws Exception {
        key.writeNew(folder.resolve("key"));
        Path services = Files.createDirectories(folder.resolve("META-INF/services"));
        Files.writeString(services.resolve(GameProvider.class.getName()), SlowGame.class.getName());
        player = Thread.ofPlatform().daemon().start(this::play);
        page = new Chromium();
    }

    @AfterEach
    void stop() throws Exception {
        player.interrupt();
        player.join();
        clients.forEach(GameClient::close);
        try (http;
                var _ = server;
                var _ = page) {
            assertThat(page.errors).isEmpty();
        }
    }

    private void play() {
        var deaf = new ClientListener() {};
        try {
            while (true) {
                for (GameClient client : clients) {
                    client.poll(deaf, Duration.ZERO);
                }
                Thread.sleep(100);
            }
        } catch (InterruptedException _) {
            // The test is over.
        }
    }

    private void serve(String flags) throws Exception {
        server = Product.start(
                Product.NATIVE,
                "serve --game sleeper --port 0 --max-clients 99 --clock-skew 0s --stall-timeout 5m " + flags
                        + " --class-path " + folder + ":" + Product.ROOT.resolve("cli/target/test-classes")
                        + " --key-file",
                folder.resolve("key"));
        server.awaitPort();
    }

    private void join(long clientId, String name) throws Exception {
        var address = new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), server.awaitPort());
        var minter = new TokenMinter(key, 0, List.of(address)).withTimeout(Duration.ofMinutes(2));
        clients.add(GameClient.builder(() -> minter.mint(clientId, name.getBytes(UTF_8)))
                .start());
    }

    private void command(String name, Object text) throws Exception {
        var request = HttpRequest.newBuilder(server.awaitAdmin().resolve("commands/" + name))
                .POST(HttpRequest.BodyPublishers.ofString(text.toString()));
        assertThat(http.send(request.build(), HttpResponse.BodyHandlers.ofString())
                        .body())
                .isEqualTo("ok\n");
    }

    private String get(String path) throws Exception {
        var request = HttpRequest.newBuilder(server.awaitAdmin().resolve(path));
        return http.send(request.build(), HttpResponse.BodyHandlers.ofString()).body();
    }

    private void confirm(String selector) throws Exception {
        page.click(selector);
        page.click("#proceed");
        page.await("!one('#confirm').open");
    }

    @Test
    void theStateFollowsASlowTickAStuckOneAndAFrozenProcess() throws Exception {
        serve("--admin-port 0");
        join(1, "Ada");
        page.open(server.awaitAdmin());
        page.await(IS_READY);
        assertThat(page.text("#period")).isEqualTo("50");

        checkSlowTick();
        checkStuckTickWhileDraining();
        checkFrozenProcess();
        checkLateAnswer();
    }

    private void checkSlowTick() throws Exception {
        command("sleep", 200);
        page.await("text('#state').includes('slow') && parseFloat(text('#rate')) < 7");
        assertThat(page.text("#rate")).endsWith(" of 20");
        page.await("all('#spike-list li').some((item) => item.querySelector('b').innerText === 'game')");
        page.saveScreenshot("dashboard-slow");
        command("sleep", 0);
        page.await(IS_READY);
    }

    private void checkStuckTickWhileDraining() throws Exception {
        confirm("#drain");
        assertThat(get("ready")).isEqualTo("draining\n");
        Path hold = folder.resolve("hold");
        command("hold", hold);
        Files.createFile(hold);

        page.await("text('#state').includes('stuck') && text('#state').includes('draining')");
        page.await("text('#rate') === '0 of 20' && one('#lateness-chart [data-gap=\"no tick\"]')");
        page.await("/p50 –\\s*max –\\s*overdue [1-9]/.test(text('#lateness-chart figcaption'))");
        page.awaitText("#interest", "No new frame");
        page.awaitText("#spike-list", "not over");
        page.saveScreenshot("dashboard-stuck");

        Files.delete(hold);
        page.await("text('#state') === 'draining'");
        assertThat(stretchesOf("#lateness-chart .typical[d]")).isGreaterThan(1);
        confirm("#drain");
        page.await(IS_READY);
    }

    private void checkFrozenProcess() throws Exception {
        int stretches = stretchesOf("#rate-chart .typical[d]");
        server.signal("STOP");
        page.awaitText("#state", "no answer");
        // It did not wait for a request to time out.
        assertThat(page.evaluate("performance.getEntriesByType('resource').some((each) => each.duration > 9000)")
                        .asBoolean())
                .isFalse();
        assertEverythingIsStale();
        page.awaitText("#alerts", "nothing heard for 3 s");
        page.saveScreenshot("dashboard-frozen");

        server.signal("CONT");
        page.await(IS_READY + " && !one('.stale') && one('#rate-chart [data-gap=frozen]')");
        assertThat(stretchesOf("#rate-chart .typical[d]")).isGreaterThan(stretches);
        page.await("all('#spike-list li').some((item) => /\\d,\\d{3} ms\\s+process/.test(item.innerText))");
        page.saveScreenshot("dashboard-recovered");
    }

    /** An answer that is held up on its way must not move its samples past those that follow. */
    private void checkLateAnswer() throws Exception {
        page.evaluate("""
                window.fetch = ((real) => async (path, options) => {
                  const response = await real(path, options);
                  if (path.startsWith('status') && (await response.clone().json()).seconds.length > 0) {
                    window.fetch = real;
                    await new Promise((resume) => setTimeout(resume, 2500));
                    window.wasLate = true;
                  }
                  return response;
                })(window.fetch.bind(window))""");
        page.await("window.wasLate && " + IS_READY);
        List<Double> xs = Pattern.compile("[ML]([\\d.]+),")
                .matcher(page.evaluate("one('#rate-chart .typical[d]').getAttribute('d')")
                        .asText())
                .results()
                .map(point -> Double.parseDouble(point.group(1)))
                .toList();
        assertThat(xs).hasSizeGreaterThan(5).isSorted();
    }

    private int stretchesOf(String selector) throws Exception {
        return page.evaluate("one('" + selector + "').getAttribute('d').split('M').length - 1")
                .asInt();
    }

    private void assertEverythingIsStale() throws Exception {
        page.await(
                "all('section:not([hidden]) .stale-note').every((note) => note.innerText.startsWith('Stale: as of'))");
        assertThat(page.evaluate("one('#drain').disabled").asBoolean()).isTrue();
    }

    @Test
    void aKickThatWasBegunBeforeARestartHitsNobody() throws Exception {
        serve("--admin-port " + FreePorts.next(InetAddress.getLoopbackAddress()));
        join(1, "Mallory");
        URI address = server.awaitAdmin();
        page.open(address);
        page.awaitText(FIRST_NAME, "Mallory");
        page.await(IS_READY);
        page.click("#players .kick");

        server.close();
        page.awaitText("#state", "no answer");
        assertEverythingIsStale();
        serve("--admin-port " + address.getPort());
        join(2, "Alice");
        page.await("one('#players [data-id=\"1\"] th')?.textContent === 'Alice'");
        assertThat(page.text("#confirm")).contains("Kick Mallory?");
        page.click("#proceed");

        page.awaitText("#confirm-error", "The server has restarted");
        page.await("one('#rate-chart [data-gap=restart]')");
        assertThat(get("players")).contains("Alice");
        page.saveScreenshot("dashboard-restarted");
        page.click("#cancel");
        confirm("#players .kick");
        page.awaitText("#page", "Nobody is playing");
    }

    @Test
    void playersOnAnyPageCanBeFoundSortedAndKickedOnAPhoneToo() throws Exception {
        Files.writeString(folder.resolve("token"), TOKEN);
        serve("--admin-port 0 --worlds 2 --admin-token-file " + folder.resolve("token"));
        for (int index = 10; index < 68; index++) {
            join(index, "Player " + index);
        }
        page.open(server.awaitAdmin());
        logIn();
        page.awaitText("#page", "1–50 of 58");
        join(-1, "Zoë & " + "W".repeat(24));
        join(2, MARKUP);
        page.awaitText("#page", "1–50 of 60");
        checkDesktopLayout();

        page.click("#next");
        page.awaitText("#page", "51–60 of 60");
        page.click("[data-sort=name]");
        page.awaitText(FIRST_NAME, MARKUP);
        assertThat(page.evaluate("all('img').length").asInt()).isZero();
        page.pressEnter();
        page.awaitText(FIRST_NAME, "Zoë");

        page.resize(Chromium.PHONE_WIDTH);
        page.click("[data-sort=id]");
        page.type("#search", "ZOË &");
        page.awaitText("#page", "1–1 of 1 found");
        checkPhoneLayout();
        page.click("#players .kick");
        assertThat(page.text("#confirm")).contains("client id 18446744073709551615");
        page.saveScreenshot("dashboard-phone-kick");
        page.type("#reason", "be nice");
        page.pressEnter();
        page.awaitText("#page", "None of 59 matches");
    }

    private void logIn() throws Exception {
        page.awaitText("#state", "needs its token");
        assertThat(page.text("#login-error") + page.text("main")).isEmpty();
        for (String wrong : List.of("é", TOKEN + "0")) {
            page.type("#token", wrong);
            page.pressEnter();
            page.awaitText("#login-error", "That token is wrong");
        }
        page.type("#token", TOKEN);
        page.pressEnter();
        page.await("one('#login').hidden");
    }

    private void checkDesktopLayout() throws Exception {
        page.awaitText("#interest", "area of interest");
        assertThat(page.text("#cluster")).isEmpty();
        assertThat(page.evaluate(
                                "one('main').getBoundingClientRect().right - one('#scene').getBoundingClientRect().right")
                        .asDouble())
                .isLessThan(1);
        page.assertFitsAndIsLegible();
    }

    private void checkPhoneLayout() throws Exception {
        page.await("all('#plots svg').every((svg) => svg.getBBox().width <= svg.clientWidth)");
        page.assertFitsAndIsLegible();
        for (int scrolled : List.of(0, 1000)) {
            page.evaluate("(one('#roster').scrollIntoView(), one('#roster .scroll').scrollLeft = " + scrolled + ")");
            assertThat(page.evaluate("""
                    all('#players button').map((button) => {
                      const {left, right, top, bottom} = button.getBoundingClientRect();
                      return [left + 2, right - 2].every((x) => button.contains(document.elementFromPoint(x, (top + bottom) / 2)));
                    })""")).hasToString("[true,true]");
        }
        page.saveScreenshot("dashboard-phone");
    }
}
