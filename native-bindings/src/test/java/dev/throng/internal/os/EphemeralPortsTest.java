package dev.throng.internal.os;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EphemeralPortsTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "\r\nProtocol udp Dynamic Port Range\r\n-----\r\nStart Port      : 10000\r\nNumber of Ports : 55535\r\n",
                "Helper X.DLL failed with error code 10107\r\n\r\nRange\r\n-----\r\nStart : 10000\r\nPorts : 55535\r\n",
                "协议 udp 动态端口范围\r\n-----\r\n启动端口        : 10000\r\n端口数          : 55535\r\n",
                "Protokoll udp Dynamischer Portbereich (IPv4)\r\n-----\r\nStartport : 10000\r\nAnzahl von Ports : 55535",
                "プロトコル udp の動的ポートの範囲\r\n-----\r\n開始ポート : 10000\r\nポート数 : 55535\r\n"
            })
    void netshIsReadInAnyLanguage(String output) {
        EphemeralPorts ports = EphemeralPorts.ofNetsh(new String(output.getBytes(UTF_8), ISO_8859_1), "ipv6", "udp");

        assertThat(ports).hasToString("55535");
        assertThat(ports.fix()).contains("netsh int ipv6 set dynamicport udp");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "Error 5", "Helper 1 failed with 87", "60000 16384"})
    void anyOtherAnswerMeansTheDefaultRange(String output) {
        assertThat(EphemeralPorts.ofNetsh(output, "ipv4", "tcp").toString()).startsWith("16384 (Windows' default");
    }

    @Test
    @EnabledOnOs({OS.LINUX, OS.WINDOWS})
    void thisSystemHasALimit() {
        assertThat(EphemeralPorts.read(true, false).orElseThrow().count()).isBetween(EphemeralPorts.COUNT_MIN, 65_535);
    }
}
