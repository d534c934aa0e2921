package dev.throng.internal.server.io.snapshot;

import static java.util.Objects.requireNonNull;

import dev.throng.internal.server.shared.frame.ListRecords;
import dev.throng.internal.server.shared.frame.WorldFrame;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One client's {@link ListBaseline}s, by handle. Only a client that has seen an entity with lists has any. Its I/O thread
 * owns them. An entity whose lists are not settled is reviewed at every update, for as long as it is in view.
 */
final class ListBaselines {
    /** Once this much is held for a client, further long deltas wait. */
    private static final int HELD_BYTES_MAX = 256 * 1024;

    /** Those that the present update has reviewed, and has found not to be settled. */
    final List<ListBaseline> unsettled = new ArrayList<>();

    private final List<ListBaseline> holding = new ArrayList<>();
    private @Nullable ListBaseline[] byHandle = new ListBaseline[0];
    private long updateNumber;
    private int heldBytes;

    ListBaseline get(int handle) {
        return requireNonNull(byHandle[handle]);
    }

    /** Also frees the held deltas of the entities that have left the view. */
    void startUpdate() {
        heldBytes = 0;
        int count = 0;
        for (int i = 0; i < holding.size(); i++) {
            ListBaseline baseline = holding.get(i);
            if (baseline.held != null && baseline.reviewNumber != updateNumber) {
                baseline.abandon();
            }
            if (baseline.held != null) {
                heldBytes += baseline.held.length;
                holding.set(count++, baseline);
            }
        }
        while (holding.size() > count) {
            holding.removeLast();
        }
        unsettled.clear();
        updateNumber++;
    }

    ListBaseline review(SnapshotRecipient client, int handle, WorldFrame frame, int entry, long tag) {
        ListBaseline baseline = getOrAdd(handle);
        if (client.known.hasJustEntered(handle) && baseline.enteredTick != frame.tick) {
            baseline.restart(frame.tick);
            holding.remove(baseline);
        }
        baseline.reviewNumber = updateNumber;
        baseline.entry = entry;
        baseline.tag = tag;
        baseline.onReview(
                ListRecords.changedTick(frame.records, tag, client.formatOf(handle, tag)),
                client.progress.earliestChangeTick(frame.tick));
        if (!baseline.isSettled()) {
            unsettled.add(baseline);
        }
        return baseline;
    }

    boolean isDue(ListBaseline baseline) {
        return baseline.held == null
                ? baseline.needsDelta() && (!baseline.isBlocked || canHold())
                : baseline.hasUnsentFragments();
    }

    boolean canHold() {
        return heldBytes < HELD_BYTES_MAX;
    }

    void hold(ListBaseline baseline, byte[] delta, long tick) {
        baseline.hold(delta, tick);
        holding.add(baseline);
        heldBytes += delta.length;
    }

    /** The earliest tick of a change that is in no packet on its way, or {@link ListBaseline#NO_CHANGE}. */
    long unsentChangeTick() {
        long tick = ListBaseline.NO_CHANGE;
        for (int i = 0; i < unsettled.size(); i++) {
            tick = Math.min(tick, unsettled.get(i).unsentChangeTick());
        }
        return tick;
    }

    boolean hasUnsentFragments() {
        for (int i = 0; i < unsettled.size(); i++) {
            if (unsettled.get(i).hasUnsentFragments()) {
                return true;
            }
        }
        return false;
    }

    private ListBaseline getOrAdd(int handle) {
        if (handle >= byHandle.length) {
            byHandle = Arrays.copyOf(byHandle, handle + handle / 4 + 1);
        }
        ListBaseline baseline = byHandle[handle];
        if (baseline == null) {
            baseline = new ListBaseline(handle);
            byHandle[handle] = baseline;
        }
        return baseline;
    }
}
