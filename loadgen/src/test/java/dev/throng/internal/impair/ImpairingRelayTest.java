package dev.throng.internal.impair;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.throng.internal.os.DriverKind;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The relay on real sockets. */
class ImpairingRelayTest {
    private static final InetAddress IPV4 = InetAddress.ofLiteral("127.0.0.1");
    private static final InetAddress IPV6 = InetAddress.ofLiteral("::1");
    private static final int PATIENCE_MS = 30_000;

    static List<DriverKind> drivers() {
        return DriverKind.available();
    }

    @ParameterizedTest
    @MethodSource("drivers")
    void relaysBothWaysOnEveryDriver(DriverKind driver) throws Exception {
        assertRelays(driver, IPV4, IPV4);
    }

    @Test
    void eitherSideMayBeIpv6() throws Exception {
        assumeTrue(Boolean.getBoolean("throng.all") || NetworkInterface.getByInetAddress(IPV6) != null);
        assertRelays(DriverKind.best(), IPV6, IPV4);
        assertRelays(DriverKind.best(), IPV4, IPV6);
    }

    private static void assertRelays(DriverKind driver, InetAddress front, InetAddress back) throws Exception {
        try (var server = new DatagramSocket(0, back);
                var client = new DatagramSocket(0, front);
                ImpairingRelay relay = ImpairingRelay.open(new RelayConfig(
                        new InetSocketAddress(front, 0),
                        new InetSocketAddress(back, server.getLocalPort()),
                        ImpairmentTest.of(40, 0, 0, ImpairedDirection.BOTH),
                        1,
                        4,
                        driver,
                        driver.supportsZeroBuffers(),
                        true))) {
            var stopping = new AtomicBoolean();
            Thread thread = Thread.ofPlatform().start(() -> relay.run(stopping::get));
            try {
                long startNs = System.nanoTime();
                client.send(new DatagramPacket(new byte[] {1, 2, 3}, 3, relay.address()));
                server.send(receive(server));
                DatagramPacket reply = receive(client);
                assertThat(Duration.ofNanos(System.nanoTime() - startNs)).isGreaterThan(Duration.ofMillis(39));
                assertThat(reply.getLength()).isEqualTo(3);
                assertThat(reply.getData()).startsWith(1, 2, 3);
            } finally {
                stopping.set(true);
                thread.join();
            }
            assertThat(relay.down()).hasToString("received=1 duplicated=0 forwarded=1 dropped=0");
        }
    }

    private static DatagramPacket receive(DatagramSocket socket) throws Exception {
        var packet = new DatagramPacket(new byte[16], 16);
        socket.setSoTimeout(PATIENCE_MS);
        socket.receive(packet);
        return packet;
    }
}
