package dev.throng.internal.impair;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.throng.internal.base.Counters;
import dev.throng.internal.io.AcceptedSocket;
import dev.throng.internal.io.DatagramRoute;
import dev.throng.internal.io.IoFault;
import dev.throng.internal.io.MulticastUdpSocket;
import dev.throng.internal.io.SocketDriver;
import dev.throng.internal.io.TcpSocket;
import dev.throng.internal.io.TrafficCounter;
import dev.throng.internal.io.UdpHandler;
import dev.throng.internal.io.UdpSocket;
import dev.throng.internal.memory.NativeArena;
import dev.throng.internal.os.DriverKind;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** The relay's logic, on simulated time and sockets. */
class RelayClientsTest {
    private static final long MS = MILLISECONDS.toNanos(1);
    private static final int HELD_BYTES_MAX = 32 * DelayLine.CHUNK_BYTES;

    @AutoClose
    private final NativeArena arena = new NativeArena();

    private final FakeSocket listening = new FakeSocket();
    private final List<FakeSocket> dialled = new ArrayList<>();
    private final DelayLine line = new DelayLine(HELD_BYTES_MAX, arena);
    private boolean outOfSockets;
    private RelayClients flows;

    private void start(Impairment impairment, long seed) {
        var nowhere = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
        var plan = new RelayConfig(nowhere, nowhere, impairment, seed, 2, DriverKind.NIO, false, true);
        flows = new RelayClients(plan, new FakeDriver(), listening, line, 0);
    }

    private void start(int delayMs) {
        start(ImpairmentTest.of(delayMs, 0, 0, ImpairedDirection.BOTH), 1);
    }

    private void fromClient(int port, long nowNs, byte... bytes) {
        var route = new DatagramRoute();
        route.remote().setIpv4(1, port);
        flows.onDatagram(route, nowNs, MemorySegment.ofArray(bytes), 0, bytes.length);
    }

    private void runUntil(long nowNs) {
        line.sendDue(nowNs, Integer.MAX_VALUE);
        flows.expireIdle(nowNs);
    }

    @Test
    void eachWayTakesHalfTheDelayAndRepliesFindTheirClient() {
        start(50);
        fromClient(1, 0, (byte) 1);
        fromClient(2, 0, (byte) 2);
        runUntil(25 * MS - 1);
        assertThat(dialled).hasSize(2).allMatch(socket -> socket.sent.isEmpty());
        runUntil(25 * MS);
        assertThat(dialled.getLast().sent).containsExactly(new byte[] {2});

        dialled.getLast().receive(25 * MS);
        assertThat(line.nextDueNs()).isEqualTo(50 * MS);
        runUntil(50 * MS);
        assertThat(listening.ports).containsExactly(2);
    }

    @Test
    void everyLengthArrivesWholeAndInOrder() {
        start(0);
        var random = new Random(1);
        List<byte[]> expected = new ArrayList<>();
        for (int length = 0; length <= UdpSocket.DATAGRAM_BYTES_MAX; length++) {
            expected.add(new byte[length]);
            random.nextBytes(expected.getLast());
            fromClient(1, 0, expected.getLast());
            line.sendDue(0, length % 4 == 0 ? 4 : 0);
        }
        assertThat(dialled.getFirst().sent).containsExactlyElementsOf(expected);
    }

    @Test
    void fullMemoryRefusesUntilDatagramsLeave() {
        start(50);
        IntStream.range(0, 40).forEach(_ -> fromClient(1, 0));
        runUntil(25 * MS);
        fromClient(1, 25 * MS);
        line.dropAll();
        assertThat(flows.up).hasToString("received=41 duplicated=0 forwarded=32 dropped=9 {memory_full=8, stopped=1}");
    }

    @Test
    void aFullRelayRefusesNewcomersUntilAClientFallsSilent() {
        start(0);
        fromClient(1, 0);
        fromClient(2, 0);
        fromClient(3, SECONDS.toNanos(1));
        assertThat(flows.up.drops.get(RelayCounts.Drop.CLIENTS_FULL)).isOne();

        dialled.getFirst().receive(SECONDS.toNanos(2));
        fromClient(3, RelayClients.IDLE_MAX_WHEN_FULL_NS);
        assertThat(dialled).extracting(socket -> socket.closed).containsExactly(false, true, false);
        assertThat(flows.events.get(RelayClients.Event.CLIENT_EVICTED)).isOne();
    }

    @Test
    void anIdleClientExpiresAndMayComeBack() {
        start(0);
        fromClient(1, 0);
        fromClient(2, 0);
        fromClient(1, SECONDS.toNanos(30));
        runUntil(RelayClients.IDLE_MAX_NS);
        fromClient(2, RelayClients.IDLE_MAX_NS);
        assertThat(dialled).extracting(socket -> socket.closed).containsExactly(false, true, false);
    }

    @Test
    void aSocketThatTheOsRefusesIsCounted() {
        start(0);
        outOfSockets = true;
        fromClient(1, 0);
        assertThat(flows.up).hasToString("received=1 duplicated=0 forwarded=0 dropped=1 {no_socket=1}");
    }

    @Test
    void aSeedRepeatsItsChoicesAndEachIsCounted() {
        assertThat(survivors(7)).isEqualTo(survivors(7)).isNotEqualTo(survivors(8));
        assertThat(flows.up.duplicatedCount).isPositive();
        assertThat(flows.up.drops.get(RelayCounts.Drop.LOSS))
                .isPositive()
                .isEqualTo(
                        100 + flows.up.duplicatedCount - dialled.getLast().sent.size());
    }

    private List<Byte> survivors(long seed) {
        start(ImpairmentTest.of(0, 0.3, 0.3, ImpairedDirection.UP), seed);
        for (byte number = 0; number < 100; number++) {
            fromClient(1, number, number);
            runUntil(number);
        }
        return dialled.getLast().sent.stream().map(bytes -> bytes[0]).toList();
    }

    private static final class FakeSocket implements UdpSocket {
        final List<byte[]> sent = new ArrayList<>();
        final List<Integer> ports = new ArrayList<>();
        UdpHandler handler;
        boolean closed;

        void receive(long nowNs) {
            handler.onDatagram(new DatagramRoute(), nowNs, MemorySegment.ofArray(new byte[1]), 0, 1);
        }

        @Override
        public void attach(UdpHandler attached) {
            handler = attached;
        }

        @Override
        public void send(DatagramRoute route, MemorySegment buffer, long offset, int lengthBytes) {
            sent.add(buffer.asSlice(offset, lengthBytes).toArray(JAVA_BYTE));
            ports.add(route == null ? 0 : route.remote().port());
        }

        @Override
        public void close() {
            closed = true;
        }
    }

    private final class FakeDriver implements SocketDriver {
        @Override
        public UdpSocket dial(InetSocketAddress remote, InetAddress source) throws IOException {
            if (outOfSockets) {
                throw new IOException("too many open files");
            }
            dialled.add(new FakeSocket());
            return dialled.getLast();
        }

        @Override
        public TcpSocket connect(InetSocketAddress remote, InetAddress source) {
            throw new UnsupportedOperationException();
        }

        @Override
        public MulticastUdpSocket openGroupSocket(Inet4Address local, int port, boolean isShared) {
            throw new UnsupportedOperationException();
        }

        @Override
        public TcpSocket adopt(AcceptedSocket accepted) {
            throw new UnsupportedOperationException();
        }

        @Override
        public int poll(long timeoutNs) {
            return 0;
        }

        @Override
        public long arrivalCount() {
            return 0;
        }

        @Override
        public boolean isSendMemoryNearlyFull() {
            return false;
        }

        @Override
        public void wakeUp() {}

        @Override
        public Counters<TrafficCounter> volume() {
            return new Counters<>(TrafficCounter.class);
        }

        @Override
        public Counters<IoFault> counters() {
            return new Counters<>(IoFault.class);
        }
    }
}
