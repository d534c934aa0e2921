package dev.throng.internal.cli.serve;

import static org.assertj.core.api.Assertions.assertThat;

import dev.throng.internal.cli.Main;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MachineChecksTest {
    @TempDir
    Path root;

    private void write(String file, String text) throws IOException {
        Files.createDirectories(root.resolve(file).getParent());
        Files.writeString(root.resolve(file), text + "\n");
    }

    @Test
    void aSmallBufferGetsItsCommand() throws IOException {
        write("proc/sys/net/core/rmem_max", "212992");
        write("proc/sys/net/core/wmem_max", "4194304");

        assertThat(new MachineChecks(root).kernelLimits(8 << 20))
                .extracting(MachineChecks.Finding::fix)
                .containsExactly(
                        "sysctl -w net.core.rmem_max=8388608, and keep it in /etc/sysctl.d, as deploy/60-throng.conf does",
                        null,
                        null);
    }

    @Test
    void aQuotaIsFoundOnAnyGroupAboveInEitherVersion() throws IOException {
        write("proc/self/cgroup", "3:cpu,cpuacct:/docker/1\n0::/games/throng");
        write("sys/fs/cgroup/games/throng/cpu.max", "max 100000");
        write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "-1");
        write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000");
        assertThat(new MachineChecks(root).cpuQuota().fix()).isNull();

        write("sys/fs/cgroup/games/cpu.max", "250000 100000");
        assertThat(new MachineChecks(root).cpuQuota().fact()).contains("2.5 cores");

        write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "50000");
        assertThat(new MachineChecks(root).cpuQuota().fact()).contains("0.5 cores");
    }

    @Test
    void theCommandPrintsEachFixAndFails() {
        var out = new StringWriter();

        int exitCode = Main.commandLine().setOut(new PrintWriter(out)).execute("doctor", "--cipher", "jdk");

        assertThat(exitCode).isEqualTo(1);
        assertThat(out.toString()).contains("FIX  cipher: jdk", "install libsodium", "timer: ");
        assertThat(MachineChecks.timer(15_000_000).fix()).contains("--spin");
        assertThat(MachineChecks.descriptors(1024, 18_000).fix()).contains("LimitNOFILE=36000");
    }
}
