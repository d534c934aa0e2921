package dev.throng.testkit;

import dev.throng.internal.client.ClientSession;
import dev.throng.internal.client.MirrorScratch;
import dev.throng.internal.protocol.cipher.CipherKind;
import dev.throng.internal.protocol.connection.ConnectionContext;
import dev.throng.internal.protocol.network.SimulatedClock;
import java.util.SplittableRandom;

/** What all the clients of a test share: the clock, the source of randomness, and one event loop. */
final class SimulatedClients {
    final SimulatedClock clock;
    final SplittableRandom random;
    final SimulatedClock.EventLoop loop;
    private final ConnectionContext connections =
            ConnectionContext.forClients(CipherKind.best().create(), _ -> {});

    SimulatedClients(SimulatedClock clock, SplittableRandom random) {
        this.clock = clock;
        this.random = random;
        loop = clock.new EventLoop(this::turn);
    }

    /** A listener may use another client's mirror, so no two share their scratch objects. */
    ClientSession.Context newContext() {
        return new ClientSession.Context(connections, new MirrorScratch(false), clock::nowNs, loop::wake);
    }

    private long turn() {
        connections.scheduler().poll(clock.nowNs());
        return connections.scheduler().nextDueNs();
    }
}
