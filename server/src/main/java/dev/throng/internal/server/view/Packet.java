package dev.throng.internal.server.view;

import static java.util.Objects.requireNonNull;

import dev.throng.internal.protocol.channel.Receipt;
import java.util.ArrayDeque;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** One snapshot packet: its bits while it is filled, and then the handles in it until its fate is known. */
final class Packet implements Receipt {
    private final ArrayDeque<Packet> spares;
    private short[] handles = new short[24];
    private int count;
    private long tick;
    private long input;
    private boolean arrived;
    private @Nullable Viewer viewer;

    @Nullable
    Packet next;

    Packet(ArrayDeque<Packet> spares) {
        this.spares = spares;
    }

    void start(Viewer owner, long frameTick) {
        viewer = owner;
        tick = frameTick;
        input = Long.MIN_VALUE;
        count = 0;
    }

    boolean isEmpty() {
        return count == 0;
    }

    void add(int handle) {
        if (count == handles.length) {
            handles = Arrays.copyOf(handles, 2 * count);
        }
        handles[count++] = (short) handle;
    }

    /** This is the packet that tells the client of that input. */
    void confirm(long number) {
        input = number;
    }

    @Override
    public void settle(boolean hasArrived) {
        arrived = hasArrived;
        requireNonNull(viewer).onSettled(this);
    }

    /** After this the packet is spare. */
    void applyFate(Viewer owner) {
        for (int i = 0; i < count; i++) {
            owner.sightings.onFate(handles[i], tick, arrived);
        }
        if (!arrived && input == owner.sentInput) {
            owner.sentInput = -1;
        }
        viewer = null;
        next = null;
        spares.add(this);
    }
}
