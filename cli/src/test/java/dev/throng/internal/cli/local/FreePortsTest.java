package dev.throng.internal.cli.local;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class FreePortsTest {
    private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();

    /** Of 500 ports that Linux chooses, about 17 are repeats. */
    @Test
    void noPortRepeatsOrIsOneThatTheSystemHandsOut() throws IOException {
        List<Integer> ports = new ArrayList<>();
        for (int i = 0; i < 500; i++) {
            ports.add(FreePorts.next(LOOPBACK));
        }

        assertThat(ports).doesNotHaveDuplicates().allMatch(port -> port > 17_777 && port < 32_768);
    }

    @Test
    void aPortInUseIsSkipped() throws IOException {
        try (var taken = new ServerSocket(FreePorts.next(LOOPBACK), 1, LOOPBACK)) {
            for (int i = 0; i < 7_000; i++) {
                assertThat(FreePorts.next(LOOPBACK)).isNotEqualTo(taken.getLocalPort());
            }
        }
    }
}
