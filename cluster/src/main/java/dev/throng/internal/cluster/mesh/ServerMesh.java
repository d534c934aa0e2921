package dev.throng.internal.cluster.mesh;

import dev.throng.internal.cluster.map.ClusterView;
import dev.throng.internal.server.spi.ClusterHost;
import java.net.InetSocketAddress;
import org.jspecify.annotations.Nullable;

/** A pipe from this server to each other. Any thread may use it. */
public interface ServerMesh {
    /** The messages of one connection, which arrive in order until it closes. A new connection is a new pipe. */
    interface Pipe {
        /** The pipe takes ownership of the array, which must not be empty. */
        void send(byte[] message);

        /** The bytes that have yet to be acked. */
        long queuedBytes();

        /** Whether the peer was heard from just now, so that it can be sent a handoff, of which no copy is kept. */
        boolean isResponsive();
    }

    /** Takes the messages of the other servers' pipes, on the mesh thread. */
    interface Receiver {
        /** The latest view, whose members the mesh connects to. */
        ClusterView view();

        /** Returns false to be offered the message again later. */
        boolean tryReceive(int from, byte[] message);

        /** Called after a pipe's last message, and before the first message of that server's next pipe. */
        void onClosed(int from);
    }

    /** Null while there is no connection. */
    @Nullable
    Pipe pipeTo(int server);

    /** Logs why a server's message could not be read, and soon ends the pipe from that server, which opens another. */
    void reject(int from, RuntimeException cause);

    /** Where the other servers reach this one. */
    InetSocketAddress address();

    /** Starts to keep a pipe open to each other member of the receiver's view. */
    void start(Receiver receiver, ClusterHost host);

    void close();
}
