package dev.throng.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.throng.internal.cli.PatrolProbes.Probe;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Godot, C# on two runtimes and the shipped C libraries play one game together, and must end with the servers' view. */
@Tag("full")
class BindingsIT {
    private static final int LEGS_MIN = 4;
    private static final int REPLIES_MIN = 8;
    private static final int CROSSINGS_MIN = 3;
    private static final String VIEW_START = "view begins";
    private static final String VIEW_END = "view ends";

    private static PatrolProbes probes;

    private final List<AutoCloseable> opened = new ArrayList<>();
    private final Map<Probe, Product> players = new EnumMap<>(Probe.class);
    private PatrolServers servers;

    /** The time is for a first build of the native libraries. */
    @BeforeAll
    @Timeout(900)
    static void build(@TempDir Path folder) throws Exception {
        probes = new PatrolProbes(folder);
    }

    @AfterEach
    void closeAll() throws Exception {
        for (AutoCloseable each : opened.reversed()) {
            each.close();
        }
    }

    @Test
    void everyClientEndsWithTheServersViewThroughTenPercentLoss() throws Exception {
        serve(1);
        // The flag is for a round trip, so this loses a tenth each way.
        Product relay = keep(
                Product.start(
                        PatrolServers.LIGHT,
                        "impair 127.0.0.1:" + servers.port()
                                + " --port 0 --max-clients 99 --loss 19% --delay 40ms --jitter 10ms --reorder 2% --duplicate 2%"));
        startPlayers(relay.awaitPort());
        awaitProgress(0, () -> {});

        assertAllEndWithTheServersView();

        relay.signal("TERM");
        assertThat(relay.awaitSuccess()).containsPattern("client_added=" + players.size() + "\\b");
        for (String way : List.of("up", "down")) {
            Matcher counts = relay.awaitOutput("^" + way + ": +received=(\\d+) .*\\bloss=(\\d+).*");
            System.out.println(counts.group());
            assertThat(Double.parseDouble(counts.group(2)) / Double.parseDouble(counts.group(1)))
                    .isGreaterThan(0.05);
        }
    }

    @Test
    void everyClientEndsWithTheClustersViewAfterCrossingAFrontier() throws Exception {
        serve(2);
        Waits.untilPasses(servers::routeOverFrontier);
        startPlayers(0);
        // The frontier may move.
        awaitProgress(CROSSINGS_MIN, servers::routeOverFrontier);

        assertAllEndWithTheServersView();

        for (Product player : players.values()) {
            assertThat(captures("^(crossed)", player.output())).hasSizeGreaterThanOrEqualTo(CROSSINGS_MIN);
        }
    }

    @Test
    void theWindowsExtensionForGodotLoadsWithNoOtherLibrary() throws Exception {
        assertThat(keep(probes.loadWindowsExtension()).awaitSuccess()).contains("found throng_godot_init");
    }

    private void serve(int serverCount) throws Exception {
        servers = keep(new PatrolServers());
        servers.start(probes.gameFlags, serverCount);
    }

    private void startPlayers(int relayPort) throws Exception {
        for (Probe probe : Probe.values()) {
            players.put(probe, keep(probes.start(probe, servers.loginUrl(), relayPort)));
        }
    }

    /** Waits until the servers say that every player has walked, asked and crossed enough. */
    private void awaitProgress(int crossingsMin, Waits.Check meanwhile) throws Exception {
        Waits.untilPasses(() -> {
            requireAllPlaying();
            meanwhile.run();
            String progress = servers.command("progress", "");
            for (Probe probe : Probe.values()) {
                Matcher line = Pattern.compile("caller=" + probe + " .* legs=(\\d+) replies=(\\d+) crossings=(\\d+)")
                        .matcher(progress);
                assertThat(line.find()
                                && Integer.parseInt(line.group(1)) >= LEGS_MIN
                                && Integer.parseInt(line.group(2)) >= REPLIES_MIN
                                && Integer.parseInt(line.group(3)) >= crossingsMin)
                        .as(
                                "%s has played, in%n%s%s",
                                probe, progress, players.get(probe).output())
                        .isTrue();
            }
            assertThat(captures("account=(\\S+)", progress))
                    .containsExactlyInAnyOrder("godot1", "godot2", "csharp1", "csharp2", "C_LINUX", "C_WINDOWS");
        });
    }

    private void assertAllEndWithTheServersView() throws Exception {
        servers.command("stop", "");
        for (Probe probe : Probe.values()) {
            // What was lost just before the stop is still to be sent again.
            Waits.untilPasses(() -> assertSeesTheServersView(probe));
        }
        System.out.print(servers.command("progress", ""));

        servers.kickAll("game over");
        for (Product player : players.values()) {
            String output = player.awaitSuccess();
            assertThat(captures("^ended: (.*)", output)).containsExactly("game over");
            assertThat(captures("^entered (\\d+)", output)).isNotEmpty().doesNotHaveDuplicates();
            assertThat(captures("^despawned (\\d+)", output)).isNotEmpty();
            assertThat(captures("(.*(ERROR|WARNING).*\\n?.*)", output)).isEmpty();
        }
        assertThat(servers.output()).doesNotContain("ERROR");
    }

    private void assertSeesTheServersView(Probe probe) throws Exception {
        requireAllPlaying();
        String report = servers.command("view", probe.name());
        // Every probe's request has these, so they show that it reached the server whole.
        assertThat(report).contains(" bag=-7,naïve;1000,🦊;\n", " 00ff80\n", ": drone ", ": spark ");
        PatrolView truth = PatrolView.parse(report);
        if (probe == Probe.GODOT_2D) {
            truth = truth.inTwoDimensions();
        }
        PatrolView seen = PatrolView.parse(lastViewIn(players.get(probe).output()));

        assertThat(seen.differencesFrom(truth)).as(probe.name()).isEmpty();
        System.out.printf(
                Locale.ROOT,
                "%s agrees on %d lines, with poses within %.3f%n",
                probe,
                seen.lines().size(),
                seen.poseErrorFrom(truth));
    }

    /** A probe that has failed will not recover, so this throws what {@link Waits} does not retry. */
    private void requireAllPlaying() throws IOException {
        for (Map.Entry<Probe, Product> player : players.entrySet()) {
            String output = player.getValue().output();
            if (!player.getValue().process.isAlive() || output.contains("ERROR") || output.contains("ended: ")) {
                throw new IllegalStateException(player.getKey() + " has failed:\n" + output + servers.output());
            }
        }
    }

    private static String lastViewIn(String output) {
        int end = output.lastIndexOf(VIEW_END);
        return end < 0 ? "" : output.substring(output.lastIndexOf(VIEW_START, end), end);
    }

    private static List<String> captures(String regex, String text) {
        return Pattern.compile(regex, Pattern.MULTILINE)
                .matcher(text)
                .results()
                .map(match -> match.group(1))
                .toList();
    }

    private <T extends AutoCloseable> T keep(T resource) {
        opened.add(resource);
        return resource;
    }
}
