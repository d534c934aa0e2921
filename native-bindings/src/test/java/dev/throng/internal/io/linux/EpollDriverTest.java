package dev.throng.internal.io.linux;

import static dev.throng.internal.io.linux.LinuxAbi.EAGAIN;
import static dev.throng.internal.io.linux.LinuxAbi.EINTR;
import static dev.throng.internal.io.linux.LinuxAbi.EIO;
import static dev.throng.internal.io.linux.LinuxAbi.EMFILE;
import static dev.throng.internal.io.linux.LinuxAbi.ENOBUFS;
import static dev.throng.internal.io.linux.LinuxAbi.ENOSPC;
import static dev.throng.internal.io.linux.LinuxAbi.EPERM;
import static dev.throng.internal.io.linux.LinuxAbi.EPOLL_CTL_ADD;
import static dev.throng.internal.io.linux.LinuxAbi.IPPROTO_TCP;
import static dev.throng.internal.io.linux.LinuxAbi.SOL_SOCKET;
import static dev.throng.internal.io.linux.LinuxAbi.SO_RCVBUF;
import static dev.throng.internal.io.linux.LinuxAbi.SO_RCVBUFFORCE;
import static dev.throng.internal.io.linux.LinuxAbi.SO_SNDBUF;
import static dev.throng.internal.io.linux.LinuxAbi.SO_SNDBUFFORCE;
import static dev.throng.internal.io.linux.LinuxAbi.TCP_NODELAY;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.throng.internal.io.AcceptedSocket;
import dev.throng.internal.io.DatagramRoute;
import dev.throng.internal.io.DriverSettings;
import dev.throng.internal.io.IoFault;
import dev.throng.internal.io.Rig;
import dev.throng.internal.io.SocketDriver;
import dev.throng.internal.io.UdpPeer;
import dev.throng.internal.io.linux.LinuxAbi.iovec;
import dev.throng.internal.io.linux.LinuxAbi.msghdr;
import dev.throng.internal.memory.NativeArena;
import dev.throng.internal.memory.RawMemory;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.MemorySegment;
import java.net.BindException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardProtocolFamily;
import java.net.StandardSocketOptions;
import java.nio.channels.DatagramChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** What only Linux does, and how the driver takes Linux's failures. */
@EnabledOnOs(OS.LINUX)
class EpollDriverTest {
    private final FaultyLibc libc = new FaultyLibc();
    private Rig rig;

    private void start(int driverCount, int udpBufferBytes) throws IOException {
        rig = new Rig(libc.open(driverCount, new DriverSettings(300, false, udpBufferBytes)));
        rig.bind("127.0.0.1");
    }

    private void start() throws IOException {
        start(1, 1 << 20);
    }

    @AfterEach
    void close() {
        rig.close();
    }

    private static int vectorBytes(Object header) {
        return (int) RawMemory.getLong(RawMemory.getLong((long) header + msghdr.msg_iov) + iovec.iov_len);
    }

    private static void sendRun(UdpPeer client) {
        for (int i = 0; i < 10; i++) {
            client.send(new byte[340]);
        }
    }

    @Test
    void theKernelSpreadsPeersOverTheDrivers() throws IOException {
        start(3, 1 << 20);
        for (int i = 0; i < 150; i++) {
            rig.dial().send(new byte[1]);
        }
        rig.until(() -> rig.serverDatagrams.size() == 150);

        assertThat(rig.binding.spreadsPeers()).isTrue();
        assertThat(rig.serverDatagrams.stream().map(UdpPeer.Datagram::socket).distinct())
                .hasSize(3);
    }

    @Test
    void aBackloggedUdpSocketIsReadEvenInPollsWhereEpollDoesNotNameIt() throws IOException {
        start();
        rig.settle();
        try (var sender = new DatagramSocket()) {
            for (int i = 0; i < 400; i++) {
                sender.send(new DatagramPacket(new byte[1], 1, rig.address()));
            }
        }
        rig.pump();
        assertThat(rig.serverDatagrams).hasSizeBetween(1, 256);

        libc.fail("epoll_pwait2", _ -> EINTR);
        libc.fail("epoll_wait", _ -> EINTR);
        rig.until(() -> rig.serverDatagrams.size() > 256);
    }

    @Test
    void longWaitsShareOneAlarmUnlessAShorterOneComes() throws IOException {
        start();
        rig.settle();
        SocketDriver driver = rig.group.drivers().getFirst();
        int armedCount = libc.callCount("timerfd_settime");
        for (int i = 0; i < 10; i++) {
            driver.wakeUp();
            driver.poll(SECONDS.toNanos(3600));
        }
        assertThat(libc.callCount("timerfd_settime") - armedCount).isBetween(0, 2);

        // Neither would return in the hour if the alarm were left as it is.
        driver.poll(MILLISECONDS.toNanos(5));
        driver.poll(MILLISECONDS.toNanos(5));
    }

    @Test
    void doesNotJoinAStrangersReusePortGroup() throws IOException {
        rig = new Rig(libc.open(1, DriverSettings.withSystemBuffers(1)));
        try (var stranger = DatagramChannel.open(StandardProtocolFamily.INET)) {
            stranger.setOption(StandardSocketOptions.SO_REUSEPORT, true);
            stranger.bind(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0));

            assertThatThrownBy(() ->
                            rig.group.bind((InetSocketAddress) stranger.getLocalAddress(), AcceptedSocket::refuse))
                    .isInstanceOf(BindException.class);
        }
    }

    /** Sends a run of datagrams, and returns the size of the first message of each sendmmsg. */
    private List<Integer> messageBytesOfARun() throws IOException {
        var messageBytes = new ArrayList<Integer>();
        libc.fail("sendmmsg", arguments -> {
            messageBytes.add(vectorBytes(arguments[1]));
            return 0;
        });
        sendRun(rig.dial());
        rig.until(() -> rig.serverDatagrams.size() == 10);
        return messageBytes;
    }

    @Test
    void aRunLeavesAsOneSegmentedMessage() throws IOException {
        start();

        assertThat(messageBytesOfARun()).containsExactly(3400);
    }

    @Test
    void withSegmentationOffEachDatagramIsItsOwnMessage() throws IOException {
        rig = new Rig(libc.open(1, DriverSettings.withSystemBuffers(1).withSegmentation(false)));
        rig.bind("127.0.0.1");
        assertThat(rig.binding.segmentsSends()).isFalse();

        assertThat(messageBytesOfARun()).containsOnly(340);
    }

    @Test
    void whenOffloadFailsTheRunIsSentSinglyAndOffloadIsNotTriedAgain() throws IOException {
        start();
        libc.fail("sendmmsg", arguments -> vectorBytes(arguments[1]) > 340 ? EIO : 0);
        UdpPeer client = rig.dial();
        sendRun(client);
        rig.until(() -> rig.serverDatagrams.size() == 10);
        sendRun(client);
        rig.until(() -> rig.serverDatagrams.size() == 20);

        assertThat(libc.callCount("sendmsg")).isEqualTo(10);
        assertThat(rig.count(IoFault.SEND_FAILED)).isZero();
    }

    @Test
    void oneBadAddressDoesNotBlockTheBatchBehindIt() throws IOException {
        start();
        UdpPeer client = rig.dial();
        client.send(new byte[1]);
        rig.until(() -> !rig.serverDatagrams.isEmpty());
        UdpPeer.Datagram good = rig.serverDatagrams.getFirst();
        DatagramRoute portZero = good.route().copy();
        portZero.remote().setIpv4(portZero.remote().ipv4(), 0);

        good.reply(new byte[1]);
        good.socket().send(portZero, MemorySegment.ofArray(new byte[1]), 0, 1);
        good.socket().send(portZero, MemorySegment.ofArray(new byte[1]), 0, 1);
        good.reply(new byte[1]);
        rig.until(() -> client.received.size() == 2);

        assertThat(rig.count(IoFault.SEND_FAILED)).isEqualTo(2);
    }

    @Test
    void countsWhatTheKernelDropped() throws IOException {
        start(1, 4096);
        try (var sender = new DatagramSocket()) {
            var packet = new DatagramPacket(new byte[100], 100, rig.address());
            for (int i = 0; i < 200; i++) {
                sender.send(packet);
            }
            rig.settle();
            sender.send(packet);
            rig.settle();
        }

        assertThat(rig.binding.udpReceiveBufferBytes()).isEqualTo(4096);
        assertThat(rig.first().countsKernelDrops()).isTrue();
        assertThat(rig.count(IoFault.KERNEL_DROP)).isPositive().isEqualTo(201L - rig.serverDatagrams.size());
    }

    @Test
    void aStockReceiveLimitStillHoldsABurstFromManyPeersInOrder() throws IOException {
        int peerCount = 200;
        int burst = 5;
        libc.fail("setsockopt", arguments -> {
            if ((int) arguments[1] == SOL_SOCKET && (int) arguments[2] == SO_RCVBUF) {
                RawMemory.putInt((long) arguments[3], 212_992);
            }
            return (int) arguments[2] == SO_RCVBUFFORCE ? EPERM : 0;
        });
        start(1, DriverSettings.DEFAULT_UDP_BUFFER_BYTES);

        for (int peer = 0; peer < peerCount; peer++) {
            try (var sender = new DatagramSocket()) {
                for (int number = 0; number < burst; number++) {
                    sender.send(new DatagramPacket(new byte[] {(byte) peer, (byte) number}, 2, rig.address()));
                }
            }
        }
        rig.settle();

        assertThat(rig.binding.udpReceiveBufferBytes()).isEqualTo(212_992);
        assertThat(rig.serverDatagrams).hasSize(peerCount * burst);
        int[] nextNumbers = new int[peerCount];
        for (UdpPeer.Datagram datagram : rig.serverDatagrams) {
            byte[] bytes = datagram.bytes();
            assertThat((int) bytes[1]).isEqualTo(nextNumbers[Byte.toUnsignedInt(bytes[0])]++);
        }
    }

    @Test
    void withoutStampsAndDropCountsItWorksAndSaysWhatItLacks() throws IOException {
        rig = new Rig(FaultyLibc.emulator().open(1, DriverSettings.withSystemBuffers(1)));
        rig.bind("127.0.0.1");
        UdpPeer client = rig.dial();
        client.send(new byte[1]);
        rig.until(() -> !rig.serverDatagrams.isEmpty());

        assertThat(rig.first().stampsArrivals()).isFalse();
        assertThat(rig.first().countsKernelDrops()).isFalse();
        assertThat(client.socket.tryReadOnDemand()).isFalse();
    }

    @Test
    void buffersAreForcedWhereTheProcessMayAndAShortfallNamesItsSetting() throws IOException {
        var names = new ArrayList<Integer>();
        libc.fail("setsockopt", arguments -> {
            int name = (int) arguments[2];
            names.add(name);
            if (name == SO_SNDBUF) {
                RawMemory.putInt((long) arguments[3], 8192);
            }
            return name == SO_SNDBUFFORCE ? EPERM : 0;
        });
        start(1, 8192);

        assertThat(names).contains(SO_RCVBUFFORCE).containsSequence(SO_SNDBUFFORCE, SO_SNDBUF);
        assertThat(rig.binding
                        .bufferShortfall(new DriverSettings(1, false, 8192))
                        .orElseThrow())
                .contains("a send buffer of 8192 bytes", "sysctl -w net.core.wmem_max=4194304 ")
                .doesNotContain("rmem_max");
    }

    @Test
    void aDatagramThatWaitedCarriesItsTrueArrivalTime() throws Exception {
        start();
        // The kernel turns stamping on in the background, so the first datagrams may be stamped only when read.
        rig.until(() -> {
            rig.serverDatagrams.clear();
            try (var sender = new DatagramSocket()) {
                sender.send(new DatagramPacket(new byte[1], 1, rig.address()));
            } catch (IOException failure) {
                throw new UncheckedIOException(failure);
            }
            LockSupport.parkNanos(MILLISECONDS.toNanos(50));
            long readNs = System.nanoTime();
            rig.until(() -> !rig.serverDatagrams.isEmpty());
            return readNs - rig.serverDatagrams.getFirst().arrivalNs() > MILLISECONDS.toNanos(25);
        });
        assertThat(rig.serverDatagrams).hasSize(1);
    }

    @Test
    void withNoDescriptorsLeftAcceptingRestsAndOthersAreServed() throws IOException {
        start();
        Rig.Pair established = rig.connectPair();
        libc.fail("accept4", _ -> EMFILE);
        rig.connect();
        long startNs = System.nanoTime();
        established.client().send(new byte[5]);
        rig.until(() -> established.server().received.size() == 5 && rig.count(IoFault.ACCEPT_FAILED) >= 3);
        assertThat(rig.count(IoFault.ACCEPT_FAILED))
                .isLessThanOrEqualTo(2 + NANOSECONDS.toMillis(System.nanoTime() - startNs) / 50);

        libc.fail("accept4", _ -> 0);
        rig.until(() -> rig.accepted.size() == 2);
    }

    @Test
    void aStreamSurvivesInterruptsAndShortages() throws IOException {
        start();
        Rig.Pair pair = rig.connectPair();
        var random = new Random(1);
        libc.fail("epoll_pwait2", _ -> random.nextInt(3) == 0 ? EINTR : 0);
        libc.fail("epoll_wait", _ -> random.nextInt(3) == 0 ? EINTR : 0);
        libc.fail("send", _ -> new int[] {0, EAGAIN, ENOBUFS}[random.nextInt(3)]);
        libc.fail("recv", _ -> random.nextInt(3) == 0 ? EINTR : 0);
        libc.fail("sendmsg", _ -> new int[] {0, EAGAIN, ENOBUFS}[random.nextInt(3)]);
        byte[] bytes = Rig.randomBytes(1, 1 << 20);
        pair.client().send(bytes);
        rig.until(() -> pair.server().received.size() == bytes.length);

        assertThat(pair.server().received.toByteArray()).isEqualTo(bytes);
    }

    @Test
    void aSocketThatEpollHasNoRoomForIsClosed() throws IOException {
        start();
        libc.fail("epoll_ctl", arguments -> (int) arguments[1] == EPOLL_CTL_ADD ? ENOSPC : 0);
        int closeCount = libc.callCount("close");

        assertThatThrownBy(rig::dial).hasMessageContaining("max_user_watches");

        assertThat(libc.callCount("close")).isEqualTo(closeCount + 1);
    }

    @Test
    void queuedMessagesLeaveInOneGatherWriteWithNagleOff() throws IOException {
        start();
        Rig.Pair pair = rig.connectPair();
        var noDelay = new ArrayList<Integer>();
        libc.fail("sendmsg", arguments -> {
            try (var arena = new NativeArena()) {
                long value = arena.allocateRaw(8);
                RawMemory.putInt(value + 4, 4);
                new FfmLibc(arena).getsockopt((int) arguments[0], IPPROTO_TCP, TCP_NODELAY, value, value + 4);
                noDelay.add(RawMemory.getInt(value));
            }
            return 0;
        });
        for (int i = 0; i < 10; i++) {
            pair.client().send(new byte[1000]);
            pair.server().send(new byte[1000]);
        }
        rig.until(() -> pair.client().received.size() == 10_000
                && pair.server().received.size() == 10_000);

        assertThat(noDelay).containsExactly(1, 1);
    }
}
