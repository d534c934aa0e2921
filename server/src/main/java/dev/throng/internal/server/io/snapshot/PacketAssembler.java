package dev.throng.internal.server.io.snapshot;

import dev.throng.game.Packing;
import dev.throng.internal.protocol.world.BitWriter;
import dev.throng.internal.protocol.world.ListPart;
import dev.throng.internal.protocol.world.SnapshotAppendix;
import dev.throng.internal.protocol.world.SnapshotHeader;
import dev.throng.internal.protocol.world.WorldProtocol;
import dev.throng.internal.server.shared.frame.EntityRecords;
import dev.throng.internal.server.shared.frame.ViewSettings;
import dev.throng.internal.server.shared.frame.Viewpoint;
import dev.throng.internal.server.shared.frame.WorldFrame;
import dev.throng.net.Delivery;
import dev.throng.net.Message;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Packs the records of one send into packets that decode alone, and transmits them. An I/O thread owns it. */
final class PacketAssembler {
    private static final int GROUPS = 8;
    private static final int PACKETS_PER_SEND_MAX = 64;
    private static final int SPARE_PACKETS_MAX = 1 << 16;

    /** The most that a datagram usually adds to a snapshot: the packet's header and tag, and its acks. */
    private static final int ENVELOPE_BYTES = 36;

    private static final int BODY_BYTES_MAX = Delivery.UNRELIABLE.messageBytesMax();

    /** The ends of the records and of the notes, and the appendix's flag. */
    private static final int END_BITS = 5;

    /** The share of the credit that fragments of lists may take while other entities have yet to be added. */
    private static final double FIRST_RECORD_CREDIT_SHARE = 0.5;

    private final boolean isBatched;
    private final int bodyBits;
    private final int tickRate;
    private final EntityDeltaWriter deltas;
    private final ListPartWriter lists = new ListPartWriter();
    private final SnapshotHeader header = new SnapshotHeader();
    private final SnapshotAppendix appendix = new SnapshotAppendix();
    private final BitWriter longestAppendix = new BitWriter();
    private final ArrayDeque<SnapshotPacket> spares = new ArrayDeque<>();
    private final List<SnapshotBody> bodies = new ArrayList<>();
    private final List<SnapshotPacket> packets = new ArrayList<>();

    /** For each group, the index of the packet that is being filled. */
    private final int[] filling = new int[GROUPS];

    /** How many bits of each packet of this send its header, records and notes may take. */
    private int roomBits;

    PacketAssembler(ViewSettings settings) {
        Packing packing = settings.views.packing();
        isBatched = packing.batched();
        bodyBits = Math.min(packing.packetBytes() - ENVELOPE_BYTES, BODY_BYTES_MAX) * Byte.SIZE;
        tickRate = settings.space.tickRate();
        deltas = new EntityDeltaWriter(settings, lists);
    }

    /** Begins a send, and gives up the packets of any that was begun and not transmitted. */
    void start(SnapshotRecipient client, Viewpoint viewpoint, WorldFrame frame, long intervalNs, long nowNs) {
        while (!packets.isEmpty()) {
            packets.removeLast().release(/* hasArrived= */ false);
        }
        Arrays.fill(filling, -1);
        header.world = client.locator.world();
        header.epoch = client.locator.epoch();
        header.tick = frame.tick;
        header.originMs = frame.originMs;
        header.input = viewpoint.input;
        header.isTimed = client.wantsTimes;
        if (client.wantsTimes) {
            header.skippedCount = viewpoint.input - viewpoint.inputLog.appliedCount();
            addInputTimes(viewpoint, viewpoint.input - Math.max(0, client.sentInput), nowNs);
        }
        appendix.heartbeatsPerSend = (int) Math.ceilDiv(intervalNs, WorldProtocol.HEARTBEAT_NS);
        appendix.heldTicks = client.held == null ? 0 : client.held.oldestTicks;
        roomBits = bodyBits
                - END_BITS
                - appendixBitsMax(client, viewpoint)
                - (client.proxyAcks == null ? 0 : ProxyAcks.NUMBER_BITS);
    }

    boolean isFull() {
        return packets.size() >= PACKETS_PER_SEND_MAX;
    }

    /** Adds an entity's record, and takes its bytes from the client's credit. The entry of a leave is ignored. */
    void add(SnapshotRecipient client, int handle, WorldFrame frame, int entry, long tag) {
        add(client, handle, frame, entry, tag, FIRST_RECORD_CREDIT_SHARE);
    }

    /** Spends the credit that the records have left on more records, with the fragments of long deltas of lists. */
    void addFragments(SnapshotRecipient client, List<ListBaseline> baselines, WorldFrame frame) {
        for (int i = 0; i < baselines.size(); i++) {
            ListBaseline baseline = baselines.get(i);
            while (baseline.hasUnsentFragments() && client.creditBytes >= ListPart.FRAGMENT_BYTES && !isFull()) {
                add(client, baseline.handle, frame, baseline.entry, baseline.tag, 1);
            }
        }
    }

    private void add(SnapshotRecipient client, int handle, WorldFrame frame, int entry, long tag, double creditShare) {
        ReplicationState known = client.known;
        int group = isBatched ? known.packetGroup(handle) : 0;
        int index = filling[group] >= 0 ? filling[group] : open(client, group);
        SnapshotBody body = bodies.get(index);
        int recordsStart = body.records.position();
        int notesStart = body.notes.position();
        if (known.isLeaving(handle)) {
            deltas.writeLeave(client, handle, frame, body);
        } else {
            deltas.write(client, handle, frame, entry, tag, body);
        }
        boolean hasLists = client.lists != null
                && !known.isLeaving(handle)
                && client.formatOf(handle, tag).hasLists();
        if (hasLists) {
            int roomBytes = (roomBits - body.lengthBits() - ListPart.HEAD_BITS_MAX) / Byte.SIZE;
            int creditBytes = (int) (client.creditBytes * creditShare);
            lists.write(client, handle, frame, tag, Math.min(roomBytes, creditBytes), body.records);
        }
        if (body.lengthBits() > roomBits && body.recordCount > 0) {
            body.records.rewind(recordsStart);
            body.notes.rewind(notesStart);
            filling[group] = -1;
            add(client, handle, frame, entry, tag, creditShare);
            return;
        }
        if (hasLists) {
            lists.onAdded(packets.get(index));
        }
        body.recordCount++;
        body.hasLeave |= known.isLeaving(handle);
        client.creditBytes -= (double) (body.lengthBits() - recordsStart - notesStart) / Byte.SIZE;
        if (known.hasUnsentChange(handle, frame.records, tag)) {
            long changeTick = known.changeTick(handle, client.progress.earliestChangeTick(frame.tick));
            packets.get(index).addChange(handle, changeTick);
        } else {
            packets.get(index).add(handle);
        }
    }

    /** Sends the packets, or an empty one. No change up to {@code sentTick} has been left out. */
    void send(SnapshotRecipient client, Viewpoint viewpoint, long sentTick, long nowNs) {
        if (packets.isEmpty()) {
            open(client, 0);
        }
        packets.getFirst().confirm(viewpoint.input);
        client.sentInput = viewpoint.input;
        for (int index = 0; index < packets.size(); index++) {
            packets.get(index).onSent(client.known);
            if (packets.get(index).hasChange()) {
                client.progress.open(packets.get(index));
            }
        }
        appendix.clear();
        if (client.progress.isAwaited(viewpoint)) {
            client.progress.describe(sentTick, appendix);
        }
        for (int index = 0; index < packets.size(); index++) {
            finish(client, viewpoint, packets.get(index), bodies.get(index));
        }
        transmit(client, nowNs);
        packets.clear();
        while (spares.size() > SPARE_PACKETS_MAX) {
            spares.removeLast();
        }
    }

    private void addInputTimes(Viewpoint viewpoint, long newCount, long nowNs) {
        while (header.timesCount < Math.min(newCount, SnapshotHeader.TIMES_MAX)
                && viewpoint.inputLog.tryRead(
                        viewpoint.input - header.timesCount, nowNs, header.times(header.timesCount))) {
            header.timesCount++;
        }
    }

    private int appendixBitsMax(SnapshotRecipient client, Viewpoint viewpoint) {
        appendix.number = client.progress.nextNumber() + PACKETS_PER_SEND_MAX;
        describeMessages(viewpoint, /* hasLeave= */ true);
        appendix.hasProgress = client.progress.isAwaited(viewpoint);
        appendix.ackedTick = EntityRecords.NEVER;
        appendix.sentTick = 0;
        appendix.firstOpenNumber = appendix.number;
        appendix.openCount = SnapshotAppendix.OPEN_PACKETS_MAX;
        appendix.write(header.tick, longestAppendix.rewind(0));
        return longestAppendix.position();
    }

    /** An unreliable event that has not arrived in a second never will. */
    private void describeMessages(Viewpoint viewpoint, boolean hasLeave) {
        boolean isRecent = header.tick - viewpoint.unreliableTick <= tickRate;
        appendix.orderedCount = hasLeave ? viewpoint.orderedCount : 0;
        appendix.unreliableTick = hasLeave && isRecent ? viewpoint.unreliableTick : SnapshotAppendix.NONE;
    }

    private int open(SnapshotRecipient client, int group) {
        int index = packets.size();
        if (index == bodies.size()) {
            bodies.add(new SnapshotBody());
        }
        packets.add(spares.isEmpty() ? new SnapshotPacket(spares) : spares.removeLast());
        packets.getLast().start(client, header.tick);
        bodies.get(index).start(header);
        header.timesCount = 0;
        client.creditBytes -= ENVELOPE_BYTES + bodies.get(index).records.lengthBytes();
        filling[group] = index;
        return index;
    }

    private void finish(SnapshotRecipient client, Viewpoint viewpoint, SnapshotPacket packet, SnapshotBody body) {
        appendix.number = packet.number;
        describeMessages(viewpoint, body.hasLeave);
        packet.toldAckedTick = appendix.ackedTick;
        int formerBits = body.lengthBits();
        body.finish(appendix, header.tick);
        client.creditBytes -= (double) (body.records.position() - formerBits) / Byte.SIZE;
    }

    /** A segmented send takes equal datagrams and then one shorter, so the shortest goes last and needs no padding. */
    private void transmit(SnapshotRecipient client, long nowNs) {
        int shortest = 0;
        int longest = 0;
        for (int index = 1; index < packets.size(); index++) {
            shortest = bitsOf(index) < bitsOf(shortest) ? index : shortest;
            longest = bitsOf(index) > bitsOf(longest) ? index : longest;
        }
        longest = longest == shortest ? -1 : longest;
        int equalBytes = longest < 0 ? 0 : transmit(client, longest, 0, nowNs);
        for (int index = 0; index < packets.size(); index++) {
            if (index != longest && index != shortest) {
                transmit(client, index, isBatched ? equalBytes : 0, nowNs);
            }
        }
        transmit(client, shortest, 0, nowNs);
    }

    private int bitsOf(int index) {
        return bodies.get(index).records.position();
    }

    private int transmit(SnapshotRecipient client, int index, int paddedBytes, long nowNs) {
        BitWriter bits = bodies.get(index).records;
        if (client.proxyAcks != null) {
            client.proxyAcks.number(bits, packets.get(index), nowNs);
            return client.connection.sendSnapshot(bits.message(), 0, ProxyAcks.IGNORE_ACK, nowNs);
        }
        Message body = bits.message();
        int sentBytes = client.connection.sendSnapshot(body, paddedBytes, packets.get(index), nowNs);
        client.creditBytes -= paddedBytes == 0 ? 0 : Math.max(0, sentBytes - ENVELOPE_BYTES - body.length());
        return sentBytes;
    }
}
