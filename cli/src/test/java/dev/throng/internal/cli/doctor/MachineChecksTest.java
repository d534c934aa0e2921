package dev.throng.internal.cli.doctor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.throng.internal.cli.Main;
import dev.throng.internal.os.EphemeralPorts;
import dev.throng.internal.os.HostOs;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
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
                .extracting(check -> check.body().call().fix())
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
    void windowsWithUnusedProcessorGroupsGetsTheFlag() {
        assertThat(MachineChecks.processors(HostOs.WINDOWS, 48, 96).fix()).contains("UseAllWindowsProcessorGroups");
        assertThat(MachineChecks.processors(HostOs.WINDOWS, 96, 96).fix()).isNull();
        assertThat(MachineChecks.processors(HostOs.LINUX, 4, 96).fix()).isNull();
    }

    @Test
    void aNarrowedPortRangeGetsItsCommand() {
        var range = Optional.of(new EphemeralPorts(1000, false, "widen it"));

        assertThat(MachineChecks.ports(range, 1001).fix()).startsWith("widen it");
        assertThat(MachineChecks.ports(range, 1000).fix()).isNull();
    }

    @Test
    void theCommandPrintsEachFixAndFails() {
        var out = new StringWriter();

        int exitCode = Main.commandLine().setOut(new PrintWriter(out)).execute("doctor", "--cipher", "jdk");

        assertThat(exitCode).isEqualTo(1);
        assertThat(out.toString())
                .contains(
                        "FIX  cipher: jdk",
                        "--cipher at auto",
                        "JDK: ",
                        "UDP buffers: granted ",
                        "TCP ports: ",
                        "timer: ");
        assertThat(MachineChecks.timer(15_000_000).fix()).contains("--spin");
        assertThat(MachineChecks.descriptors(1024, 18_000).fix()).contains("LimitNOFILE=36000");
    }
}
