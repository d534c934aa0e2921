package dev.throng.internal.report.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.throng.internal.base.SetupException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ThresholdTest {
    private static final long MS = 1_000_000;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            p99<60ms         | 990 | 10 | 0  | true  | 1.000 ms
            p99<60ms         | 989 | 11 | 0  | false | 100.008 ms
            P99.9 <= 1 s     | 990 | 10 | 0  | true  | 100.008 ms
            p50<900us        | 990 | 10 | 0  | false | 1.000 ms
            max<200ms        | 990 | 10 | 0  | true  | 100.008 ms
            max<200ms        | 990 | 9  | 1  | false | lost: 1 of 1,000 had no answer
            p99<60ms         | 990 | 0  | 10 | true  | 1.000 ms, counting the lost
            p99<60ms         | 985 | 5  | 10 | false | 100.008 ms, counting the lost
            p99<60ms         | 989 | 0  | 11 | false | lost: 11 of 1,000 had no answer
            p99.9<1s         | 999 | 0  | 0  | false | too few samples: 999 of 1,000
            max<1s           | 0   | 0  | 0  | false | no samples
            loss<0.1%        | 999 | 0  | 1  | false | 0.100%
            loss<=0.1%       | 999 | 0  | 1  | true  | 0.100%
            loss<=0%         | 999 | 0  | 0  | true  | 0.000%
            loss<=0%         | 9999999 | 0 | 1 | false | 0.00001%
            loss<1%          | 0   | 0  | 0  | false | no message was planned
            connect.p99<1s   | 500 | 0  | 500 | true | 5.001 ms
            tick_wait.p50<1s | 990 | 10 | 0  | false | no samples
            """)
    void judges(String text, long fast, long slow, long lost, boolean passes, String observed) {
        var runs = new Runs().answering(fast, 1).answering(slow, 100);
        runs.histograms.get(DurationMetric.CONNECT).recordValueWithCount(5 * MS, 100);
        runs.unanswered = lost;

        ThresholdCheck check = runs.judgedBy(text).checks().getFirst();

        assertThat(check.observed()).isEqualTo(observed);
        assertThat(check.passed()).isEqualTo(passes);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            p99          | in quotes
            p99>60ms     | such as "p99 < 60ms"
            p99<0,5ms    | such as "p99 < 60ms"
            p99<60       | us, ms or s
            p99<1%       | us, ms or s
            p999<60ms    | as in p99.9
            p0<60ms      | above 0
            mean<60ms    | loss, max or a percentile
            login.p99<1s | 'login' is not one of [latency, from_send,
            loss<0.1     | a percentage
            loss<101%    | up to 100
            loss<0%      | write <=
            """)
    void aMistakeShowsTheRightForm(String text, String expected) {
        assertThatThrownBy(() -> Threshold.parse(text))
                .isInstanceOf(SetupException.class)
                .hasMessageStartingWith("'" + text + "' is not a threshold")
                .hasMessageContaining(expected);
    }
}
