package dev.throng.internal.cluster.handoff;

import dev.throng.internal.cluster.map.ClusterMember;
import dev.throng.internal.protocol.server.Login;
import dev.throng.internal.server.shared.transfer.HandoffTicket;
import dev.throng.internal.server.shared.transfer.WorldAddress;

/** Lets a test of another package mint what a crossing does. */
public final class StandbyInvitations {
    private StandbyInvitations() {}

    public static byte[] mint(HandoffTokenMinter tickets, ClusterMember server, long clientId, WorldAddress address) {
        return tickets.mintStandby(
                server, new Login(clientId, new byte[256], 0, false, 15), new HandoffTicket(address, 1));
    }
}
