package dev.throng.internal.cluster;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.throng.examples.arena.Arena;
import dev.throng.internal.cluster.handoff.StandbyInvitations;
import dev.throng.internal.cluster.map.TileShape;
import dev.throng.internal.protocol.client.ClusterConnections;
import dev.throng.internal.protocol.client.ConnectOptions;
import dev.throng.internal.protocol.wire.ConnectToken;
import dev.throng.internal.protocol.wire.PacketTransport;
import dev.throng.internal.protocol.wire.WelcomePacket;
import dev.throng.internal.server.shared.transfer.WorldAddress;
import dev.throng.net.Channel;
import dev.throng.net.EndReason;
import dev.throng.net.Ending;
import java.lang.foreign.MemorySegment;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** The token with which one server invites a client to another obeys the rules of any token. */
class InvitationTest {
    @AutoClose
    private final SimulatedCluster cluster = new SimulatedCluster(new Arena(), TileShape.HEXAGONS, 2, 1);

    private final SimulatedNode target = cluster.machines.getLast();

    @Test
    void anInvitationAdmitsOneConnection() {
        ClusterNode source = cluster.machines.getFirst().node;
        byte[] token = StandbyInvitations.mint(
                source.minter(),
                source.view().members().get(target.node.number()),
                7,
                WorldAddress.ofZone("1", cluster.game.zones().getFirst()));

        var first = new Attempt(token);
        var whileOpen = new Attempt(token);
        assertThat(first.isConnected).isTrue();
        assertThat(first.ending).isNull();
        first.handoffClient.abort(new Ending(EndReason.LEFT));
        cluster.runTicks(20);
        var afterwards = new Attempt(token);

        assertThat(List.of(whileOpen, afterwards)).allSatisfy(again -> {
            assertThat(again.isConnected).isFalse();
            assertThat(again.ending).isEqualTo(new Ending(EndReason.TOKEN_REFUSED, "the token has been used"));
        });
    }

    /** It returns once it is connected or has ended. */
    private final class Attempt implements ClusterConnections.Listener, PacketTransport {
        final ClusterConnections handoffClient;
        boolean isConnected;
        Ending ending;

        private final int port;

        Attempt(byte[] token) {
            target.sockets.add(datagram -> cluster.afterDelay(() -> receive(datagram)));
            port = target.sockets.size();
            handoffClient = new ClusterConnections(
                    cluster.clientConnectionContext,
                    ConnectToken.read(token),
                    new ConnectOptions(List.of(), true, false, cluster.game.version()),
                    (_, _) -> this,
                    this,
                    cluster.clock.nowNs());
            cluster.clientLoop.wake();
            cluster.runUntil(() -> isConnected || ending != null);
        }

        private void receive(byte[] datagram) {
            long nowNs = cluster.clock.nowNs();
            handoffClient.onDatagram(this, MemorySegment.ofArray(datagram), 0, datagram.length, nowNs, nowNs);
            cluster.clientLoop.wake();
        }

        @Override
        public boolean isStream() {
            return false;
        }

        @Override
        public void send(MemorySegment buffer, long offset, int lengthBytes) {
            byte[] datagram = buffer.asSlice(offset, lengthBytes).toArray(JAVA_BYTE);
            cluster.afterDelay(() -> target.receive(port, datagram));
        }

        @Override
        public void onConnected(WelcomePacket welcome) {
            isConnected = true;
        }

        @Override
        public boolean tryTake(Channel channel, MemorySegment buffer, int offset, int lengthBytes) {
            return true;
        }

        @Override
        public void onSnapshot(MemorySegment buffer, int offset, int lengthBytes) {}

        @Override
        public void onEnded(Ending reason) {
            ending = reason;
        }
    }
}
