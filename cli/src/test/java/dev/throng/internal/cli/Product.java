package dev.throng.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.throng.internal.cli.command.ExitCode;
import dev.throng.internal.os.HostOs;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A process of the packaged product, started through its launcher as a user would. */
public final class Product implements AutoCloseable {
    public static final Path ROOT = Path.of(System.getProperty("throng.root"));
    static final Map<String, String> NATIVE = Map.of();
    static final Map<String, String> WINE =
            Map.of("THRONG_JAVA", ROOT.resolve(".ci/wine/bin/java").toString());

    final Process process;
    private final Path output;

    Product(Map<String, String> environment, List<String> command) throws IOException {
        output = Files.createTempFile("throng", ".log");
        var builder = new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(output.toFile());
        // No test touches the key in the user's own home.
        builder.environment().put("THRONG_HOME", ROOT.resolve("cli/target/home").toString());
        // Servers run side by side, and none may find another's saves. A test with a home of its own gets the default.
        if (!environment.containsKey("THRONG_HOME")) {
            Path data =
                    ROOT.resolve("cli/target/data").resolve(UUID.randomUUID().toString());
            builder.environment().put("THRONG_DATA_DIR", data.toString());
        }
        // These processes are short-lived, and the optimizing compiler would take half of the machine from them.
        builder.environment().putIfAbsent("THRONG_JAVA_OPTS", "-XX:TieredStopAtLevel=1");
        // A server's warm-up would take as much.
        builder.environment().put("THRONG_WARMUP", "0s");
        builder.environment().putAll(environment);
        process = builder.start();
    }

    /** Arguments are split at spaces, except those that follow as paths. */
    static Product start(Map<String, String> environment, String arguments, Path... paths) throws IOException {
        var command = new ArrayList<String>();
        command.add(ROOT.resolve(HostOs.CURRENT == HostOs.WINDOWS ? "throng.cmd" : "throng")
                .toString());
        command.addAll(List.of(arguments.split(" ", -1)));
        Stream.of(paths).map(Path::toString).forEach(command::add);
        return new Product(environment, command);
    }

    /** The same on Linux, with SIGINT and SIGHUP restored: a background job and nohup each ignore one. */
    static Product startInterruptible(Map<String, String> environment, String arguments) throws IOException {
        var command = new ArrayList<>(List.of(
                "env", "--default-signal=INT,HUP", ROOT.resolve("throng").toString()));
        command.addAll(List.of(arguments.split(" ", -1)));
        return new Product(environment, command);
    }

    /**
     * Requires a valid run in which every planned message is answered. A stall of the machine can make a run invalid, or
     * make a game skip inputs, so such a run is repeated. Any other loss fails at once.
     */
    static void assertLosesNothing(
            Map<String, String> environment, String command, int clients, int expectedCount, Path folder)
            throws Exception {
        long startNs = System.nanoTime();
        for (int run = 1; ; run++) {
            JsonNode summary = assertLosesOnlySkippedInputs(environment, command, clients, expectedCount, folder);
            if (summary.get("valid").asBoolean() && summary.get("lost").asInt() == 0) {
                return;
            }
            assertThat(Duration.ofNanos(System.nanoTime() - startNs))
                    .withFailMessage(
                            "none of %d runs was valid with no loss; the last was %s %s, and skipped %s inputs",
                            run, summary.get("outcome"), summary.get("problems"), summary.get("skipped"))
                    .isLessThan(Duration.ofSeconds(75));
        }
    }

    /** Runs a load once, and returns its summary. The run may be invalid, and the game may skip inputs. */
    static JsonNode assertLosesOnlySkippedInputs(
            Map<String, String> environment, String command, int clients, int expectedCount, Path folder)
            throws Exception {
        // On a busy machine, an unreliable message may rightly be dropped.
        String channel =
                command.contains("--scenario ping") && !command.contains("--channel") ? " --channel ordered" : "";
        try (Product load =
                start(environment, command + channel + " --clients " + clients + " --timeout 20s --out", folder)) {
            assertThat(load.exitCode()).as(load.output()).isIn(ExitCode.OK, ExitCode.INVALID_RUN);
            JsonNode summary = readSummary(folder);
            int skipped = summary.get("skipped").asInt();
            int sent = expectedCount - summary.at("/generator_pauses/withheld").asInt();
            assertThat(Stream.of("clients_connected", "sent", "received", "lost")
                            .map(key -> summary.get(key).asInt()))
                    .as(load.output())
                    .containsExactly(clients, sent, sent - skipped, skipped);
            assertThat(summary.get("valid").asBoolean()).isEqualTo(load.exitCode() == ExitCode.OK);
            return summary;
        }
    }

    static JsonNode readSummary(Path results) throws IOException {
        return new ObjectMapper().readTree(results.resolve("summary.json").toFile());
    }

    public static List<String> codeBlocks(String page) throws IOException {
        return Pattern.compile("(?s)```\\w+\\n(.*?)```")
                .matcher(Files.readString(ROOT.resolve(page)))
                .results()
                .map(block -> block.group(1))
                .toList();
    }

    void signal(String name) throws IOException, InterruptedException {
        assertThat(new ProcessBuilder("sh", "-c", "kill -s " + name + " " + process.pid())
                        .start()
                        .waitFor())
                .isZero();
    }

    public String output() throws IOException {
        return new String(Files.readAllBytes(output), UTF_8);
    }

    public int exitCode() throws InterruptedException {
        return process.waitFor();
    }

    /** Waits for the end, requires an exit code of 0, and returns the output. */
    public String awaitSuccess() throws IOException, InterruptedException {
        assertThat(exitCode()).as(output()).isZero();
        return output();
    }

    public Matcher awaitOutput(String regex) throws IOException, InterruptedException {
        while (true) {
            boolean wasAlive = process.isAlive();
            Matcher matcher = Pattern.compile(regex, Pattern.MULTILINE).matcher(output());
            if (matcher.find()) {
                return matcher;
            }
            assertThat(wasAlive).as(output()).isTrue();
            Thread.sleep(20);
        }
    }

    long liveHeapBytes() throws IOException, InterruptedException {
        String jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd").toString();
        try (var histogram = new Product(NATIVE, List.of(jcmd, Long.toString(process.pid()), "GC.class_histogram"))) {
            return Long.parseLong(
                    histogram.awaitOutput("^Total +\\d+ +(\\d+)\\n").group(1));
        }
    }

    /** Waits until a server is ready, and returns its port. */
    int awaitPort() throws IOException, InterruptedException {
        return Integer.parseInt(awaitOutput("^ready .*address=\\S+:(\\d+) ").group(1));
    }

    URI awaitAdmin() throws IOException, InterruptedException {
        return URI.create(awaitOutput("^ready .* admin=(\\S+/)$").group(1));
    }

    @Override
    public void close() throws IOException {
        process.descendants().filter(_ -> HostOs.CURRENT == HostOs.WINDOWS).forEach(ProcessHandle::destroyForcibly);
        process.destroyForcibly().onExit().join();
        output.toFile().deleteOnExit();
    }
}
