package dev.throng.internal.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.throng.game.Setting;
import dev.throng.internal.cluster.map.ClusterMember;
import dev.throng.internal.protocol.server.KeyRing;
import dev.throng.internal.server.spi.GameSettings;
import dev.throng.token.ServerKey;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ServerCredentialsTest {
    private static final Setting<String> PASSWORD = Setting.secret("password", "What a player must know.");

    private final ServerKey players = ServerKey.generate();
    private final ServerKey old = ServerKey.generate();
    private final ServerKey fresh = ServerKey.generate();

    @Test
    void serversAgreeIfTheyShareOneClusterKey() {
        credentials("hunter", fresh, old).requireAgreement(memberOf(credentials("hunter", old)), "spring");
        credentials("hunter", fresh).requireAgreement(memberOf(credentials("hunter", old, fresh)), "spring");

        assertThatThrownBy(() ->
                        credentials("hunter", fresh).requireAgreement(memberOf(credentials("hunter", old)), "spring"))
                .hasMessageContainingAll(
                        "server 3 has another --cluster-key-file", old.fingerprint(), fresh.fingerprint());
    }

    @Test
    void aSecretIsComparedWithinAReleaseWithoutBeingShown() {
        ClusterMember member = memberOf(credentials("hunter, two", old));
        ServerCredentials other = credentials("hunter, three", fresh, old);

        assertThat(member.toString()).doesNotContain("hunter");
        assertThat(member.keys().secrets())
                .isNotEqualTo(credentials("hunter, two", fresh).describe().secrets());
        assertThatThrownBy(() -> other.requireAgreement(member, "spring"))
                .hasMessageContaining("has another --password")
                .hasMessageNotContaining("hunter");
        other.requireAgreement(member, "summer");
    }

    private ServerCredentials credentials(String password, ServerKey... clusterKeys) {
        var settings = new GameSettings(null, List.of(PASSWORD), Map.of("password", password));
        return new ServerCredentials(new KeyRing(players), new KeyRing(List.of(clusterKeys)), settings);
    }

    private static ClusterMember memberOf(ServerCredentials credentials) {
        var address = new ClusterMember.Address("127.0.0.1", 7777);
        return new ClusterMember(
                3, "1", "spring", credentials.describe(), List.of(address), address, List.of(), false, 0, Map.of());
    }
}
