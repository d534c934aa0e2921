package dev.throng.internal.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.throng.internal.cluster.map.TileShape;
import dev.throng.net.Channel;
import dev.throng.net.Message;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** A player goes to another server while their budget holds their messages back. */
class HeldBackCrossingTest {
    private final ZonedGame realm = new ZonedGame();

    @AutoClose
    private final SimulatedCluster cluster = new SimulatedCluster(realm, TileShape.HEXAGONS, 1, 1);

    private SimulatedPlayer settle() {
        cluster.start("north", List.of("plains"));
        SimulatedPlayer rover = cluster.join(1, cluster.machines.getFirst());
        cluster.runTicks(30);
        return rover;
    }

    private void transfer() {
        ZonedGame.Presence presence = realm.presences.get(1L);
        presence.world().atlas().transfer(presence.player(), "north", reason -> {
            throw new AssertionError(reason);
        });
    }

    private boolean hasArrived() {
        return realm.presences.get(1L).world().atlas().shard().equals("north");
    }

    @Test
    void aCrossingWaitsForMessagesThatTakeLongerThanItsTimeOut() {
        SimulatedPlayer rover = settle();
        List<String> orders =
                IntStream.range(0, 12_000).mapToObj(Integer::toString).toList();
        orders.subList(0, 11_000).forEach(order -> rover.trySend(Channel.ORDERED, Message.of(order.getBytes(UTF_8))));
        transfer();
        cluster.runTicks(40);
        orders.subList(11_000, 12_000)
                .forEach(order -> rover.trySend(Channel.ORDERED, Message.of(order.getBytes(UTF_8))));

        int mostInATick = 0;
        for (int tick = 0; tick < 30 * SimulatedCluster.TICK_RATE; tick++) {
            int before = realm.orders.size();
            cluster.runTicks(1);
            mostInATick = Math.max(mostInATick, realm.orders.size() - before);
        }

        assertThat(rover.ending).isNull();
        assertThat(hasArrived()).isTrue();
        assertThat(realm.orders).isEqualTo(orders);
        assertThat(rover.messages).isEqualTo(orders);
        assertThat(mostInATick).isLessThan(100);
    }

    @Test
    void theNextServerIsOwedWhatTheLastWas() {
        SimulatedPlayer rover = settle();
        rover.trySend(Channel.ORDERED, Message.of(new byte[640 << 10]));
        cluster.runUntil(() -> realm.orders.size() == 1);
        long firstNs = cluster.clock.nowNs();
        transfer();
        cluster.runUntil(this::hasArrived);
        assertThat((cluster.clock.nowNs() - firstNs) / 1e9).isLessThan(5);

        rover.trySend(Channel.ORDERED, Message.of(new byte[20_000]));
        cluster.runUntil(() -> realm.orders.size() == 2);

        assertThat((cluster.clock.nowNs() - firstNs) / 1e9).isBetween(9.5, 10.2);
    }
}
