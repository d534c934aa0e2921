package dev.throng.internal.bench.compare;

import dev.throng.internal.bench.peer.NettyEcho;
import dev.throng.internal.bench.peer.SelectorEcho;
import dev.throng.internal.bench.peer.ThreadEcho;
import dev.throng.internal.cli.Main;
import dev.throng.internal.load.plan.Transport;
import dev.throng.internal.os.Host;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A load, and those who are compared under it. */
enum Work {
    ECHO_UDP("echo", Transport.UDP),
    ECHO_TCP("echo", Transport.TCP),
    TICK_ECHO_UDP("tick-echo", Transport.UDP),
    TICK_ECHO_TCP("tick-echo", Transport.TCP);

    final Transport transport;

    private final String game;

    Work(String game, Transport transport) {
        this.game = game;
        this.transport = transport;
    }

    /** Throng comes first. Netty always echoes directly. The floor is null if it could not be compiled. */
    List<Contender> contenders(int clients, @Nullable Path floor) {
        boolean isDirect = game.equals("echo");
        // The last round's UDP peers may still have their places.
        String serve = "serve --port 0 --io-threads 1 --game " + game + " --max-clients " + (clients + clients / 2);
        List<Contender> all = new ArrayList<>(List.of(Contender.ofJava("Throng", Main.class, serve)));
        if (Host.CURRENT == Host.WINDOWS) {
            all.add(Contender.ofJava("Throng, system buffers", Main.class, serve + " --socket-buffers system"));
        }
        if (Host.CURRENT == Host.LINUX) {
            all.add(Contender.ofJava("Netty, epoll", NettyEcho.class, transport + " epoll"));
            if (isDirect) {
                all.add(Contender.ofJava("Netty, io_uring", NettyEcho.class, transport + " io_uring"));
                all.add(Contender.ofJava("Throng, jnr-ffi", Main.class, serve + " --io epoll-jnr"));
            }
        }
        if (isDirect) {
            all.add(Contender.ofJava("A selector", SelectorEcho.class, transport.toString()));
        }
        if (isDirect && transport == Transport.TCP) {
            all.add(Contender.ofJava("Platform threads", ThreadEcho.class, "platform"));
            all.add(Contender.ofJava("Virtual threads", ThreadEcho.class, "virtual"));
        }
        if (floor != null) {
            all.add(new Contender("C", List.of(floor.toString(), transport.toString(), isDirect ? "direct" : "tick")));
        }
        return all;
    }

    @Override
    public String toString() {
        return game + "-" + transport;
    }
}
