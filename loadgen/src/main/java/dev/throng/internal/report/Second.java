package dev.throng.internal.report;

/**
 * A row of the timeline: about a second of one phase. Its counts are those of that second alone.
 *
 * @param endMs Unix time
 * @param clients connected at its end
 * @param lost messages that were given up in this second
 * @param cpuCores the generator's CPU time over the length
 */
public record Second(
        long endMs,
        long lengthMs,
        Phase phase,
        long clients,
        long planned,
        long sent,
        long received,
        long lost,
        double cpuCores,
        long socketDrops) {

    long startMs() {
        return endMs - lengthMs;
    }

    long middleMs() {
        return endMs - lengthMs / 2;
    }
}
