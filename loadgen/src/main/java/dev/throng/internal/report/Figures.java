package dev.throng.internal.report;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Locale;
import org.HdrHistogram.Histogram;

/** Spells numbers, the same in every locale. */
final class Figures {
    static final double NS_PER_MS = 1e6;
    static final double NS_PER_US = 1e3;
    static final String ABSENT = "-";
    static final String THIN = "*";
    static final String THIN_NOTE = THIN + " too few samples for this percentile";

    private Figures() {}

    static String count(long count) {
        return String.format(Locale.ROOT, "%,d", count);
    }

    static String fixed(double value, int decimals) {
        return String.format(Locale.ROOT, "%,." + decimals + "f", value);
    }

    static String exact(double value) {
        return BigDecimal.valueOf(value).stripTrailingZeros().toPlainString();
    }

    static String ms(long valueNs) {
        return meanMs((double) valueNs);
    }

    static String meanMs(double valueNs) {
        return String.format(Locale.ROOT, "%.3f", valueNs / NS_PER_MS);
    }

    /** In milliseconds, and marked if it is thin. */
    static String ms(Percentile percentile, Histogram histogramNs) {
        return histogramNs.getTotalCount() == 0
                ? ABSENT
                : ms(percentile.of(histogramNs)) + (percentile.isSupportedBy(histogramNs) ? "" : THIN);
    }

    /** One loss in a billion does not read as none. */
    static String percent(double percent) {
        return percent > 0 && percent < 0.001
                ? BigDecimal.valueOf(percent).round(new MathContext(1)).toPlainString() + "%"
                : fixed(percent, 3) + "%";
    }

    static String clients(long count) {
        return count(count) + (count == 1 ? " client" : " clients");
    }
}
