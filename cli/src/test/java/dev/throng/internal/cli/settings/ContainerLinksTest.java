package dev.throng.internal.cli.settings;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;

class ContainerLinksTest {
    @Test
    void aGamesSettingsAreKeptBesideAKubernetesService() {
        Map<String, String> environment = Map.of(
                "THRONG_PORT", "udp://10.0.0.1:7777",
                "THRONG_PORT_7777_UDP", "udp://10.0.0.1:7777",
                "THRONG_SERVICE_HOST", "10.0.0.1",
                "THRONG_ENV_LIGHT", "dusk",
                "THRONG_CHAT_PORT", "tcp://chat:9000",
                "THRONG_CHAT_SERVICE_HOST", "chat");

        assertThat(ContainerLinks.variablesIn(environment))
                .containsOnly("THRONG_PORT", "THRONG_PORT_7777_UDP", "THRONG_SERVICE_HOST");
    }
}
