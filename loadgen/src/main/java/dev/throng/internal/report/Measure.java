package dev.throng.internal.report;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** A duration that a run keeps a histogram of, in nanoseconds. Any of them may be empty. */
public enum Measure {
    /** From the planned time to the answer. */
    LATENCY("latency"),
    /** From the actual send to the answer. */
    FROM_SEND("from send"),
    /** From the planned time to the actual send. */
    GENERATOR_LAG("generator lag"),
    CONNECT("connect"),
    SNAPSHOT_GAP("snapshot gap"),
    TICK_WAIT("tick wait"),
    JITTER_BUFFER("jitter buffer"),
    SIMULATION("simulation"),
    SEND_QUEUE("send queue"),
    /** What the other parts leave of the time from the send: mostly the network and the two kernels. */
    REST("rest");

    /** What a game's latency is made of. Their means add up to its mean; their percentiles do not add up. */
    public static final List<Measure> PARTS =
            List.of(GENERATOR_LAG, TICK_WAIT, JITTER_BUFFER, SIMULATION, SEND_QUEUE, REST);

    private final String label;

    Measure(String label) {
        this.label = label;
    }

    static Optional<Measure> withKey(String key) {
        return Arrays.stream(values()).filter(each -> each.key().equals(key)).findFirst();
    }

    public String label() {
        return label;
    }

    /** Its name in a threshold, and its tag in a log. */
    public String key() {
        return name().toLowerCase(Locale.ROOT);
    }

    public String jsonKey() {
        return key() + "_us";
    }
}
