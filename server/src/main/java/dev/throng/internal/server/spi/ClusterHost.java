package dev.throng.internal.server.spi;

import dev.throng.internal.server.shared.transfer.GroupMessage;
import dev.throng.internal.server.shared.transfer.InstanceRequest;
import dev.throng.internal.server.shared.transfer.LastShards;
import dev.throng.internal.server.shared.transfer.PlayerPresence;
import dev.throng.internal.server.shared.transfer.TellBatch;
import dev.throng.internal.server.shared.transfer.TopicMessage;
import dev.throng.internal.server.shared.transfer.WorldAddress;
import java.net.InetSocketAddress;
import java.util.Map;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** What the cluster needs of its running server. Any thread may call it. */
public interface ClusterHost {
    /** The address that the players' port is bound to. */
    InetSocketAddress address();

    boolean admitsTokens();

    boolean isDraining();

    /** True for a world that is still being created, too. */
    boolean hasWorld(WorldAddress world);

    /** How many players each of the server's worlds has now. */
    Map<WorldAddress, Integer> playerCounts();

    /** Whether any instance has a player, or has one on the way. */
    boolean hasInstanceInUse();

    /** Passes another server's group message to the group's members on this server. */
    void deliver(GroupMessage message);

    /** Passes another server's announcement to the worlds on this server that listen. */
    void deliver(TopicMessage announcement);

    /** Passes messages to a player's game, if the player is on this server. */
    void deliver(TellBatch batch);

    PlayerPresence presenceOf(long clientId);

    /** The shard in which a client's player lingers on this server, or null. */
    @Nullable
    String shardOfLingering(long clientId);

    LastShards.@Nullable Visit lastVisitOf(long clientId);

    /** Keeps a request's instance open until {@link #release}. Returns null if it is absent and is not to be made. */
    @Nullable
    WorldAddress tryReserve(InstanceRequest request);

    void release(WorldAddress instance);

    /** Whether a reserved instance could not be made, or kept throwing. */
    boolean hasFailed(WorldAddress instance);

    /**
     * Starts a daemon thread, and fails the server if that thread dies or stalls.
     *
     * @param name the thread is {@code throng-NAME}, and the log calls it "the NAME thread"
     * @param progress changes with each turn of the loop, and is read from another thread
     * @param idleSeconds how long a healthy turn may take, beyond the watchdog's usual patience
     */
    Thread startThread(String name, Runnable loop, LongSupplier progress, long idleSeconds);
}
