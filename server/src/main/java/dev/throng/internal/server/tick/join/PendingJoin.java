package dev.throng.internal.server.tick.join;

import static java.util.Objects.requireNonNull;

import dev.throng.game.JoinRequest;
import dev.throng.internal.server.shared.ring.RecordRing;
import dev.throng.internal.server.shared.transfer.LingeringClients;
import dev.throng.internal.server.shared.transfer.RoutedLogin.HeldMessage;
import dev.throng.internal.server.shared.transfer.WorldAddress;
import dev.throng.internal.server.spi.Cluster;
import dev.throng.internal.server.tick.player.HostedPlayer;
import dev.throng.internal.server.tick.player.JoinAnswer;
import dev.throng.net.EndReason;
import dev.throng.net.Ending;
import dev.throng.net.Message;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * A join that waits for the game, with what its client has sent meanwhile. Only the answer crosses threads, and what
 * the game can read is set before the game is asked.
 */
final class PendingJoin implements JoinRequest {
    /** A client sends its inputs to a standby connection for as long as a switch waits, which has no limit. */
    private static final int STANDBY_UNRELIABLE_MAX = 256;

    private record Answer(JoinAnswer verdict, @Nullable WorldAddress choice) {}

    private record Location(String shard, int lingersOn, LingeringClients.@Nullable Place place) {}

    final HostedPlayer player;

    /** Whether this world's game has been asked. */
    boolean isAsked;

    /** Whether the client came from another server before it had joined there. */
    boolean hasChangedServers;

    /** Null unless the client has been asked to switch to another server. */
    @Nullable
    JoinForwarding forwarding;

    private final WorldAddress world;
    private final List<String> zones;
    private final long deadlineNs;
    private final AtomicReference<@Nullable Answer> answer = new AtomicReference<>();
    private final List<HeldMessage> held = new ArrayList<>();
    private volatile @Nullable Location location;
    private int heldBytes;
    private int unreliableCount;

    PendingJoin(HostedPlayer player, WorldAddress world, List<String> zones, long deadlineNs) {
        this.player = player;
        this.world = world;
        this.zones = zones;
        this.deadlineNs = deadlineNs;
    }

    @Override
    public long playerId() {
        LingeringClients.Place place = requireNonNull(location).place();
        return place == null ? player.id() : place.playerId();
    }

    @Override
    public long clientId() {
        return player.clientId();
    }

    @Override
    public byte[] userData() {
        return player.userData();
    }

    @Override
    public int clientVersion() {
        return player.clientVersion();
    }

    @Override
    public String shard() {
        return requireNonNull(location).shard();
    }

    @Override
    public boolean isReconnect() {
        return requireNonNull(location).place() != null || lingersOn() != Cluster.NOWHERE;
    }

    @Override
    public void accept() {
        acceptInto(null);
    }

    @Override
    public void accept(String shard, String zone) {
        if (!zones.contains(zone)) {
            throw new IllegalArgumentException("the provider has no zone '" + zone + "', only " + zones);
        }
        WorldAddress choice = WorldAddress.ofZone(WorldAddress.checkName(shard), zone);
        if (player.info.backlog() == null && !choice.equals(world)) {
            throw new IllegalArgumentException("a plain game's players stay in the world that they were dealt");
        }
        acceptInto(choice);
    }

    @Override
    public void refuse(String reason) {
        refuse(new Ending(EndReason.REFUSED, reason));
    }

    void acceptInto(@Nullable WorldAddress choice) {
        answer.compareAndSet(null, new Answer(JoinAnswer.ACCEPTED, choice));
    }

    void refuse(Ending refusal) {
        answer.compareAndSet(null, new Answer(new JoinAnswer(refusal), null));
    }

    /**
     * Notes where the player belongs.
     *
     * @param lingersOn the other server on which they linger, or {@link Cluster#NOWHERE}
     * @param place where they linger on this server, if they do
     */
    void locate(String shard, int lingersOn, LingeringClients.@Nullable Place place) {
        location = new Location(shard, lingersOn, place);
    }

    boolean isLocated() {
        return location != null;
    }

    int lingersOn() {
        return requireNonNull(location).lingersOn();
    }

    /** The zone that a game has chosen, or null. A choice for a player who lingers counts for nothing. */
    @Nullable
    WorldAddress choice() {
        Answer given = answer.get();
        return given == null || isReconnect() ? null : given.choice();
    }

    @Nullable
    JoinAnswer answerAt(long nowNs) {
        if (nowNs - deadlineNs >= 0) {
            refuse(
                    isAsked
                            ? new Ending(EndReason.REFUSED, "the game did not answer in time")
                            : new Ending(EndReason.OVERLOADED, "the server could not find your shard in time"));
        }
        Answer given = answer.get();
        return given == null ? null : given.verdict();
    }

    /** Returns false if a further unreliable message is to be dropped. */
    boolean tryCountUnreliable() {
        if (player.ticket != null && unreliableCount == STANDBY_UNRELIABLE_MAX) {
            return false;
        }
        unreliableCount++;
        return true;
    }

    /** Keeps a copy of the message, and returns the bytes that it counts as. */
    int hold(int channel, Message message) {
        held.add(new HeldMessage(channel, Message.of(message.toByteArray())));
        int recordBytes = RecordRing.HEADER_BYTES + Long.BYTES + message.length();
        heldBytes += recordBytes;
        return recordBytes;
    }

    int heldBytes() {
        return heldBytes;
    }

    /** Returns the held messages and forgets them, since the game may keep this request for long. */
    List<HeldMessage> takeHeld() {
        List<HeldMessage> taken = List.copyOf(held);
        held.clear();
        return taken;
    }
}
