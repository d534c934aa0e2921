package dev.throng.internal.cluster.handoff;

import static org.assertj.core.api.Assertions.assertThat;

import dev.throng.internal.cluster.map.ClusterMember;
import dev.throng.internal.cluster.map.MemberKeys;
import dev.throng.internal.protocol.cipher.CipherKind;
import dev.throng.internal.protocol.server.KeyRing;
import dev.throng.internal.protocol.server.Login;
import dev.throng.internal.protocol.wire.ConnectToken;
import dev.throng.internal.protocol.wire.PrivateToken;
import dev.throng.internal.server.SecurityConfig;
import dev.throng.internal.server.shared.transfer.HandoffTicket;
import dev.throng.internal.server.shared.transfer.WorldAddress;
import dev.throng.token.ServerKey;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class HandoffTokenMinterTest {
    private static final int TARGET = 2;
    private static final HandoffTicket TICKET = new HandoffTicket(WorldAddress.ofZone("1", "plains"), 9);

    private final ServerKey oldPlayers = ServerKey.generate();
    private final ServerKey newPlayers = ServerKey.generate();
    private final ServerKey oldCluster = ServerKey.generate();
    private final ServerKey newCluster = ServerKey.generate();
    private final KeyRing targetKeys = new KeyRing(oldCluster);
    private final HandoffTokenMinter target =
            new HandoffTokenMinter(SecurityConfig.local(oldPlayers, InstantSource.system()), targetKeys);

    @Test
    void aServerThatIsAheadInARotationUsesTheKeysThatItsPeerHolds() {
        assertThat(target.read(standbyFromAServerWithBothKeys(), TARGET)).isEqualTo(TICKET);
    }

    @Test
    void aTicketUnderARetiredKeyIsNoLoginAndLeadsToNoWorld() {
        Login standby = standbyFromAServerWithBothKeys();
        targetKeys.replace(List.of(newCluster, oldCluster));
        assertThat(target.read(standby, TARGET)).isEqualTo(TICKET);

        targetKeys.replace(List.of(newCluster));
        assertThat(target.read(standby, TARGET).address().zone()).isEmpty();
    }

    private Login standbyFromAServerWithBothKeys() {
        SecurityConfig security = SecurityConfig.local(oldPlayers, InstantSource.system());
        security.keys().replace(List.of(newPlayers, oldPlayers));
        var address = new ClusterMember.Address("127.0.0.1", 7777);
        var keys = new MemberKeys(List.of(oldPlayers.fingerprint()), targetKeys.fingerprints(), Map.of());
        var member = new ClusterMember(TARGET, "1", "", keys, List.of(address), address, List.of(), false, 0, Map.of());
        byte[] token = new HandoffTokenMinter(security, new KeyRing(List.of(newCluster, oldCluster)))
                .mintStandby(member, new Login(5, new byte[0], 1, false, 15), TICKET);
        PrivateToken opened = ConnectToken.read(token).sealed().open(oldPlayers.toBytes(), CipherKind.JDK.create());
        return new Login(opened.clientId(), opened.userData(), 1, false, 15);
    }
}
