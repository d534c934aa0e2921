package dev.throng.internal.load;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CapacitySearchTest {
    @ParameterizedTest
    @CsvSource({"100, 2345, 1000000", "5000, 37, 1000000", "100, 0, 1000000", "1, 1, 1000000", "100, 9999, 750"})
    void endsWithinFivePercentOfTheTruthInFewSteps(int first, int truth, int ceiling) {
        var search = new CapacitySearch(ceiling);
        List<Integer> tried = new ArrayList<>();
        for (var next = OptionalInt.of(first);
                next.isPresent();
                next = search.after(tried.getLast(), tried.getLast() <= truth)) {
            tried.add(next.getAsInt());
        }
        int best = tried.stream().filter(count -> count <= truth).reduce(0, Math::max);

        assertThat(tried).doesNotHaveDuplicates().hasSizeLessThan(15).allMatch(count -> count >= 1 && count <= ceiling);
        assertThat(best * 1.05).isGreaterThanOrEqualTo(Math.min(truth, ceiling));
    }
}
