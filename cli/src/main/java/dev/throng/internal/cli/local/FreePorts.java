package dev.throng.internal.cli.local;

import dev.throng.internal.base.SetupException;
import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.random.RandomGenerator;

/**
 * Finds TCP ports for programs that must be told their port before they start. A port that the OS chose would not do:
 * once it is closed, the OS may give it to any other socket, or choose it again.
 */
public final class FreePorts {
    /** Above Throng's own ports, and below those that Linux, Windows and macOS choose from by default. */
    private static final int FIRST = 18_000;

    private static final int COUNT = 7_000;

    /** A random start keeps two processes apart. */
    private static int lastIndex = RandomGenerator.getDefault().nextInt(COUNT);

    private FreePorts() {}

    /** Returns a port that is free on this address. It comes up again only after all others in the range have. */
    public static synchronized int next(InetAddress host) throws IOException {
        BindException lastFailure = null;
        for (int i = 0; i < COUNT; i++) {
            lastIndex = (lastIndex + 1) % COUNT;
            try (var socket = new ServerSocket(FIRST + lastIndex, 1, host)) {
                return socket.getLocalPort();
            } catch (BindException taken) {
                lastFailure = taken;
            }
        }
        throw new SetupException("cannot listen on any port of " + host.getHostAddress() + " from " + FIRST + " to "
                + (FIRST + COUNT - 1) + ": " + lastFailure);
    }
}
