package dev.throng.examples.arena;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.throng.game.Packing;
import dev.throng.testkit.Network;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Locale;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Bandwidth and error of the phoenix preset. They are simulated, so they are the same on any machine. */
class PhoenixTest {
    private static final int SECONDS_MEASURED = Integer.getInteger("throng.seconds", 10);

    private static Network roundTrip(int totalMs, double loss) {
        return new Network(Duration.ofMillis(totalMs / 2), Duration.ZERO, loss);
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 100})
    void takesUnderSixtyKilobitsAndStaysClose(int roundTripMs) {
        var trial = new Trial(Arena.PHOENIX, 20, roundTrip(roundTripMs, 0), SECONDS_MEASURED);
        System.out.printf(
                Locale.ROOT,
                "phoenix at %d ms: %.1f kbit/s; p99 error %.3f at the snapshot, %.3f two ticks later%n",
                roundTripMs,
                trial.kbitPerSecond,
                trial.errorAtSnapshot.percentile(0.99),
                trial.errorTwoLater.percentile(0.99));

        assertThat(trial.kbitPerSecond).isBetween(20.0, 59.0);
        assertThat(trial.errorAtSnapshot.percentile(0.99)).isBetween(0.1, 0.3);
        assertThat(trial.errorTwoLater.percentile(0.99)).isLessThan(1);
    }

    /** Prints the table in docs/measuring/performance.md. It runs at 40 Hz, so that a send every 25 ms has news. */
    @ParameterizedTest
    @ValueSource(doubles = {0, 0.001, 0.01, 0.05, 0.2})
    @EnabledIfSystemProperty(named = "throng.table", matches = "true", disabledReason = "takes minutes")
    void smallPacketsAreNoFresherThanFullOnesAtTheSameRate(double loss) {
        Trial heavy = row("`packet-heavy`", Packing.PACKET_HEAVY, loss);
        Trial lite = row("`packet-lite`", Packing.PACKET_LITE, loss);
        Trial full = row("Full packets every 50 ms", new Packing(1232, Duration.ofMillis(50), 1, false), loss);

        assertThat(heavy.ageMs.mean()).isLessThan(lite.ageMs.mean()).isCloseTo(full.ageMs.mean(), withinPercentage(10));
        assertThat(heavy.kbitPerSecond).isGreaterThan(full.kbitPerSecond);
    }

    private static Trial row(String name, Packing packing, double loss) {
        var trial = new Trial(Arena.PHOENIX.withFullState(packing), 40, roundTrip(100, loss), SECONDS_MEASURED);
        System.out.printf(
                Locale.ROOT,
                "| %s%% | %s | %.0f | %.0f | %.0f | %.2f |%n",
                BigDecimal.valueOf(loss).movePointRight(2).toPlainString(),
                name,
                trial.kbitPerSecond,
                trial.ageMs.mean(),
                trial.ageMs.percentile(0.99),
                trial.errorNow.percentile(0.99));
        return trial;
    }
}
