package dev.throng.internal.cli;

import static dev.throng.internal.cli.Product.NATIVE;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The self-test on Linux, in private mount and network namespaces that stand for other machines. */
@Tag("full")
class DoctorIT {
    private static Product selfTestAfter(String setUp) throws IOException {
        String script = setUp + "\nexec \"$0/throng\" doctor --self-test";
        return new Product(
                NATIVE, List.of("unshare", "--mount", "--net", "bash", "-ec", script, Product.ROOT.toString()));
    }

    @Test
    void aMachineWithNoLibsodiumAndNoUsableTemporaryFolderHasTheNativeCipher() throws Exception {
        try (Product doctor = selfTestAfter("""
                ip link set lo up
                for library in /usr/lib/*/libsodium.so.*.*; do mount --bind /dev/null "$library"; done
                mount -t tmpfs -o ro,noexec none /mnt
                THRONG_JAVA_OPTS+=" -Djava.io.tmpdir=/mnt"
                """)) {
            assertThat(doctor.awaitSuccess())
                    .contains("cipher: libsodium, Throng's own copy", "segmentation is on", "self-test passed")
                    .doesNotContain("127.0.0.1", Product.ROOT.toString());
        }
    }

    /** The jar has no libsodium under this name of the processor, as it has none for Windows on Arm. */
    @Test
    void aMachineWhereNoLibsodiumLoadsHasOpenSslsCipher() throws Exception {
        try (Product doctor = selfTestAfter("""
                ip link set lo up
                for library in /usr/lib/*/libsodium.so.*.*; do mount --bind /dev/null "$library"; done
                THRONG_JAVA_OPTS+=" -Dos.arch=x86_64"
                """)) {
            assertThat(doctor.awaitSuccess()).contains("ok   cipher: libcrypto", "self-test passed");
        }
    }

    /** A segmented send crosses loopback as one packet, so this queue takes any one datagram but drops each run. */
    @Test
    void aLinkThatSilentlyDropsSegmentedSendsFailsIt() throws Exception {
        try (Product doctor = selfTestAfter("""
                ip link set lo up
                tc qdisc add dev lo root bfifo limit 3000
                """)) {
            assertThat(doctor.exitCode()).as(doctor.output()).isEqualTo(1);
            assertThat(doctor.output())
                    .contains("ok   UDP, ", "FAIL UDP runs", "--udp-segmentation off", "self-test FAILED");
        }
    }
}
