package dev.throng.internal.cli;

import static dev.throng.internal.cli.Product.NATIVE;
import static dev.throng.internal.cli.Product.ROOT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.throng.internal.cli.local.LocalDatabases;
import dev.throng.internal.cli.local.ProcessGroup;
import dev.throng.internal.cli.serve.NotifyReceiver;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** The server as systemd and container runtimes start it. */
@Tag("full")
@EnabledOnOs(OS.LINUX)
class ServiceIT {
    private static final String SERVE = "serve --retry-exit-code 75 --max-clients 9 --io-threads 1 ";

    @TempDir
    Path folder;

    private static void assertExits(int code, String reason, Product server) throws Exception {
        try (server) {
            assertThat(server.exitCode()).as(server.output()).isEqualTo(code);
            assertThat(server.output()).contains(reason);
        }
    }

    /** Runs a script in the test's folder, with the checkout as $0. */
    private Product bash(String script) throws Exception {
        return new Product(NATIVE, List.of("bash", "-ec", "cd \"$1\"; " + script, ROOT.toString(), folder.toString()));
    }

    @Test
    void systemdHearsOfTheStartOfEachSecondAndOfTheStop() throws Exception {
        String name = folder.resolve("notify").toString();
        String command = SERVE + "--game arena --port 0 --log-dir " + folder + " --data-dir " + folder;
        try (var systemd = new NotifyReceiver(name);
                Product server = Product.start(Map.of("NOTIFY_SOCKET", name, "WATCHDOG_USEC", "4000000"), command)) {
            server.awaitPort();
            assertThat(List.of(systemd.take(), systemd.take(), systemd.take()))
                    .containsExactly("READY=1", "WATCHDOG=1", "WATCHDOG=1");

            assertExits(75, "is using the saves", Product.start(NATIVE, command));
            assertExits(
                    75, "is writing there", Product.start(NATIVE, SERVE + "--game echo --port 0 --log-dir", folder));

            // This also empties the queue, which would refuse the last message if it were full.
            assertThat(systemd.drain()).doesNotContain("STOPPING=1");
            server.signal("TERM");
            server.awaitSuccess();
            assertThat(systemd.drain()).contains("STOPPING=1");
        }
    }

    @Test
    void aFullHeapIsReportedAsAStopAndStillSaves() throws Exception {
        String script = "NOTIFY_SOCKET=$0/notify WATCHDOG_USEC=200000 exec \"$@\"";
        try (var systemd = new NotifyReceiver(folder.resolve("notify").toString());
                var server = new FaultyServer(folder, "-Xmx96m", "", script)) {
            server.join(2);
            assertThat(systemd.drain()).doesNotContain("STOPPING=1");

            server.start(FaultyGame.Fault.LEAK);

            int keepAlives = 0;
            while (!systemd.take().equals("STOPPING=1")) {
                keepAlives++;
            }
            assertThat(keepAlives).isPositive();
            server.assertExitsWithEveryoneSaved(1);
        }
    }

    @Test
    void aTakenPortIsWorthARetryButAWrongSettingIsNot() throws Exception {
        try (var taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            String port = Integer.toString(taken.getLocalPort());

            assertExits(
                    75,
                    "THRONG_ADMIN_PORT: cannot listen",
                    Product.start(Map.of("THRONG_ADMIN_PORT", port), SERVE + "--game echo --port 0"));
            assertExits(75, "in use", Product.start(NATIVE, SERVE + "--game echo --port " + port));
            assertExits(2, "--tick-rate", Product.start(NATIVE, SERVE + "--game echo --tick-rate 0 --port " + port));
        }
    }

    @Test
    void aTakenClusterPortIsWorthARetry() throws Exception {
        InetAddress loopback = InetAddress.getLoopbackAddress();
        try (var processes = new ProcessGroup(null);
                var taken = new ServerSocket(0, 1, loopback)) {
            String address = "127.0.0.1:" + taken.getLocalPort();
            // The server gives up before it turns to the database.
            String command = SERVE + "--game arena --port 0 --database postgresql://" + address + "/none --etcd "
                    + LocalDatabases.startEtcd(processes, loopback) + " --cluster-address " + address;

            assertExits(75, "cannot listen on --cluster-address", Product.start(NATIVE, command));
        }
    }

    /** Each start begins this wait anew, so a server whose start timed out would never become ready. */
    @Test
    void systemdIsAskedToOutlastTheWaitForTokens() throws Exception {
        String name = folder.resolve("notify").toString();
        try (var systemd = new NotifyReceiver(name);
                Product _ =
                        Product.start(Map.of("NOTIFY_SOCKET", name), SERVE + "--game arena --port 0 --clock-skew 3m")) {
            assertThat(systemd.take()).isEqualTo("EXTEND_TIMEOUT_USEC=420000000");
        }
    }

    /** A new network namespace has no address and no resolver, like a machine early in its boot. */
    @Test
    void anAddressOrANameThatIsNotUpIsWorthARetry() throws Exception {
        String serve = "exec unshare --net sh -c 'ip link set lo up && exec \"$@\"' sh \"$0/throng\" " + SERVE
                + "--game echo --bind ";

        assertExits(75, "not one of this machine's", bash(serve + "192.0.2.1"));
        assertExits(75, "known host name", bash(serve + "game.invalid"));
    }

    @Test
    void aLockedSqliteFileIsWorthARetry() throws Exception {
        try (Connection other = DriverManager.getConnection("jdbc:sqlite:" + folder.resolve("throng.db"));
                Statement sql = other.createStatement()) {
            sql.execute("CREATE TABLE other (id)");
            sql.execute("BEGIN EXCLUSIVE");

            assertExits(75, "locked", Product.start(NATIVE, SERVE + "--game arena --port 0 --data-dir", folder));
        }
    }

    @Test
    void systemdAcceptsTheUnit() throws Exception {
        String unit = Files.readString(ROOT.resolve("deploy/throng.service"));
        Files.writeString(folder.resolve("throng.service"), unit.replace("/opt/throng", ROOT.toString()));

        try (Product verify = bash("systemd-analyze verify --recursive-errors=no ./throng.service")) {
            assertThat(verify.awaitSuccess()).doesNotContain("throng.service");
        }
    }

    @Test
    void aKeyCanBeMadeForAnotherUser() throws Exception {
        try (Product token =
                bash("\"$0/throng\" token --new-key game.key --reader 7777; stat -c '%u %a %s' game.key")) {
            assertThat(token.awaitSuccess()).isEqualTo("7777 600 65\n");
        }
    }

    @Test
    void anAccentedPathWorksUnderAnAsciiLocaleOrNamesTheCause() throws Exception {
        String accented = "name=$(printf 'cl\\303\\251'); unset LC_ALL LC_CTYPE; ";
        for (String locale : List.of("LC_ALL=C", "LANG=xx_XX.UTF-8")) {
            try (Product token = bash(accented + locale + " \"$0/throng\" token --new-key $name; rm $name")) {
                token.awaitSuccess();
            }
        }
        String java = "LC_ALL=C \"$(\"$0/throng\" jdk)/bin/java\" -jar \"$0/cli/target/throng.jar\"";

        assertExits(2, "this locale's encoding, US-ASCII", bash(accented + java + " token --new-key $name"));
    }
}
