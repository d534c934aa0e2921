package dev.throng.internal.io.windows;

import static dev.throng.internal.io.windows.WindowsAbi.IPPROTO_TCP;
import static dev.throng.internal.io.windows.WindowsAbi.SOL_SOCKET;
import static dev.throng.internal.io.windows.WindowsAbi.SO_RCVBUF;
import static dev.throng.internal.io.windows.WindowsAbi.SO_SNDBUF;
import static dev.throng.internal.io.windows.WindowsAbi.TCP_NODELAY;
import static dev.throng.internal.io.windows.WindowsAbi.WSAENOBUFS;
import static dev.throng.internal.io.windows.WindowsAbi.WSAEWOULDBLOCK;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.throng.internal.io.CloseReason;
import dev.throng.internal.io.DriverSettings;
import dev.throng.internal.io.IoFault;
import dev.throng.internal.io.Rig;
import dev.throng.internal.io.TcpPeer;
import dev.throng.internal.io.TrafficCounter;
import dev.throng.internal.io.UdpPeer;
import dev.throng.internal.io.UdpSocket;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** What real Windows does and Wine does not. The contract suite runs on the model too. */
class IocpOnModelTest extends ModelSuite {
    @Test
    void zeroBuffersApplyToTcpButUdpKeepsItsReceiveBuffer() throws IOException {
        start(1, false, 1, ZERO);
        rig.connectPair();
        rig.settle();

        assertThat(model.sockets().filter(socket -> socket.peer != null))
                .hasSize(2)
                .allSatisfy(socket -> {
                    assertThat(socket.option(SOL_SOCKET, SO_SNDBUF)).isZero();
                    assertThat(socket.option(SOL_SOCKET, SO_RCVBUF)).isZero();
                    assertThat(socket.option(IPPROTO_TCP, TCP_NODELAY)).isEqualTo(1);
                });
        assertThat(model.sockets().filter(socket -> !socket.stream))
                .singleElement()
                .satisfies(socket -> {
                    assertThat(socket.option(SOL_SOCKET, SO_SNDBUF)).isZero();
                    assertThat(socket.option(SOL_SOCKET, SO_RCVBUF)).isEqualTo(1 << 20);
                });
    }

    @Test
    void findsAFreePortThoughWindowsHasReservedABlockForUdp() throws IOException {
        open(1, true, 2, ZERO);
        model.reservesUdpPorts = true;
        rig.bind("127.0.0.1");
        burst(1);
        assertThat(rig.serverDatagrams).hasSize(1);
    }

    @Test
    void aReceiveStaysPostedWhileAnotherIsRead() throws IOException {
        start(2, false, 1, ZERO);
        Rig.Pair pair = rig.connectPair();
        rig.settle();
        var postedDuringRead = new ArrayList<Integer>();
        pair.server()
                .socket
                .attach((_, _, _) -> model.sockets()
                        .filter(socket -> socket.peer != null && socket.local == null)
                        .forEach(socket -> postedDuringRead.add(socket.receives.size())));

        pair.client().send(new byte[] {1});
        rig.settle();

        assertThat(postedDuringRead).containsExactly(1);
    }

    @Test
    void messagesDoNotWaitForTheAckOfEarlierOnes() throws IOException {
        start(3, false, 1, ZERO);
        Rig.Pair pair = rig.connectPair();
        model.withholdsAcks = true;
        for (int sent = 1; sent <= IocpTcpSocket.SENDS_IN_FLIGHT_MAX + 10; sent++) {
            pair.client().send(new byte[] {(byte) sent});
            rig.settle();
            assertThat(pair.server().received.size()).isEqualTo(Math.min(sent, IocpTcpSocket.SENDS_IN_FLIGHT_MAX));
        }
        assertThat(pair.client().sentBytes).isZero();
        assertThat(model.sendsInFlightPeak).isEqualTo(IocpTcpSocket.SENDS_IN_FLIGHT_MAX);

        model.withholdsAcks = false;
        rig.until(() -> pair.client().sentBytes == IocpTcpSocket.SENDS_IN_FLIGHT_MAX + 10);
        assertThat(pair.server().received.size()).isEqualTo(IocpTcpSocket.SENDS_IN_FLIGHT_MAX + 10);
    }

    @Test
    void aShortSendClosesTheConnectionRatherThanLeaveAGap() throws IOException {
        start(4, false, 1, ZERO);
        Rig.Pair pair = rig.connectPair();
        model.shortensSends = true;
        pair.client().send(new byte[10]);
        rig.until(pair.client()::isClosed);
        assertThat(pair.client().closes).containsExactly(CloseReason.BROKEN);
    }

    @Test
    void withNoUdpBufferDatagramsBeyondThePostedReceivesAreLost() throws IOException {
        start(5, false, 1, new DriverSettings(64, true, 0));
        rig.settle();
        burst(1500);
        assertThat(rig.serverDatagrams).hasSize(1024);
        assertThat(model.lostDatagramCount).isEqualTo(1500 - 1024);
    }

    @Test
    void withTheDefaultUdpBufferTheSameBurstArrives() throws IOException {
        start(5, false, 1, ZERO);
        burst(1500);
        assertThat(rig.serverDatagrams).hasSize(1500);
    }

    @Test
    void truncationIsCountedOnceWhetherItIsImmediateOrNot() throws IOException {
        start(6, false, 1, ZERO);
        for (int round = 0; round < 2; round++) {
            for (int i = 0; i < 300; i++) {
                model.inject(rig.address(), new byte[3000]);
            }
            rig.settle();
        }
        burst(1);
        assertThat(rig.count(IoFault.DATAGRAM_TOO_LARGE)).isEqualTo(600);
        assertThat(rig.serverDatagrams).hasSize(1);
    }

    @Test
    void everyProcessorGetsAUdpSocketWhereWindowsAllowsIt() throws IOException {
        start(8, true, 2, ZERO);
        burst(300);
        assertThat(model.sockets().filter(socket -> !socket.stream).map(socket -> socket.processor))
                .containsExactlyInAnyOrder(0, 1, 2);
        assertThat(rig.serverDatagrams).hasSize(300);
        assertThat(rig.serverDatagrams.stream().map(UdpPeer.Datagram::socket).distinct())
                .hasSize(2);
    }

    @ParameterizedTest
    @CsvSource({"true, false, 1", "true, true, 0", "false, false, 0"})
    void aRunIsOneSegmentedSendOrFallsBackToSingleOnes(boolean allowed, boolean refused, int segmentedCount)
            throws IOException {
        start(9, true, 1, ZERO.withSegmentation(allowed));
        model.refusesSegments = refused;
        UdpPeer client = rig.dial();
        for (int i = 0; i < 10; i++) {
            client.send(new byte[340]);
        }
        rig.settle();
        assertThat(rig.serverDatagrams).hasSize(10).allMatch(datagram -> datagram.bytes().length == 340);
        assertThat(model.segmentedSendCount).isEqualTo(segmentedCount);
        assertThat(rig.count(IoFault.SEND_FAILED)).isZero();
    }

    @Test
    void udpSendsThatNeverCompleteHoldBoundedMemory() throws IOException {
        start(10, false, 1, ZERO);
        model.withholdsAcks = true;
        UdpPeer client = rig.dial();
        for (int i = 0; i < DatagramSender.IN_FLIGHT_BYTES_MAX / UdpSocket.DATAGRAM_BYTES_MAX + 5; i++) {
            client.send(new byte[1]);
        }
        rig.until(() -> rig.count(IoFault.SEND_FAILED) >= 5);
        rig.settle();
        assertThat(rig.count(IoFault.SEND_FAILED)).isEqualTo(5);
        assertThat(rig.first().volume().get(TrafficCounter.DELAYED_SENDS)).isEqualTo(5);
    }

    @Test
    @Tag("slow")
    void aCloseThatIsHeldUpStillCollectsEveryCancelledSend() throws IOException {
        start(10, false, 1, ZERO);
        model.withholdsAcks = true;
        UdpPeer client = rig.dial();
        for (int i = 0; i < 2000; i++) {
            client.send(new byte[1]);
        }
        model.closingPauseMs = 1100;

        rig.close();

        assertThat(model.closingPauseMs).isZero();
        model.requireAllReleased();
    }

    @ParameterizedTest
    @CsvSource({"true, " + WSAENOBUFS, "false, " + WSAEWOULDBLOCK})
    void datagramsThatWinsockHasNoRoomForLeaveLaterEvenAfterAClose(boolean modern, int error) throws IOException {
        start(12, modern, 1, ZERO);
        model.sendErrors.addAll(List.of(modern ? error : 0, 0, error));
        UdpPeer client = rig.dial();
        List<byte[]> sent = IntStream.range(0, 10)
                .mapToObj(index -> Rig.randomBytes(index, index < 5 ? 340 : 500))
                .toList();
        sent.forEach(client::send);
        client.socket.close();
        rig.until(() -> rig.serverDatagrams.size() == sent.size());
        rig.settle();

        assertThat(rig.serverDatagrams).map(UdpPeer.Datagram::bytes).containsExactlyInAnyOrderElementsOf(sent);
        assertThat(rig.count(IoFault.SEND_FAILED)).isZero();
    }

    @Test
    void acceptingRestsWhileSocketsAreOutAndThenGoesOn() throws IOException {
        start(11, false, 1, ZERO);
        TcpPeer client = rig.connect();
        model.outOfSockets = true;
        model.socketCallCount = 0;
        long startNs = System.nanoTime();
        rig.until(() -> rig.count(IoFault.ACCEPT_FAILED) >= 3);
        assertThat(model.socketCallCount)
                .isLessThanOrEqualTo(2 + (int) NANOSECONDS.toMillis(System.nanoTime() - startNs) / 50);

        model.outOfSockets = false;
        rig.until(() -> client.connected && rig.accepted.size() == 1);
    }

    @Test
    void aStreamSurvivesShortagesOfKernelMemory() throws IOException {
        start(12, false, 1, ZERO);
        Rig.Pair pair = rig.connectPair();
        model.shortageRate = 0.2;
        byte[] bytes = Rig.randomBytes(12, 100_000);
        pair.client().send(bytes);
        rig.until(() -> pair.server().received.size() == bytes.length);
        assertThat(pair.server().received.toByteArray()).isEqualTo(bytes);
    }

    static LongStream seeds() {
        return LongStream.range(0, 200);
    }

    /** Closes come at every stage, while chunks, operations and handles are being reused by the other connections. */
    @ParameterizedTest
    @MethodSource("seeds")
    void churnNeverMisusesMemoryOrMixesStreams(long seed) throws IOException {
        start(seed, seed % 2 == 0, 2, new DriverSettings(200, seed % 4 != 0, 1 << 20));
        rig.echoes = true;
        var random = new Random(seed);
        var sent = new LinkedHashMap<TcpPeer, ByteArrayOutputStream>();
        var open = new ArrayList<TcpPeer>();
        var finished = new ArrayList<TcpPeer>();
        for (int step = 0; step < 300; step++) {
            if (open.size() < 5) {
                open.add(rig.connect());
                sent.put(open.getLast(), new ByteArrayOutputStream());
            }
            TcpPeer peer = open.get(random.nextInt(open.size()));
            int action = random.nextInt(20);
            if (action == 0) {
                peer.socket.abort();
                open.remove(peer);
            } else if (action == 1) {
                peer.socket.finish();
                open.remove(peer);
                finished.add(peer);
            } else {
                byte[] bytes = Rig.randomBytes(random.nextLong(), 1 + random.nextInt(3000));
                peer.send(bytes);
                sent.get(peer).writeBytes(bytes);
            }
            rig.pump();
        }
        rig.until(() -> finished.stream().allMatch(TcpPeer::isClosed)
                && open.stream()
                        .allMatch(peer -> peer.received.size() == sent.get(peer).size()));

        finished.forEach(peer -> assertThat(peer.closes).containsExactly(CloseReason.FINISHED));
        sent.forEach((peer, bytes) -> assertThat(peer.received.toByteArray())
                .isEqualTo(Arrays.copyOf(bytes.toByteArray(), peer.received.size())));
    }
}
