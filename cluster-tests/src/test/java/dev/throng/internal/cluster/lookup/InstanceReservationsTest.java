package dev.throng.internal.cluster.lookup;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.throng.internal.cluster.lookup.LookupMessage.ReserveInstance;
import dev.throng.internal.cluster.map.ClusterView;
import dev.throng.internal.server.ServerClusterHost;
import dev.throng.internal.server.shared.transfer.InstanceRequest;
import dev.throng.internal.server.shared.transfer.WorldAddress;
import dev.throng.internal.server.shared.transfer.WorldRegistry;
import dev.throng.internal.server.spi.ClusterHost;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

class InstanceReservationsTest implements LookupContext {
    private static final InstanceRequest REQUEST =
            new InstanceRequest(new WorldAddress("1", "cave", "1.1"), "party", new byte[0], true);

    private final WorldRegistry worlds = new WorldRegistry(List.of("1"), List.of("plains"), List.of("cave"));
    private final ClusterHost host = new ServerClusterHost(null, worlds, null, () -> false, null, null);
    private final InstanceReservations reservations = new InstanceReservations(this);
    private long nowNs;

    @Test
    void aFormerArbitersLateRequestMakesNothing() {
        reservations.onReserve(2, new ReserveInstance(1, REQUEST.existingOnly()), host);
        reservations.onReserve(1, new ReserveInstance(1, REQUEST), host);

        assertThat(host.hasWorld(REQUEST.address())).isFalse();
    }

    @Test
    void aRepeatedRequestRenewsItsOneReservation() {
        reservations.onReserve(1, new ReserveInstance(1, REQUEST), host);
        nowNs = SECONDS.toNanos(5);
        reservations.onReserve(1, new ReserveInstance(1, REQUEST), host);

        nowNs = SECONDS.toNanos(14);
        reservations.expire(host);
        assertThat(worlds.all()).hasSize(2);
        nowNs = SECONDS.toNanos(15);
        reservations.expire(host);
        assertThat(worlds.all()).hasSize(1);
    }

    @Override
    public ClusterView view() {
        return new ClusterView(3, 0, 3, new TreeMap<>(), null, Map.of());
    }

    @Override
    public long nowNs() {
        return nowNs;
    }

    @Override
    public long nextId() {
        throw new AssertionError("a reservation asks no questions");
    }

    @Override
    public boolean trySend(int server, LookupMessage message) {
        return true;
    }
}
