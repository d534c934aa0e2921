package dev.throng.internal.server;

import static java.util.stream.Collectors.toMap;

import dev.throng.internal.server.shared.WatchedThread;
import dev.throng.internal.server.shared.transfer.GroupMessage;
import dev.throng.internal.server.shared.transfer.InstanceRequest;
import dev.throng.internal.server.shared.transfer.LastShards;
import dev.throng.internal.server.shared.transfer.LingeringClients;
import dev.throng.internal.server.shared.transfer.PlayerPresence;
import dev.throng.internal.server.shared.transfer.TellBatch;
import dev.throng.internal.server.shared.transfer.TopicMessage;
import dev.throng.internal.server.shared.transfer.WorldAddress;
import dev.throng.internal.server.shared.transfer.WorldRegistry;
import dev.throng.internal.server.spi.ClusterHost;
import java.net.InetSocketAddress;
import java.util.Map;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** A running server, as its cluster sees it. Any thread may call it. */
public record ServerClusterHost(
        InetSocketAddress address,
        WorldRegistry worlds,
        BooleanSupplier ready,
        BooleanSupplier draining,
        Consumer<Throwable> onFailure,
        Consumer<WatchedThread> watchdog)
        implements ClusterHost {
    @Override
    public boolean admitsTokens() {
        return ready.getAsBoolean();
    }

    @Override
    public boolean isDraining() {
        return draining.getAsBoolean();
    }

    @Override
    public boolean hasWorld(WorldAddress world) {
        return worlds.find(world) != null;
    }

    @Override
    public Map<WorldAddress, Integer> playerCounts() {
        // An instance that ends and is created again during the walk can be met twice.
        return worlds.all().stream().collect(toMap(world -> world.address, world -> world.playerCount, Integer::sum));
    }

    @Override
    public boolean hasInstanceInUse() {
        return worlds.hasInstanceInUse();
    }

    @Override
    public void deliver(GroupMessage message) {
        worlds.groups.deliver(message);
    }

    @Override
    public void deliver(TopicMessage announcement) {
        worlds.topics.deliver(announcement);
    }

    @Override
    public void deliver(TellBatch batch) {
        worlds.tells.post(batch);
    }

    @Override
    public PlayerPresence presenceOf(long clientId) {
        return worlds.tells.presenceOf(clientId);
    }

    @Override
    public @Nullable String shardOfLingering(long clientId) {
        LingeringClients.Place place = worlds.lingering.find(clientId);
        return place == null ? null : place.world().shard();
    }

    @Override
    public LastShards.@Nullable Visit lastVisitOf(long clientId) {
        return worlds.lastShards.find(clientId);
    }

    @Override
    public @Nullable WorldAddress tryReserve(InstanceRequest request) {
        WorldRegistry.Entry instance = worlds.tryReserve(request);
        return instance == null ? null : instance.address;
    }

    @Override
    public void release(WorldAddress instance) {
        worlds.leave(Objects.requireNonNull(worlds.find(instance)));
    }

    @Override
    public boolean hasFailed(WorldAddress instance) {
        return Objects.requireNonNull(worlds.find(instance)).state == WorldRegistry.State.FAILED;
    }

    @Override
    public Thread startThread(String name, Runnable loop, LongSupplier progress, long idleSeconds) {
        Thread thread = Thread.ofPlatform()
                .name("throng-" + name)
                .daemon()
                .uncaughtExceptionHandler((_, cause) -> onFailure.accept(cause))
                .start(loop);
        watchdog.accept(new WatchedThread("the " + name + " thread", thread, progress, idleSeconds, true));
        return thread;
    }
}
