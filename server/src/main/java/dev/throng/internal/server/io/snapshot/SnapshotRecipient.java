package dev.throng.internal.server.io.snapshot;

import dev.throng.internal.protocol.collections.IndexedList;
import dev.throng.internal.protocol.server.ServerConnection;
import dev.throng.internal.protocol.world.RecordFormat;
import dev.throng.internal.server.shared.frame.EntityTag;
import dev.throng.internal.server.shared.frame.ViewpointLocator;
import org.jspecify.annotations.Nullable;

/** One client that is sent a world's snapshots. Its I/O thread owns it. */
public final class SnapshotRecipient implements IndexedList.Element {
    final ServerConnection connection;
    public final ViewpointLocator locator;
    final ReplicationState known = new ReplicationState();
    final ChangeProgress progress = new ChangeProgress();
    final SceneMessageMerger messages;
    final boolean wantsTimes;

    /** Null unless the client wants times. */
    final @Nullable HeldUpdates held;

    /** Null unless the client is a proxy. */
    final @Nullable ProxyAcks proxyAcks;

    /** Null until the client sees an entity with lists. */
    @Nullable
    ListBaselines lists;

    /** The last input confirmed. Negative until the first snapshot, so that even an empty world sends one. */
    long sentInput = -1;

    /** The tick of the latest snapshot that was lost. */
    long lostTick = Long.MIN_VALUE;

    /** The tick of the first frame that the client was served. */
    long firstTick;

    /** The audiences that the client was in at its last frame. */
    long[] audienceIds = ClientAudiences.NO_IDS;

    long sentNs;
    long sendCount;

    /** The bytes that may still be sent. This goes below zero by the part of a packet that did not fit. */
    double creditBytes;

    /** Whether the last send left out anything that was due. */
    boolean isOverBudget;

    private int listIndex;

    /** The packets whose outcomes are known and not yet applied, oldest first. */
    private @Nullable SnapshotPacket firstSettled;

    private @Nullable SnapshotPacket lastSettled;

    public SnapshotRecipient(
            ServerConnection connection,
            ViewpointLocator locator,
            SceneMessageMerger messages,
            boolean wantsTimes,
            @Nullable ProxyAcks proxyAcks) {
        this.messages = messages;
        this.proxyAcks = proxyAcks;
        this.wantsTimes = wantsTimes;
        held = wantsTimes ? new HeldUpdates() : null;
        this.connection = connection;
        this.locator = locator;
    }

    @Override
    public int listIndex() {
        return listIndex;
    }

    @Override
    public void setListIndex(int index) {
        listIndex = index;
    }

    /** How the entity under this handle is sent, in the client's schema and the handle's role. */
    RecordFormat formatOf(int handle, long tag) {
        return locator.schema().formatOf(EntityTag.kindIndex(tag), known.role(handle));
    }

    ListBaselines requireLists() {
        if (lists == null) {
            lists = new ListBaselines();
        }
        return lists;
    }

    /** Queues an outcome for the next send, which is the first to need it and loads the state into the cache anyway. */
    void onSettled(SnapshotPacket packet) {
        if (lastSettled == null) {
            firstSettled = packet;
        } else {
            lastSettled.next = packet;
        }
        lastSettled = packet;
    }

    /** Reads the objects that a send starts from. See {@link SnapshotWriter#preload}. */
    int preloadObjects() {
        int sum = known.span()
                + (int) progress.servedTick
                + locator.slot()
                + (connection.takesSnapshots() ? (int) connection.snapshotBytesPerSecond() : 0);
        return firstSettled == null ? sum : sum + firstSettled.preload();
    }

    void applyAcks(long nowNs) {
        if (proxyAcks != null) {
            proxyAcks.giveUpOnOld(nowNs);
        }
        while (firstSettled != null) {
            SnapshotPacket packet = firstSettled;
            firstSettled = packet.next;
            packet.applyOutcome(this);
        }
        lastSettled = null;
    }
}
