package dev.throng.internal.cli.doctor;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.throng.internal.io.AcceptedSocket;
import dev.throng.internal.io.PortBinding;
import dev.throng.internal.io.SocketDriver;
import dev.throng.internal.io.SocketDriverGroup;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.function.Consumer;

/** Two drivers that share a loopback port as a server's do, and one for the clients. One thread polls all three. */
record LoopbackDrivers(SocketDriverGroup server, SocketDriver clients) {
    static final int SERVER_DRIVER_COUNT = 2;
    static final InetSocketAddress ANY_PORT = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);

    private static final long SPIN_NS = MILLISECONDS.toNanos(2);
    private static final long WAIT_NS = MILLISECONDS.toNanos(1);
    private static final long SILENCE_MAX_NS = SECONDS.toNanos(2);

    /** Silence counts only over this many polls, so that a pause of the process is not taken for loss. */
    private static final int SILENT_POLLS_MAX = 200;

    PortBinding bind(Consumer<AcceptedSocket> acceptor) throws IOException {
        return server.bind(ANY_PORT, acceptor);
    }

    /** Polls until every client has finished, or nothing more comes back. */
    void play(EchoTally tally) {
        long heardNs = System.nanoTime();
        int silentPolls = 0;
        while (!tally.isFinished()) {
            long silenceNs = System.nanoTime() - heardNs;
            if (silenceNs > SILENCE_MAX_NS && silentPolls > SILENT_POLLS_MAX) {
                return;
            }
            long byteCount = tally.byteCount();
            boolean waits = silenceNs > SPIN_NS;
            clients.poll(waits ? WAIT_NS : 0);
            server.drivers().forEach(driver -> driver.poll(0));
            if (tally.byteCount() != byteCount) {
                heardNs = System.nanoTime();
                silentPolls = 0;
            } else if (waits) {
                silentPolls++;
            }
        }
    }
}
