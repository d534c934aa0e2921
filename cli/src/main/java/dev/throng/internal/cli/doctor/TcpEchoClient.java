package dev.throng.internal.cli.doctor;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import dev.throng.internal.io.CloseReason;
import dev.throng.internal.io.TcpHandler;
import dev.throng.internal.io.TcpSocket;
import java.lang.foreign.MemorySegment;

/** Sends one message at a time, compares each byte that comes back, and then ends its stream in order. */
final class TcpEchoClient implements TcpHandler {
    private final int index;
    private final TcpSocket socket;
    private final MemorySegment message;
    private final long totalBytes;
    private final EchoTally tally;
    private long sentBytes;
    private long receivedBytes;
    private long sentNs;

    TcpEchoClient(int index, TcpSocket socket, int messageBytes, int messageCount, EchoTally tally) {
        this.index = index;
        this.socket = socket;
        this.tally = tally;
        message = MemorySegment.ofArray(new byte[messageBytes]);
        totalBytes = (long) messageBytes * messageCount;
    }

    @Override
    public void onConnected() {
        sendNext();
    }

    private void sendNext() {
        for (long i = 0; i < message.byteSize(); i++) {
            message.set(JAVA_BYTE, i, EchoTally.patternAt(index, sentBytes++));
        }
        sentNs = System.nanoTime();
        tally.onSent();
        if (!socket.trySend(message, 0, (int) message.byteSize())) {
            socket.abort();
        }
    }

    @Override
    public void onReceived(MemorySegment buffer, long offset, int lengthBytes) {
        for (int i = 0; i < lengthBytes; i++) {
            if (receivedBytes == sentBytes
                    || buffer.get(JAVA_BYTE, offset + i) != EchoTally.patternAt(index, receivedBytes++)) {
                socket.abort();
                return;
            }
        }
        tally.onBytes(lengthBytes);
        if (receivedBytes < sentBytes) {
            return;
        }
        tally.onEchoed(sentNs);
        if (sentBytes < totalBytes && tally.hasTimeForMore()) {
            sendNext();
        } else {
            socket.finish();
        }
    }

    @Override
    public void onClosed(CloseReason reason) {
        if (reason != CloseReason.FINISHED) {
            tally.onFault();
        }
        tally.onClientFinished();
    }
}
