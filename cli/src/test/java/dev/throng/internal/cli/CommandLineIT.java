package dev.throng.internal.cli;

import static dev.throng.internal.cli.Product.NATIVE;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CommandLineIT {
    private static final String SERVE = "serve --max-clients 200 --game ";

    @TempDir
    Path folder;

    private static Socket connect(int port) throws IOException {
        return new Socket(InetAddress.ofLiteral("127.0.0.1"), port);
    }

    private static void assertEchoes(Socket socket) throws IOException {
        socket.getOutputStream().write(42);
        assertThat(socket.getInputStream().read()).isEqualTo(42);
    }

    private static void assertRefused(Product product, String reason) throws Exception {
        try (product) {
            assertThat(product.exitCode()).isEqualTo(2);
            assertThat(product.output().lines())
                    .singleElement()
                    .asString()
                    .startsWith("throng: ")
                    .contains(reason);
        }
    }

    @Test
    void printsItsVersion() throws Exception {
        try (Product product = Product.start(NATIVE, "--version")) {
            assertThat(product.exitCode()).isZero();
            assertThat(product.output()).containsPattern("throng \\d+\\.\\d+\\.\\d+");
        }
    }

    @Test
    void theDemoReportsEveryMessage() throws Exception {
        Product.assertLosesNothing(NATIVE, "demo --warmup 0s --duration 1s", 25, 500, folder.resolve("with a space"));
    }

    @Test
    void aPortInUseIsOneLine() throws Exception {
        try (Product first = Product.start(NATIVE, SERVE + "echo --port 0")) {
            int port = first.awaitPort();
            assertRefused(Product.start(NATIVE, SERVE + "echo --port " + port), "in use");
        }
    }

    @Test
    void theServersLogGrowsWhileItRunsAndOutlivesAKill() throws Exception {
        try (Product server = Product.start(NATIVE, SERVE + "tick-echo --port 0 --log-dir", folder);
                Socket socket = connect(server.awaitPort())) {
            assertEchoes(socket);
            assertRefused(Product.start(NATIVE, SERVE + "echo --port 0 --log-dir", folder), "another server");
            while (!Files.readString(folder.resolve("server.csv")).contains(",1,0,")) {
                assertThat(server.process.isAlive()).as(server.output()).isTrue();
                Thread.sleep(20);
            }
        }
        assertThat(folder.resolve("server.hlog")).content().contains("\nTag=tick,", "\nTag=tick_lateness,");
    }

    /** The nio driver cannot force a buffer past net.core.rmem_max, even for root. */
    @Test
    @EnabledOnOs(OS.LINUX)
    void aUdpBufferThatWasCutShortIsAWarningThatNamesTheSetting() throws Exception {
        try (Product server = Product.start(NATIVE, SERVE + "echo --port 0 --io nio --udp-buffer 512MiB")) {
            server.awaitPort();
            assertThat(server.output()).contains("WARN", "net.core.rmem_max=536870912", "60-throng.conf");
        }
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void aMissingDriverOrALowLimitIsOneLine() throws Exception {
        assertRefused(Product.start(NATIVE, SERVE + "echo --io iocp"), "does not run on Linux");
        assertRefused(Product.start(Map.of("THRONG_JAVA", "/no/such/java"), "--version"), "THRONG_JAVA");
        for (String command : List.of("serve --game echo", "load 127.0.0.1:7 --scenario echo --clients 1000")) {
            String script = "ulimit -n 500; exec \"$0\" " + command;
            assertRefused(
                    new Product(
                            NATIVE,
                            List.of(
                                    "sh",
                                    "-c",
                                    script,
                                    Product.ROOT.resolve("throng").toString())),
                    "ulimit -n");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"TERM", "INT"})
    @EnabledOnOs(OS.LINUX)
    void aSignalEndsStreamsCleanlyAndExitsWithZero(String signal) throws Exception {
        try (Product server = Product.startInterruptible(NATIVE, SERVE + "tick-echo --port 0");
                Socket socket = connect(server.awaitPort())) {
            assertEchoes(socket);

            server.signal(signal);

            assertThat(socket.getInputStream().read()).isEqualTo(-1);
            assertThat(server.exitCode()).isZero();
            assertThat(server.output()).contains("tick lateness").endsWith("stopped\n");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"udp", "tcp"})
    @Tag("full")
    void servesAndMeasuresOverIpv6(String transport) throws Exception {
        try (Product server = Product.start(NATIVE, SERVE + "tick-echo --bind ::1 --port 0")) {
            String load =
                    "load [::1]:" + server.awaitPort() + " --scenario echo --warmup 0s --duration 1s --transport ";
            Product.assertLosesNothing(NATIVE, load + transport, 20, 200, folder);
        }
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void theManualsGameRunsByTheManualsCommands() throws Exception {
        List<String> blocks = Product.codeBlocks("docs/game/games.md");
        Files.writeString(Files.createDirectory(folder.resolve("chat")).resolve("Chat.java"), blocks.get(0));
        Files.createSymbolicLink(folder.resolve("throng"), Product.ROOT.resolve("throng"));
        String script = "cd \"$0\"\n" + blocks.get(1).strip().replace("./throng serve", "exec ./throng serve")
                + " --port 0 --max-clients 9";

        // A chat for one is an echo.
        try (var server = new Product(NATIVE, List.of("sh", "-ec", script, folder.toString()))) {
            Product.assertLosesNothing(
                    NATIVE,
                    "load 127.0.0.1:" + server.awaitPort() + " --scenario ping --warmup 0s --duration 1s",
                    1,
                    10,
                    folder);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"epoll", "nio"})
    @Tag("full")
    void whenDescriptorsRunOutOthersAreServedAndNewcomersWait(String driver) throws Exception {
        try (Product server = Product.start(NATIVE, SERVE + "tick-echo --port 0 --io " + driver);
                Socket early = connect(server.awaitPort())) {
            assertEchoes(early);
            limitDescriptors(server, 3);
            try (Socket late = connect(server.awaitPort())) {
                Matcher report = server.awaitOutput("accept_failed=(\\d+)");
                assertThat(Integer.parseInt(report.group(1)))
                        .as("attempts in ten seconds")
                        .isLessThan(1000);
                assertEchoes(early);

                limitDescriptors(server, 1000);
                assertEchoes(late);
            }
        }
    }

    private static void limitDescriptors(Product server, int limit) throws Exception {
        var prlimit = new ProcessBuilder("prlimit", "--pid=" + server.process.pid(), "--nofile=" + limit + ":");
        assertThat(prlimit.start().waitFor()).isZero();
    }
}
