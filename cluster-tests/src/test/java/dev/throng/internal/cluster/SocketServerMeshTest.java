package dev.throng.internal.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.throng.internal.cluster.handoff.MalformedMessageException;
import dev.throng.internal.cluster.map.ClusterMember;
import dev.throng.internal.cluster.map.ClusterView;
import dev.throng.internal.cluster.map.MemberKeys;
import dev.throng.internal.cluster.map.TileOwners;
import dev.throng.internal.cluster.mesh.ServerMesh;
import dev.throng.internal.cluster.mesh.SocketServerMesh;
import dev.throng.internal.io.DriverSettings;
import dev.throng.internal.io.common.BaseDriver;
import dev.throng.internal.os.DriverKind;
import dev.throng.internal.protocol.server.KeyRing;
import dev.throng.internal.server.MeshIoThread;
import dev.throng.internal.server.SecurityConfig;
import dev.throng.internal.server.spi.ClusterHost;
import dev.throng.internal.server.spi.MeshThread;
import dev.throng.token.ServerKey;
import java.lang.reflect.Proxy;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Two servers' meshes, on real sockets and threads. */
@Tag("slow")
class SocketServerMeshTest {
    private static final int SENDER = 1;
    private static final int RECEIVER = 2;

    private final KeyRing keys = new KeyRing(ServerKey.generate());
    private final SocketServerMesh sender = open();
    private final SocketServerMesh receiver = open();
    private final BlockingQueue<String> heard = new LinkedBlockingQueue<>();

    @AfterEach
    void close() {
        sender.close();
        receiver.close();
    }

    @Test
    void aRejectedServersPipeEndsAndItOpensAnother() throws InterruptedException {
        start(sender, SENDER);
        start(receiver, RECEIVER);
        ServerMesh.Pipe first = awaitPipeOtherThan(null);
        first.send(new byte[] {5});
        assertThat(heard.take()).isEqualTo("5 from 1");

        receiver.reject(SENDER, new MalformedMessageException());

        assertThat(heard.take()).isEqualTo("closed from 1");
        awaitPipeOtherThan(first).send(new byte[] {6});
        assertThat(heard.take()).isEqualTo("6 from 1");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void theMeshFollowsTheServersSettingForSegmentation(boolean isAllowed) {
        var security = SecurityConfig.local(ServerKey.generate(), Instant::now);
        MeshThread.Factory factory = MeshIoThread.factory(DriverKind.best(), isAllowed, security.cipher());
        var settings = new ArrayList<DriverSettings>();
        var anyPort = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);

        new SocketServerMesh(anyPort, keys, security, System.nanoTime(), (address, policy, epochNs, owner) -> {
                    MeshThread thread = factory.open(address, policy, epochNs, owner);
                    settings.add(((BaseDriver) thread.driver()).settings);
                    return thread;
                })
                .close();

        assertThat(settings).extracting(DriverSettings::allowsSegmentation).containsExactly(isAllowed);
    }

    private ServerMesh.Pipe awaitPipeOtherThan(ServerMesh.Pipe old) throws InterruptedException {
        while (true) {
            ServerMesh.Pipe pipe = sender.pipeTo(RECEIVER);
            if (pipe != null && !pipe.equals(old)) {
                return pipe;
            }
            Thread.sleep(10);
        }
    }

    private SocketServerMesh open() {
        // A port refuses tokens from before it opened, so its clock reads earlier while it does.
        var lagSeconds = new AtomicLong(60);
        var security =
                SecurityConfig.local(ServerKey.generate(), () -> Instant.now().minusSeconds(lagSeconds.get()));
        var mesh = new SocketServerMesh(
                new InetSocketAddress(InetAddress.getLoopbackAddress(), 0),
                keys,
                security,
                System.nanoTime(),
                MeshIoThread.factory(DriverKind.NIO, true, security.cipher()));
        lagSeconds.set(0);
        return mesh;
    }

    private void start(SocketServerMesh mesh, int self) {
        var members = new TreeMap<>(Map.of(SENDER, memberOf(SENDER, sender), RECEIVER, memberOf(RECEIVER, receiver)));
        var view = new ClusterView(self, Long.MAX_VALUE, RECEIVER, members, new TileOwners(0, new int[0]), Map.of());
        // A mesh uses its host only to start a thread.
        var host = (ClusterHost) Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {ClusterHost.class},
                (_, _, arguments) -> Thread.ofPlatform().daemon().start((Runnable) arguments[1]));
        mesh.start(new Diary(view, heard), host);
    }

    private static ClusterMember memberOf(int number, SocketServerMesh mesh) {
        var link = ClusterMember.Address.of(mesh.address());
        return new ClusterMember(number, "1", "", MemberKeys.NONE, List.of(link), link, List.of(), false, 0, Map.of());
    }

    private record Diary(ClusterView view, BlockingQueue<String> heard) implements ServerMesh.Receiver {
        @Override
        public boolean tryReceive(int from, byte[] message) {
            return heard.add(message[0] + " from " + from);
        }

        @Override
        public void onClosed(int from) {
            heard.add("closed from " + from);
        }
    }
}
