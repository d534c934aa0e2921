package dev.throng.internal.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** Carries what etcd's members say to each other on loopback, and can hold back all that concerns one of them. */
final class PeerRelays implements AutoCloseable {
    private static final String NOBODY = "no member";

    private final List<ServerSocket> listeners = new CopyOnWriteArrayList<>();
    private volatile String cutOff = NOBODY;

    /** Returns the URL that a member which listens on this port should advertise. */
    String open(int port) throws IOException {
        var listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
        listeners.add(listener);
        String url = "http://127.0.0.1:" + listener.getLocalPort();
        Thread.startVirtualThread(() -> {
            try {
                while (true) {
                    Socket caller = listener.accept();
                    Thread.startVirtualThread(() -> relay(caller, port, url));
                }
            } catch (IOException _) {
                // The listener has been closed.
            }
        });
        return url;
    }

    void cutOff(String url) {
        cutOff = url;
    }

    void heal() {
        cutOff = NOBODY;
    }

    @Override
    public void close() throws IOException {
        heal();
        for (ServerSocket listener : listeners) {
            listener.close();
        }
    }

    /** A member's request has its own URL in a header, so the first bytes tell who calls. */
    private void relay(Socket caller, int port, String url) {
        try (caller;
                var callee = new Socket(InetAddress.getLoopbackAddress(), port)) {
            byte[] head = new byte[4096];
            int length = Math.max(0, caller.getInputStream().read(head));
            String parties = url + "\r\n" + new String(head, 0, length, ISO_8859_1);
            awaitPassage(parties);
            callee.getOutputStream().write(head, 0, length);
            Thread.startVirtualThread(() -> copy(callee, caller, parties));
            copy(caller, callee, parties);
        } catch (IOException | InterruptedException _) {
            // The member is down, and its caller tries again.
        }
    }

    private void copy(Socket from, Socket to, String parties) {
        try (from;
                to) {
            to.setTcpNoDelay(true);
            InputStream in = from.getInputStream();
            byte[] buffer = new byte[8192];
            for (int length = in.read(buffer); length >= 0; length = in.read(buffer)) {
                awaitPassage(parties);
                to.getOutputStream().write(buffer, 0, length);
            }
        } catch (IOException | InterruptedException _) {
            // Either end has closed.
        }
    }

    private void awaitPassage(String parties) throws InterruptedException {
        while (parties.contains(cutOff + "\r\n")) {
            Thread.sleep(20);
        }
    }
}
