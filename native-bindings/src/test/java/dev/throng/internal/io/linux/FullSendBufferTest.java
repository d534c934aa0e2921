package dev.throng.internal.io.linux;

import static dev.throng.internal.io.linux.LinuxAbi.EAGAIN;
import static dev.throng.internal.io.linux.LinuxAbi.EIO;
import static dev.throng.internal.io.linux.LinuxAbi.ENOBUFS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.throng.internal.io.DriverSettings;
import dev.throng.internal.io.IoFault;
import dev.throng.internal.io.Rig;
import dev.throng.internal.io.TrafficCounter;
import dev.throng.internal.io.UdpPeer;
import dev.throng.internal.io.common.DatagramPool;
import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntSupplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the epoll driver does with datagrams for which the kernel has no room. */
@EnabledOnOs(OS.LINUX)
class FullSendBufferTest {
    private FaultyLibc libc = new FaultyLibc();
    private Rig rig;

    private void start(String host) throws IOException {
        rig = new Rig(libc.open(1, DriverSettings.withSystemBuffers(10)));
        rig.bind(host);
    }

    @AfterEach
    void close() {
        rig.close();
    }

    private void failSends(IntSupplier errno) {
        libc.fail("sendmmsg", _ -> errno.getAsInt());
    }

    private void failNextSends(int count) {
        var left = new AtomicInteger(count);
        failSends(() -> left.getAndDecrement() > 0 ? EAGAIN : 0);
    }

    /** Returns the client's first datagram, as the server has it. */
    private UdpPeer.Datagram greet(UdpPeer client) {
        rig.serverDatagrams.clear();
        client.send(new byte[1]);
        rig.until(() -> !rig.serverDatagrams.isEmpty());
        return rig.serverDatagrams.getFirst();
    }

    private static DatagramSocket outsider() throws IOException {
        var socket = new DatagramSocket(0, InetAddress.ofLiteral("127.0.0.1"));
        socket.setSoTimeout(30_000);
        return socket;
    }

    /** A connected client takes replies only from the address that it dialled, so this checks their source too. */
    @ParameterizedTest
    @CsvSource({"127.0.0.1, 127.0.0.1, gso", "0.0.0.0, 127.0.0.2, gso", "::, 127.0.0.2, no gso", "::, ::1, jnr"})
    void everyDatagramArrivesOnceAndInOrder(String bound, String dialled, String kind) throws IOException {
        libc = kind.equals("no gso") ? FaultyLibc.oldKernel() : libc;
        libc.binding = kind.equals("jnr") ? _ -> new JnrLibc() : libc.binding;
        start(bound);
        rig.aimAt(dialled);
        List<UdpPeer> clients = List.of(rig.dial(), rig.dial());
        List<UdpPeer.Datagram> requests = clients.stream().map(this::greet).toList();
        List<List<byte[]>> sent = List.of(new ArrayList<>(), new ArrayList<>());
        var random = new Random(1);
        for (int round = 0; round < 8; round++) {
            // Only one send fails, so nothing can expire on a slow machine.
            var untilFull = new AtomicInteger(round % 2);
            int errno = round < 4 ? EAGAIN : ENOBUFS;
            failSends(() -> untilFull.getAndDecrement() == 0 ? errno : 0);
            for (int i = 0; i < 150; i++) {
                int client = random.nextInt(2);
                byte[] bytes = Rig.randomBytes(random.nextLong(), new int[] {0, 90, 340, 340}[random.nextInt(4)]);
                sent.get(client).add(bytes);
                requests.get(client).reply(bytes);
            }
            rig.until(() -> Stream.of(0, 1)
                    .allMatch(i -> clients.get(i).received.size() >= sent.get(i).size()));
        }

        for (int i = 0; i < clients.size(); i++) {
            assertThat(clients.get(i).received).map(UdpPeer.Datagram::bytes).containsExactlyElementsOf(sent.get(i));
        }
        assertThat(rig.first().volume().get(TrafficCounter.DELAYED_SENDS)).isGreaterThanOrEqualTo(8);
        assertThat(rig.count(IoFault.SEND_FAILED)).isZero();
    }

    @Test
    void aRunThatFallsBackToSingleSendsKeepsItsRestWhenRoomRunsOut() throws IOException {
        start("127.0.0.1");
        failSends(() -> libc.callCount("sendmmsg") == 1 ? EIO : 0);
        libc.fail("sendmsg", _ -> libc.callCount("sendmsg") == 3 ? EAGAIN : 0);
        UdpPeer client = rig.dial();
        List<byte[]> sent = Stream.of(340, 340, 340, 340, 100, 500)
                .map(length -> Rig.randomBytes(System.nanoTime(), length))
                .toList();
        sent.forEach(client::send);
        rig.until(() -> rig.serverDatagrams.size() == sent.size());

        assertThat(rig.serverDatagrams).map(UdpPeer.Datagram::bytes).containsExactlyElementsOf(sent);
    }

    @Test
    void theWaitIsBoundedInCountAndTimeAndReceivesGoOn() throws IOException {
        start("127.0.0.1");
        UdpPeer client = rig.dial();
        UdpPeer.Datagram request = greet(client);
        failSends(() -> EAGAIN);
        long startNs = System.nanoTime();
        int count = DatagramPool.DATAGRAMS_MAX + 500;
        for (int i = 0; i < count; i++) {
            request.reply(new byte[1]);
        }
        assertThat(rig.count(IoFault.SEND_FAILED)).isGreaterThanOrEqualTo(500);

        try (DatagramSocket other = outsider()) {
            other.send(new DatagramPacket(new byte[1], 1, rig.address()));
        }
        rig.pump();
        assertThat(rig.serverDatagrams).hasSize(2);

        rig.until(() -> rig.count(IoFault.SEND_FAILED) == count);
        assertThat(System.nanoTime() - startNs).isGreaterThanOrEqualTo(MILLISECONDS.toNanos(250));
        failSends(() -> 0);
        request.reply(new byte[2]);
        rig.until(() -> !client.received.isEmpty());
        assertThat(client.received).map(UdpPeer.Datagram::bytes).containsExactly(new byte[2]);
    }

    @Test
    void aLongWaitOfTheThreadEndsForTheRetry() throws IOException {
        start("127.0.0.1");
        failNextSends(1);
        rig.dial().send(new byte[1]);
        while (rig.serverDatagrams.isEmpty()) {
            rig.first().poll(SECONDS.toNanos(3600));
        }
        assertThat(rig.first().untilSendRetryNs()).isEqualTo(Long.MAX_VALUE);
    }

    @Test
    void aClosedSocketStillSendsItsGoodbyeAndThenLetsGo() throws IOException {
        start("127.0.0.1");
        UdpPeer client = rig.dial();
        failNextSends(1);
        int closeCount = libc.callCount("close");
        client.send(new byte[9]);
        client.socket.close();
        client.send(new byte[1]);
        rig.until(() -> libc.callCount("close") > closeCount);
        rig.settle();

        assertThat(rig.serverDatagrams).map(UdpPeer.Datagram::bytes).containsExactly(new byte[9]);
    }

    @Test
    void aGroupThatClosesWaitsForItsGoodbyes() throws IOException {
        start("127.0.0.1");
        try (DatagramSocket peer = outsider()) {
            UdpPeer client = rig.dial((InetSocketAddress) peer.getLocalSocketAddress());
            failNextSends(1);
            client.send(new byte[9]);
            rig.close();

            var goodbye = new DatagramPacket(new byte[20], 20);
            peer.receive(goodbye);
            assertThat(goodbye.getLength()).isEqualTo(9);
        }
    }

    @Test
    void aGroupThatClosesCountsWhatNeverFindsRoom() throws IOException {
        start("127.0.0.1");
        var counters = rig.first().counters();
        failSends(() -> EAGAIN);
        rig.dial().send(new byte[9]);
        rig.close();

        assertThat(counters.get(IoFault.SEND_FAILED)).isOne();
    }
}
