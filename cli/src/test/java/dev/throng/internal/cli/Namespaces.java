package dev.throng.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.util.List;

/** A network namespace for each of some servers, on a bridge of their own. It needs root. */
final class Namespaces implements AutoCloseable {
    private final long id = ProcessHandle.current().pid();
    private final String bridge = "thr" + id;

    /** From the range that is set aside for benchmarks. */
    private final String subnet = "198.18." + id % 256 + ".";

    private final int count;

    final InetAddress etcd = InetAddress.ofLiteral(subnet + 2);
    final InetAddress database = InetAddress.ofLiteral(subnet + 3);

    Namespaces(int count) throws IOException {
        this.count = count;
        ip("link add " + bridge + " up address 02:00:00:00:00:01 type bridge");
        for (int host = 1; host <= 3; host++) {
            ip("address add " + subnet + host + "/24 dev " + bridge);
        }
        for (int server = 0; server < count; server++) {
            ip("netns add " + nameOf(server));
            ip("link add " + nameOf(server) + " up master " + bridge + " type veth peer name eth0 netns "
                    + nameOf(server));
            ip("-n " + nameOf(server) + " address add " + addressOf(server).getHostAddress() + "/24 dev eth0");
            ip("-n " + nameOf(server) + " link set eth0 up");
            ip("-n " + nameOf(server) + " link set lo up");
        }
    }

    InetAddress addressOf(int server) {
        return InetAddress.ofLiteral(subnet + (10 + server));
    }

    InetAddress players() {
        return InetAddress.ofLiteral(subnet + 1);
    }

    List<String> enter(int server) {
        return List.of("ip", "netns", "exec", nameOf(server));
    }

    /** What the server sends to that address goes to a MAC address that nobody has, and is lost without a word. */
    void cut(int server, InetAddress from) throws IOException {
        ip("-n " + nameOf(server) + " neighbour replace " + from.getHostAddress()
                + " lladdr 02:00:00:00:00:ff dev eth0");
    }

    /** Cuts both ways between two of the namespaces. */
    void cutBetween(int one, int other) throws IOException {
        cut(one, addressOf(other));
        cut(other, addressOf(one));
    }

    void heal() throws IOException {
        for (int server = 0; server < count; server++) {
            ip("-n " + nameOf(server) + " neighbour flush dev eth0 nud permanent");
        }
    }

    @Override
    public void close() throws IOException {
        for (int server = 0; server < count; server++) {
            ip("link delete " + nameOf(server));
            ip("netns delete " + nameOf(server));
        }
        ip("link delete " + bridge);
    }

    private String nameOf(int server) {
        return bridge + "s" + server;
    }

    private static void ip(String arguments) throws IOException {
        try (var ip = new Product(Product.NATIVE, List.of(("ip " + arguments).split(" ", -1)))) {
            assertThat(ip.process.onExit().join().exitValue())
                    .as("ip %s: %s", arguments, ip.output())
                    .isZero();
        }
    }
}
