package dev.throng.internal.io;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.function.Consumer;

/** The drivers of one server or generator, which may pass connections to each other and share a port. */
public interface SocketDriverGroup extends AutoCloseable {
    List<? extends SocketDriver> drivers();

    /**
     * Listens for TCP and UDP on one port number. Call it before any thread polls.
     *
     * @param address port 0 picks a free port, and {@code ::} serves IPv4 too
     * @param acceptor called by the first driver with each new connection, which must then be adopted or refused
     * @throws BindException if the port is in use, or the address is not one of this machine's
     */
    PortBinding bind(InetSocketAddress address, Consumer<AcceptedSocket> acceptor) throws IOException;

    /**
     * Closes every socket without calling its handler, once the waiting datagrams have left or had their time. No
     * thread may use a driver during this call or after it.
     */
    @Override
    void close();
}
