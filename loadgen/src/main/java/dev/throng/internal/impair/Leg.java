package dev.throng.internal.impair;

import dev.throng.internal.io.Route;
import dev.throng.internal.io.UdpSocket;
import dev.throng.internal.protocol.network.Lane;
import org.jspecify.annotations.Nullable;

/**
 * One direction of one client's flow: its link, and where its datagrams leave.
 *
 * @param route null towards the server, whose socket is dialled
 */
record Leg(Lane lane, UdpSocket socket, @Nullable Route route, Traffic traffic) {}
