package dev.throng.internal.server.spi;

import dev.throng.game.Atlas;
import dev.throng.internal.io.SocketDriver;
import dev.throng.internal.protocol.server.Login;
import dev.throng.internal.server.shared.transfer.GroupMessage;
import dev.throng.internal.server.shared.transfer.HandoffTicket;
import dev.throng.internal.server.shared.transfer.InstanceRequest;
import dev.throng.internal.server.shared.transfer.TopicMessage;
import dev.throng.internal.server.shared.transfer.WorldAddress;
import java.time.Duration;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The cluster, as one of its servers or proxies sees it. Any thread may call it. */
public interface Cluster {
    int NOWHERE = -1;
    Duration DEFAULT_DRAIN_TIMEOUT = Duration.ofMinutes(10);

    /** How long a drain may make no progress, apart from its wait for instances, before the server may stop. */
    Duration DRAIN_PATIENCE = Duration.ofSeconds(10);

    /** The {@link System#nanoTime} from which the clock that all servers share counts. */
    long epochNs();

    String shard();

    /** Which of the game's zones this server has a world for. A proxy has none. */
    List<String> zones();

    /** Joins the cluster, once the server's port is open. */
    void open(ClusterHost host);

    /** Sets how long instances may go on from the start of a drain. It also holds for a drain that is under way. */
    void setDrainTimeout(Duration timeout);

    /** When the players of this server's instances must leave, or {@code NEVER} unless it drains to another server. */
    long drainEndNs();

    /**
     * Whether a draining server has nothing left, can hand over no more, or has no other server to hand over to. The
     * answer advances with the shared world's ticks.
     */
    boolean isDrained();

    /** Leaves the cluster. The server's ticks have stopped. */
    void close();

    /** This server's number. A server that joins later has a higher number, and no number is used twice. */
    int number();

    /** Why no player should be sent here now, or null. */
    @Nullable
    String unreadiness();

    /** Whether etcd has answered lately. Otherwise the map is frozen. */
    boolean hasEtcd();

    /** Whether this server has yet to spawn the scenery of its first tiles. Logins wait for that. */
    boolean lacksScenery();

    /**
     * Says that the database has revoked this server as a holder of persistent entities. A server with etcd knows that
     * it is still a member. One without must assume that it was removed, so it ends its lease and returns false.
     */
    boolean keepsLeaseWhenRevoked();

    /** The server on which a player from here should enter a zone, or {@link #NOWHERE}. */
    int serverOf(WorldAddress zone);

    /** A server of the newest release that has a zone, or {@link #NOWHERE} if that is no newer than this server's. */
    int newerServerOf(WorldAddress zone);

    /** Of this shard's open servers that can take this one's players, the one with the fewest, or {@link #NOWHERE}. */
    int leastLoaded();

    List<Atlas.Shard> shards();

    /** Sends a group message to the other servers. */
    void publish(GroupMessage groupMessage);

    /** Sends an announcement to the other servers. */
    void announce(TopicMessage announcement);

    /**
     * Takes a message to a player's game on any server, this one included. It takes ownership of the bytes.
     *
     * @param onDone is called once, on any thread, and must not block
     */
    void tell(long clientId, byte[] message, Consumer<Atlas.TellOutcome> onDone);

    /** Finds an instance on any server of the shard, or has the least loaded make it. */
    void reserveInstance(InstanceRequest request, InstanceListener listener);

    /** The ticket of a standby connection's login, or null for an ordinary login. */
    @Nullable
    HandoffTicket ticketOf(Login login);

    /** Called for each of the server's worlds, as the world is created. */
    WorldClusterHooks attach(ClusteredWorld world);

    /** Creates the owner of one I/O thread's endpoint in a proxy. */
    EndpointOwner proxy(SocketDriver driver, BooleanSupplier isAdmissionClosed, Runnable wakeUp);

    ClusterStatus status();
}
