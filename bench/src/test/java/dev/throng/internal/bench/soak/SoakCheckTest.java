package dev.throng.internal.bench.soak;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SoakCheckTest {
    @ParameterizedTest
    @CsvSource({"100, 150, true", "100, 151, false", "100, Infinity, false", "Infinity, 100, false"})
    void theHostileP99MayBeHalfAsLongAgain(double quietMs, double hostileMs, boolean holds) {
        SoakCheck check = SoakCheck.ofLatency(quietMs, hostileMs);

        assertThat(check.holds()).isEqualTo(holds);
        assertThat(check.text()).doesNotContain("Infinity", "NaN");
    }

    @Test
    void aHeapMayFillAtFirstButMayNotKeepGrowing() {
        assertThat(judge(15, reading -> 20 * Math.min(reading, 5))).hasSize(3).allMatch(SoakCheck::holds);
        assertThat(judge(15, reading -> 100 + 3 * reading))
                .filteredOn(check -> !check.holds())
                .extracting(SoakCheck::text)
                .containsExactly("live heap, MiB: 121.0 in the middle third, and 136.0 in the last");
    }

    @Test
    void aRunThatEndedEarlyIsNotCalledFlat() {
        assertThat(judge(6, _ -> 100))
                .containsExactly(new SoakCheck(false, "growth cannot be judged from 6 of 15 readings"));
    }

    private static List<SoakCheck> judge(int readingCount, IntToDoubleFunction heapMib) {
        return ResourceFootprint.judge(IntStream.range(0, readingCount)
                .mapToObj(reading -> new ResourceFootprint(heapMib.applyAsDouble(reading), 200, 190))
                .toList());
    }
}
