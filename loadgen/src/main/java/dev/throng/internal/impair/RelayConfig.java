package dev.throng.internal.impair;

import dev.throng.internal.os.DriverKind;
import java.net.InetSocketAddress;

/**
 * Everything that a relay is started with.
 *
 * @param address where the relay listens
 * @param clientsMax how many client addresses the relay holds, each with a socket to the server
 */
public record RelayConfig(
        InetSocketAddress address,
        InetSocketAddress server,
        Impairment impairment,
        long seed,
        int clientsMax,
        DriverKind driver,
        boolean zeroBuffers,
        boolean allowsSegmentation) {}
