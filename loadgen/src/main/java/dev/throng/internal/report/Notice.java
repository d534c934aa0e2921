package dev.throng.internal.report;

import java.util.ArrayList;
import java.util.List;

/**
 * What a reader must know before trusting the figures.
 *
 * @param grave whether it spoils them, rather than changes how they are read
 */
record Notice(boolean grave, String title, String text) {
    private static final double PRESENCE_MIN = 0.9;

    static List<Notice> about(Run run) {
        List<Notice> notices = new ArrayList<>();
        Settings settings = run.settings();
        if (run.conclusion().outcome() == Outcome.INVALID) {
            notices.add(new Notice(
                    true,
                    "Invalid run",
                    "the generator itself fell behind, so these figures do not describe the server"));
        } else if (run.conclusion().outcome() == Outcome.FAILED) {
            notices.add(new Notice(true, "Failed run", "the load did not go as planned"));
        }
        if (run.conclusion().partial()) {
            notices.add(new Notice(
                    true,
                    "Partial run",
                    "it ended early, and these figures cover "
                            + Figures.fixed(run.counts().measuredSeconds(), 1) + " s"));
        }
        double presence =
                run.counts().clientSeconds() / settings.clients() / run.counts().measuredSeconds();
        if (presence < PRESENCE_MIN && run.conclusion().outcome() != Outcome.FAILED) {
            notices.add(new Notice(
                    false,
                    "Less than the full load",
                    "clients were connected for " + Math.round(100 * presence)
                            + "% of the window, and planned no messages while they were not; see the row connect"));
        }
        if (settings.closedLoop()) {
            notices.add(
                    new Notice(
                            false,
                            "Closed loop",
                            "clients waited for answers before sending, so this shows peak throughput and understates the tail"));
        }
        if (settings.shardCount() > 1) {
            notices.add(new Notice(
                    false,
                    "Shard " + settings.shardIndex() + "/" + settings.shardCount(),
                    "these figures are one generator's; report --merge gives the whole run's"));
        }
        return notices;
    }

    static Notice warning(String text) {
        return new Notice(false, "Warning", text);
    }

    Notice of(String name) {
        return new Notice(grave, title + " (" + name + ")", text);
    }

    @Override
    public String toString() {
        return title + ": " + text;
    }
}
