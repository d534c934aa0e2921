package dev.throng.internal.cli;

import static dev.throng.internal.cli.TestDatabases.run;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.throng.client.GameClient;
import dev.throng.client.Transport;
import dev.throng.game.GameProvider;
import dev.throng.internal.server.db.DatabaseUrl;
import dev.throng.token.ServerKey;
import dev.throng.token.TokenMinter;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Ends a busy server, rudely and politely, and then reads its database. -Dthrong.crashes=100 gives more rounds. */
@EnabledOnOs(OS.LINUX)
@Tag("slow")
class CrashIT {
    private static final int CLIENT_COUNT = 40;
    private static final int BUSY_REPORTS = 500;
    private static final int ROUND_COUNT = Integer.getInteger("throng.crashes", 6);

    @TempDir
    Path folder;

    private final ServerKey key = ServerKey.generate();
    private final List<GameClient> clients = new ArrayList<>();
    private DatabaseUrl url;
    private Map<String, String> environment;

    /** The latest server's. */
    private int port;

    @BeforeEach
    void prepare() throws IOException {
        key.writeNew(folder.resolve("key"));
        Path services = Files.createDirectories(folder.resolve("META-INF/services"));
        Files.writeString(services.resolve(GameProvider.class.getName()), Bank.class.getName());
        url = DatabaseUrl.sqlite(folder.resolve("saves/throng.db"));
        environment = Map.of("THRONG_DATA_DIR", folder.resolve("saves").toString());
    }

    @AfterEach
    void dismissClients() {
        clients.forEach(client -> Thread.startVirtualThread(client::close));
        clients.clear();
    }

    private Product serve(String more) throws Exception {
        return play(start(more));
    }

    private Product start(String more) throws Exception {
        Product server = Product.startInterruptible(
                environment,
                "serve --max-clients 99 --io-threads 1 --tick-rate 100 --save-interval 100ms --clock-skew 0s --admin-port 0"
                        + more + " --port 0 --key-file " + folder.resolve("key") + " --class-path "
                        + folder + ":" + Product.ROOT.resolve("cli/target/test-classes"));
        port = server.awaitPort();
        return server;
    }

    private Product play(Product server) throws Exception {
        var minter = new TokenMinter(key, 0, List.of(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), port)));
        for (int i = 0; i < CLIENT_COUNT; i++) {
            long id = i;
            clients.add(GameClient.builder(() -> minter.mint(id, new byte[0]))
                    .transport(Transport.TCP)
                    .retries(0)
                    .start());
        }
        while (server.output().split("DURABLE", -1).length < BUSY_REPORTS) {
            server.awaitOutput("^DURABLE");
            assertThat(server.process.isAlive()).as(server.output()).isTrue();
            Thread.sleep(50);
        }
        return server;
    }

    private Connection connect() throws SQLException {
        return TestDatabases.connect(url);
    }

    private Map<String, Bank.Account> readAccounts() throws SQLException {
        Map<String, Bank.Account> stored = new HashMap<>();
        try (Connection connection = connect();
                Statement sql = connection.createStatement();
                ResultSet rows = sql.executeQuery("SELECT name, data FROM throng_saves")) {
            while (rows.next()) {
                stored.put(
                        rows.getString(1), Bank.Account.of(Objects.requireNonNullElse(rows.getBytes(2), new byte[0])));
            }
        }
        return stored;
    }

    /** Returns how many reports there were. */
    private int assertKept(String what, String output) throws Exception {
        Map<String, Bank.Account> stored = readAccounts();
        List<MatchResult> reports = Pattern.compile("(?m)^" + what + " (\\d+) (\\d+)\\.")
                .matcher(output)
                .results()
                .toList();
        assertThat(reports)
                .isNotEmpty()
                .allSatisfy(report -> assertThat(stored.get(report.group(1)).revision())
                        .as(report.group())
                        .isGreaterThanOrEqualTo(Long.parseLong(report.group(2))));
        assertThat(stored.values()).anyMatch(account -> account.coins() != 0);
        assertThat(stored.values().stream().mapToLong(Bank.Account::coins).sum())
                .as("all the coins")
                .isZero();
        assertThat(output).doesNotContain("threw");
        return reports.size();
    }

    /** Each character is stored exactly as the game had it when its player last left. */
    private void assertNothingLost(String output) throws SQLException {
        Map<String, Long> lastRevisions = new HashMap<>();
        Pattern.compile("(?m)^left (\\d+) (\\d+)\\.")
                .matcher(output)
                .results()
                .forEach(report -> lastRevisions.put(report.group(1), Long.parseLong(report.group(2))));
        Map<String, Bank.Account> stored = readAccounts();
        assertThat(lastRevisions)
                .isNotEmpty()
                .allSatisfy((name, revision) -> assertThat(stored.get(name).revision())
                        .as("character " + name)
                        .isEqualTo(revision));
    }

    /** SQLite is locked. PostgreSQL ends the server's connection, whatever it is doing, and takes no other. */
    private AutoCloseable beginOutage() throws SQLException {
        if (url.isSqlite()) {
            Connection connection = connect();
            try (Statement sql = connection.createStatement()) {
                sql.execute("PRAGMA busy_timeout = 30000");
                sql.execute("BEGIN IMMEDIATE");
            }
            return connection;
        }
        String name = url.jdbc().replaceFirst(".*/", "");
        DatabaseUrl other = DatabaseUrl.postgres(System.getenv("TEST_POSTGRES_URL"));
        run(other, "ALTER DATABASE " + name + " ALLOW_CONNECTIONS false");
        run(other, "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = '" + name + "'");
        return () -> run(other, "ALTER DATABASE " + name + " ALLOW_CONNECTIONS true");
    }

    /** Each round is judged once the next server has replayed what it left, and before anyone joins that. */
    private void stopRepeatedly() throws Exception {
        String settings = " --shutdown-timeout 1500ms";
        long reportCount = 0;
        Product server = start(settings);
        try {
            for (int round = 0; round < ROUND_COUNT; round++) {
                String signal = List.of("TERM", "HUP", "KILL").get(round % 3);
                play(server);
                try (AutoCloseable _ = round % 2 == 0 ? () -> {} : beginOutage()) {
                    Thread.sleep(ThreadLocalRandom.current().nextInt(500));
                    server.signal(signal);
                    assertThat(server.exitCode()).as(server.output()).isEqualTo(signal.equals("KILL") ? 137 : 0);
                }
                String output = server.output();
                dismissClients();
                server.close();
                server = start(settings);
                reportCount += assertKept("DURABLE", output);
                assertThat(output + server.output()).doesNotContain("is lost");
                if (!signal.equals("KILL")) {
                    assertNothingLost(output);
                }
            }
        } finally {
            server.close();
        }
        System.out.println(ROUND_COUNT + " stops lost none of " + reportCount + " durable writes");
    }

    @Test
    @Timeout(value = 60, unit = TimeUnit.MINUTES)
    void noKindOfStopOnSqliteLosesWhatItMustKeep() throws Exception {
        stopRepeatedly();
    }

    @Test
    @Tag("full")
    @Timeout(value = 60, unit = TimeUnit.MINUTES)
    void norOnPostgres() throws Exception {
        usePostgres();
        stopRepeatedly();
    }

    private void usePostgres() throws SQLException {
        String created = TestDatabases.createPostgres();
        environment = Map.of(
                "THRONG_DATABASE",
                created,
                "THRONG_DATA_DIR",
                folder.resolve("saves").toString());
        url = DatabaseUrl.postgres(created);
    }

    private void follow(String script) throws Exception {
        try (var shell = new Product(environment, List.of("sh", "-ec", "cd \"$0\"\n" + script, folder.toString()))) {
            assertThat(shell.exitCode()).as(shell.output()).isZero();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"sqlite3", "pg_dump"})
    @Tag("full")
    void theManualsBackupOfABusyServerCanBeRestored(String tool) throws Exception {
        List<String> blocks = Product.codeBlocks("docs/operating/operations.md").stream()
                .dropWhile(block -> !block.startsWith(tool))
                .toList();
        if (tool.equals("pg_dump")) {
            usePostgres();
        }
        String before;
        try (Product server = serve("")) {
            before = server.output();
            follow(blocks.get(0));
        }
        dismissClients();
        run(url, "DELETE FROM throng_saves");

        follow(blocks.get(1));

        assertKept("DURABLE", before);
        try (Product server = serve("")) {
            assertKept("DURABLE", server.output());
        }
    }

    @Test
    void aStopThatCanSaveNowhereNamesTheCharactersAndExitsWithOne() throws Exception {
        try (Product server = serve(" --shutdown-timeout 300ms");
                AutoCloseable _ = beginOutage()) {
            Files.move(folder.resolve("saves"), folder.resolve("elsewhere"));
            Files.createFile(folder.resolve("saves"));

            server.signal("TERM");

            assertThat(server.exitCode()).isEqualTo(1);
            assertThat(server.output()).containsPattern("is lost because .*character \\d+");
        }
    }

    @Test
    @Tag("full")
    void aStopOnAFullDiskSavesEveryoneInTheRoomThatWasKept() throws Exception {
        Path saves = Files.createDirectory(folder.resolve("saves"));
        follow("mount -t tmpfs -o size=16m none saves");
        try {
            String output;
            try (Product server = serve(" --shutdown-timeout 1500ms")) {
                follow("cat /dev/zero > saves/filler || true");
                server.awaitOutput("disk is full");

                server.signal("TERM");

                assertThat(server.exitCode()).as(server.output()).isZero();
                output = server.output();
            }
            Files.delete(saves.resolve("filler"));
            try (Product _ = start("")) {
                assertThat(output).contains("the next start stores them");
                assertNothingLost(output);
            }
        } finally {
            follow("umount --lazy saves");
        }
    }

    @Test
    @Tag("full")
    void aStuckTickIsLoggedWithItsStackAndItsPlayersCountAsUnsaved() throws Exception {
        try (Product server = serve(" --shutdown-timeout 100ms --log-format json");
                var http = HttpClient.newHttpClient()) {
            var hang = HttpRequest.newBuilder(server.awaitAdmin().resolve("commands/hang"))
                    .POST(HttpRequest.BodyPublishers.noBody());
            assertThat(http.send(hang.build(), HttpResponse.BodyHandlers.discarding())
                            .statusCode())
                    .isEqualTo(504);

            JsonNode line = new ObjectMapper()
                    .readTree(server.awaitOutput("^\\{.*has been stuck.*}$").group());
            server.signal("TERM");

            assertThat(line.get("stack").asText()).contains("Bank.lambda$create");
            assertThat(server.exitCode()).isEqualTo(1);
        }
    }
}
