package dev.throng.internal.cli.doctor;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;

import dev.throng.internal.io.DatagramRoute;
import dev.throng.internal.io.UdpHandler;
import dev.throng.internal.io.UdpSocket;
import java.lang.foreign.MemorySegment;
import java.util.BitSet;

/** Sends numbered datagrams in rounds, and starts a round only once the last has come back whole. */
final class UdpEchoClient implements UdpHandler {
    private static final int ROUND_COUNT = 50;

    private final int index;
    private final UdpSocket socket;
    private final int[] roundLengths;
    private final EchoTally tally;
    private final BitSet awaited = new BitSet();
    private int nextNumber;
    private long sentNs;

    /** Each round has one datagram of each of the lengths. */
    UdpEchoClient(int index, UdpSocket socket, int[] roundLengths, EchoTally tally) {
        this.index = index;
        this.socket = socket;
        this.roundLengths = roundLengths;
        this.tally = tally;
    }

    void start() {
        socket.attach(this);
        sendRound();
    }

    private void sendRound() {
        sentNs = System.nanoTime();
        for (int length : roundLengths) {
            socket.send(null, datagram(nextNumber), 0, length);
            awaited.set(nextNumber++);
            tally.onSent();
        }
    }

    private MemorySegment datagram(int number) {
        var datagram = MemorySegment.ofArray(new byte[roundLengths[number % roundLengths.length]]);
        datagram.set(JAVA_INT_UNALIGNED, 0, number);
        for (long i = Integer.BYTES; i < datagram.byteSize(); i++) {
            datagram.set(JAVA_BYTE, i, EchoTally.patternAt(index, number + i));
        }
        return datagram;
    }

    @Override
    public void onDatagram(DatagramRoute route, long arrivalNs, MemorySegment buffer, long offset, int lengthBytes) {
        int number = lengthBytes < Integer.BYTES ? -1 : buffer.get(JAVA_INT_UNALIGNED, offset);
        if (number < 0 || !awaited.get(number) || datagram(number).mismatch(buffer.asSlice(offset, lengthBytes)) >= 0) {
            tally.onFault();
            return;
        }
        awaited.clear(number);
        tally.onBytes(lengthBytes);
        tally.onEchoed(sentNs);
        if (!awaited.isEmpty()) {
            return;
        }
        if (nextNumber < ROUND_COUNT * roundLengths.length && tally.hasTimeForMore()) {
            sendRound();
        } else {
            tally.onClientFinished();
        }
    }
}
