package dev.throng.internal.server;

import dev.throng.internal.io.DriverSettings;
import dev.throng.internal.io.SocketDriver;
import dev.throng.internal.io.SocketDriverGroup;
import dev.throng.internal.memory.NativeArena;
import dev.throng.internal.os.DriverKind;
import dev.throng.internal.os.DriverPoller;
import dev.throng.internal.protocol.cipher.CipherKind;
import dev.throng.internal.protocol.server.LoginPolicy;
import dev.throng.internal.protocol.server.LoginRegistry;
import dev.throng.internal.server.io.ClientDistributor;
import dev.throng.internal.server.io.IoWorker;
import dev.throng.internal.server.io.session.SecureIoHandler;
import dev.throng.internal.server.shared.MessageMemory;
import dev.throng.internal.server.spi.ClusterHost;
import dev.throng.internal.server.spi.EndpointOwner;
import dev.throng.internal.server.spi.MeshThread;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;

/** Runs a cluster's mesh on an {@link IoWorker} of its own. One thread opens and starts it, and one closes it. */
public final class MeshIoThread implements MeshThread {
    private static final Duration STOP_TIMEOUT = Duration.ofMillis(900);

    private final NativeArena arena = new NativeArena();
    private final SocketDriverGroup drivers;
    private final IoWorker worker;
    private final InetSocketAddress address;
    private List<Thread> started = List.of();

    public static Factory factory(DriverKind kind, boolean allowsSegmentation, CipherKind cipher) {
        return (address, policy, epochNs, owner) ->
                new MeshIoThread(kind, allowsSegmentation, cipher, address, policy, epochNs, owner);
    }

    private MeshIoThread(
            DriverKind kind,
            boolean allowsSegmentation,
            CipherKind cipher,
            InetSocketAddress wanted,
            LoginPolicy policy,
            long epochNs,
            EndpointOwner owner)
            throws IOException {
        int connectionsMax = 2 * policy.clientsMax();
        drivers = kind.open(
                1,
                DriverSettings.withSystemBuffers(connectionsMax + SecureIoHandler.looseStreamsPerThreadMax(1))
                        .withSegmentation(allowsSegmentation));
        var logins = new LoginRegistry(policy);
        var setup = new SecureIoHandler.Setup(0, 1, logins, cipher, MessageMemory.ofHeap(1), System::nanoTime);
        var handler = new SecureIoHandler(setup, connectionsMax, epochNs, (_, _) -> owner);
        worker = new IoWorker(driver(), DriverPoller.immediate(driver()), handler, arena);
        try {
            address = ClientDistributor.bind(drivers, wanted, List.of(worker)).address();
        } catch (IOException refused) {
            drivers.close();
            arena.close();
            throw refused;
        }
        logins.open(List.of(address));
    }

    @Override
    public SocketDriver driver() {
        return drivers.drivers().getFirst();
    }

    @Override
    public InetSocketAddress address() {
        return address;
    }

    @Override
    public void start(ClusterHost host) {
        started = List.of(host.startThread("mesh", worker, worker::progress, 0));
    }

    @Override
    public void close() {
        worker.stop();
        if (ServerThreads.join(started, STOP_TIMEOUT)) {
            drivers.close();
            arena.close();
        }
    }
}
