package dev.throng.testkit;

import dev.throng.game.GameProvider;
import dev.throng.internal.protocol.wire.ConnectToken;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** The simulated server that a player logs in to, alone or in a cluster. */
interface LoginTarget {
    SimulatedClients clients();

    GameProvider.Ticked game();

    long tickLengthNs();

    ConnectToken mint(long clientId, byte[] userData);

    /**
     * Opens a client's socket to this server, or to another of its cluster.
     *
     * @param downLink takes the datagrams for the client
     * @return what takes the client's datagrams
     */
    Consumer<byte[]> openSocket(InetSocketAddress server, Consumer<byte[]> downLink);

    void runUntil(Duration timeout, BooleanSupplier done);
}
