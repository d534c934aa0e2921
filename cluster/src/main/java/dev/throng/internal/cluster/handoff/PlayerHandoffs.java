package dev.throng.internal.cluster.handoff;

import static dev.throng.internal.cluster.handoff.ClusterMessages.KIND_BITS;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.throng.internal.cluster.handoff.HandoffState.Standby;
import dev.throng.internal.cluster.handoff.HandoffState.Teleport;
import dev.throng.internal.cluster.handoff.NeighbourMessages.Neighbour;
import dev.throng.internal.cluster.map.ClusterMember;
import dev.throng.internal.cluster.map.ClusterView;
import dev.throng.internal.cluster.map.GameRelease;
import dev.throng.internal.cluster.map.TileOwners;
import dev.throng.internal.cluster.mesh.ServerMesh;
import dev.throng.internal.protocol.world.BitReader;
import dev.throng.internal.protocol.world.BitWriter;
import dev.throng.internal.server.shared.transfer.HandoffTicket;
import dev.throng.internal.server.shared.transfer.TransferState;
import dev.throng.internal.server.shared.transfer.WorldAddress;
import dev.throng.internal.server.spi.Cluster;
import dev.throng.internal.server.spi.ClusteredScene;
import dev.throng.internal.server.spi.ClusteredWorld;
import dev.throng.internal.server.spi.ScenePlayer;
import dev.throng.net.EndReason;
import dev.throng.net.Ending;
import java.security.SecureRandom;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import org.agrona.collections.IntArrayList;
import org.jspecify.annotations.Nullable;

/**
 * Takes a world's players to other servers, over a frontier or by teleport. It belongs to the tick thread.
 *
 * <ol>
 *   <li>The client is invited to the other server, where its standby connection waits.
 *   <li>The client is asked to switch. It then sends to the standby, and confirms once all that it sent here is acked.
 *   <li>At the end of a tick the player's transfer state is sent, and they leave. Until then they play here.
 * </ol>
 *
 * <p>A player stays here for as long as the database is away, or the other server's release cannot take them.
 */
final class PlayerHandoffs {
    private static final long TIMEOUT_NS = SECONDS.toNanos(10);

    /** How long a switch request waits for a player whose earlier messages are delayed by their rate limit. */
    private static final long HELD_BACK_NS_MAX = SECONDS.toNanos(300);

    private static final int STRAY_SECONDS_MAX = 30;
    private static final int SETTLING_SECONDS = 2;
    private static final long PAUSE_NS = MILLISECONDS.toNanos(500);

    /** Each invitation mints a token on the tick thread, and a tile that moves can have thousands of players. */
    private static final int INVITATIONS_PER_TICK_MAX = 64;

    private static final Ending STRANDED =
            new Ending(EndReason.OVERLOADED, "you could not be taken to the next server");

    /** The other standby connections of a player whose state has arrived, but who is not yet admitted. */
    private record PendingStandbys(List<Standby> standbys, long expiryNs) {}

    private final ClusterContext context;
    private final ClusteredWorld world;
    private final ClusteredScene scene;
    private final ClientSchemaCodec clientSchemas;
    private final int tickRate;

    /** Null unless the world is shared. */
    private final @Nullable OwnedTiles ownedTiles;

    private final Map<ScenePlayer, HandoffState> handoffs = new HashMap<>();

    /** By ticket. */
    private final Map<Long, PendingStandbys> pendingStandbys = new HashMap<>();

    private final IntArrayList servers = new IntArrayList();

    /** These numbers need only be distinct. A ticket is kept secret by the token that carries it. */
    private final SplittableRandom numbers = new SplittableRandom(new SecureRandom().nextLong());

    private int invitationsLeft;

    PlayerHandoffs(ClusterContext context, ClusteredWorld world, @Nullable OwnedTiles ownedTiles) {
        this.context = context;
        this.world = world;
        this.ownedTiles = ownedTiles;
        scene = world.clusteredScene();
        clientSchemas = new ClientSchemaCodec(scene.schema());
        tickRate = scene.schema().space.tickRate();
    }

    void onArrived(ScenePlayer player, long ticket) {
        PendingStandbys brought = pendingStandbys.remove(ticket);
        handoffOf(player).standbys.addAll(brought == null ? List.of() : brought.standbys());
    }

    /** Goes through the players from last to first, since the last player fills the gap of one who leaves. */
    void step() {
        invitationsLeft = INVITATIONS_PER_TICK_MAX;
        pendingStandbys.values().removeIf(unclaimed -> context.nowNs() >= unclaimed.expiryNs());
        List<? extends ScenePlayer> players = world.players();
        int home = players.isEmpty() || ownedTiles != null || world.address().isInstance()
                ? Cluster.NOWHERE
                : context.serverOf(world.address());
        for (int i = players.size() - 1; i >= 0; i = Math.min(i, players.size()) - 1) {
            if (!players.get(i).isConnected()) {
                continue;
            }
            HandoffState handoff = handoffOf(players.get(i));
            if (handoff.switchTarget != null) {
                finish(handoff, handoff.switchTarget);
            } else if (handoff.teleport != null) {
                startTeleport(handoff, handoff.teleport);
            } else if (ownedTiles != null && ownedTiles.isCurrent() && world.isFree(handoff.player)) {
                updateStandbys(handoff, ownedTiles);
            } else if (ownedTiles != null && ownedTiles.isCurrent() && !handoff.player.isReady()) {
                // A client that is not ready cannot be invited, but its inputs can still move it off our tiles.
                followTile(handoff, targetOf(handoff.player, ownedTiles));
            } else if (ownedTiles == null) {
                followZone(handoff, home);
            }
        }
    }

    void onAnswer(ScenePlayer player, boolean hasSwitched, int standby) {
        HandoffState handoff = handoffOf(player);
        if (!hasSwitched) {
            handoff.onLost(standby, context.nowNs() + PAUSE_NS);
        } else if (handoff.switchTarget != null && handoff.switchTarget.number() == standby) {
            handoff.isSwitched = true;
        }
    }

    boolean tryCloseStandbys(ScenePlayer player) {
        HandoffState handoff = handoffOf(player);
        boolean isIdle = handoff.switchTarget == null && handoff.teleport == null;
        if (isIdle) {
            List.copyOf(handoff.standbys).forEach(handoff::revoke);
        }
        return isIdle;
    }

    void send(ScenePlayer player, Teleport teleport) {
        handoffOf(player).teleport = teleport;
        handoffOf(player).deadlineNs = context.nowNs() + TIMEOUT_NS;
    }

    /** Keeps nothing of the switch, whose end the join's own world sees to. Returns null if the server is unreachable. */
    @Nullable
    HandoffTicket tryRequestSwitchBeforeJoin(ScenePlayer player, int server, WorldAddress zone) {
        ClusterMember member = context.view().members().get(server);
        if (member == null || !isResponsive(server)) {
            return null;
        }
        var handoff = new HandoffState(player);
        Standby standby = invite(handoff, member, zone);
        handoff.requestSwitch(standby, context.nowNs() + TIMEOUT_NS);
        return standby.ticket();
    }

    /** A player who lingers stays on this server, since only a client can switch. */
    void onDisconnected(ScenePlayer player) {
        HandoffState handoff = handoffs.remove(player);
        if (handoff != null) {
            handoff.failTeleport("they have disconnected");
        }
    }

    void onLeft(ScenePlayer player) {
        handoffs.remove(player);
    }

    void onPlayer(BitReader in) {
        long ticket = in.bits(Long.SIZE);
        TransferState transfer = TransferStateCodec.read(in, clientSchemas);
        TransferState.AvatarState avatar = transfer.avatarState();
        List<Standby> standbys =
                avatar == null ? List.of() : ClusterMessages.readList(in, () -> Standby.read(world.address(), in));
        if (avatar != null && ownedTiles != null) {
            ownedTiles.ghosts.onOwnedEntities(avatar, in);
        } else if (avatar != null) {
            in.fail();
        }
        if (in.failed()) {
            return;
        }
        if (avatar != null) {
            pendingStandbys.put(ticket, new PendingStandbys(standbys, context.nowNs() + TIMEOUT_NS));
        }
        context.count(ClusterCounter.PLAYER_RECEIVED);
        world.arrive(ticket, transfer);
    }

    private int targetOf(ScenePlayer player, OwnedTiles shared) {
        return shared.playerTargetAt(scene.viewX(player), scene.viewY(player));
    }

    private void updateStandbys(HandoffState handoff, OwnedTiles shared) {
        servers.clear();
        handoff.standbys.forEach(standby -> servers.addInt(standby.server()));
        shared.router().chooseStandbys(scene.viewX(handoff.player), scene.viewY(handoff.player), servers);
        int target = targetOf(handoff.player, shared);
        if (target != TileOwners.NOBODY && !servers.containsInt(target)) {
            servers.clear();
            servers.addInt(target);
        }
        for (int i = handoff.standbys.size() - 1; i >= 0; i--) {
            int server = handoff.standbys.get(i).server();
            if (!servers.containsInt(server) || isOlder(server)) {
                handoff.revoke(handoff.standbys.get(i));
            }
        }
        for (int i = 0; i < servers.size(); i++) {
            invite(handoff, servers.getInt(i), world.address());
        }
        followTile(handoff, target);
    }

    /** Asks a player who belongs on another server to switch to it, and removes a player who has strayed for too long. */
    private void followTile(HandoffState handoff, int destination) {
        handoff.strayTicks = canTakePlayers(destination) ? handoff.strayTicks + 1 : 0;
        if (handoff.strayTicks > STRAY_SECONDS_MAX * tickRate) {
            strand(handoff);
        } else {
            requestSwitch(handoff, destination);
        }
    }

    /** Moves a player to the server that now hosts their zone, once that server has had time to learn that it does. */
    private void followZone(HandoffState handoff, int home) {
        boolean stays = home == Cluster.NOWHERE || home == context.view().self() || isOlder(home);
        handoff.strayTicks = stays ? 0 : handoff.strayTicks + 1;
        if (handoff.strayTicks > SETTLING_SECONDS * tickRate) {
            send(handoff.player, new Teleport(home, world.address(), new byte[0], _ -> {}));
        }
    }

    private void startTeleport(HandoffState handoff, Teleport teleport) {
        String obstacle = findObstacle(handoff, teleport.server());
        if (obstacle != null) {
            handoff.failTeleport(obstacle);
            List.copyOf(handoff.standbys).forEach(handoff::revoke);
        } else if (world.isFree(handoff.player)) {
            invite(handoff, teleport.server(), teleport.world());
            requestSwitch(handoff, teleport.server());
        }
    }

    /** Why a teleport to a server must be given up, or null. */
    private @Nullable String findObstacle(HandoffState handoff, int server) {
        if (context.nowNs() >= handoff.deadlineNs || context.view().hasLeft(server)) {
            return "the other server or the database does not answer";
        }
        if (isOlder(server)) {
            return "the other server runs an older release";
        }
        return world.failsToSave(handoff.player) ? "the game could not save their character" : null;
    }

    private void invite(HandoffState handoff, int server, WorldAddress destination) {
        if (handoff.standbyTo(server) != null || invitationsLeft == 0 || context.nowNs() < handoff.pauseEndNs) {
            return;
        }
        ClusterMember member = context.view().members().get(server);
        if (member != null && canTakePlayers(server)) {
            invitationsLeft--;
            invite(handoff, member, destination);
        }
    }

    private Standby invite(HandoffState handoff, ClusterMember member, WorldAddress destination) {
        var ticket = new HandoffTicket(destination, numbers.nextLong());
        var standby = new Standby(numbers.nextInt(), member.number(), ticket);
        handoff.invite(
                standby,
                context.tileGrid().shape.cornerCount,
                context.minter().mintStandby(member, handoff.player.login(), ticket));
        return standby;
    }

    private void requestSwitch(HandoffState handoff, int server) {
        Standby standby = handoff.standbyTo(server);
        if (standby != null && canTakePlayers(server)) {
            world.onSwitchRequested(handoff.player);
            handoff.switchRequestedNs = context.nowNs();
            handoff.requestSwitch(standby, context.nowNs() + TIMEOUT_NS);
        }
    }

    private void finish(HandoffState handoff, Standby standby) {
        // A client cannot switch back, so a player whose save or trade is open waits for as long as the database does.
        boolean mayWait = handoff.isSwitched
                ? world.isDatabaseInTrouble()
                : handoff.player.isHeldBack() && context.nowNs() - handoff.switchRequestedNs < HELD_BACK_NS_MAX;
        if (mayWait) {
            handoff.deadlineNs = context.nowNs() + TIMEOUT_NS;
        } else {
            handoff.strayTicks++;
        }
        boolean hasLeft = context.view().hasLeft(standby.server());
        if (context.nowNs() >= handoff.deadlineNs || (handoff.isSwitched && hasLeft)) {
            strand(handoff);
        } else if (!handoff.isSwitched
                && (!isResponsive(standby.server()) || context.nowNs() >= handoff.deadlineNs - TIMEOUT_NS / 2)) {
            handoff.cancelSwitch(standby);
        } else if (handoff.isSwitched && world.isFree(handoff.player) && isResponsive(standby.server())) {
            long ticket = standby.ticket().number();
            context.onDeparting(handoff.player.clientId(), standby.server(), ticket);
            if (handoff.teleport == null) {
                cross(handoff, standby, requireNonNull(ownedTiles));
            } else {
                teleport(handoff, standby, handoff.teleport.note());
            }
        }
    }

    /** One record has the player and all their entities, so that the other server takes them in together. */
    private void cross(HandoffState handoff, Standby standby, OwnedTiles shared) {
        Neighbour receiver = shared.neighbours.find(standby.server());
        TransferState transfer = receiver == null ? null : world.depart(handoff.player, true, new byte[0]);
        if (receiver != null && transfer != null) {
            BitWriter out = writePlayer(standby, transfer, receiver.record(ClusterMessages.PLAYER));
            handoff.standbys.remove(standby);
            ClusterMessages.writeList(handoff.standbys, out, other -> other.write(out));
            shared.handOffOwned(requireNonNull(transfer.avatarState()).ownedIds(), receiver, out);
        }
    }

    private void teleport(HandoffState handoff, Standby standby, byte[] note) {
        ServerMesh.Pipe pipe = context.pipeTo(standby.server());
        TransferState transfer = pipe == null ? null : world.depart(handoff.player, false, note);
        if (pipe != null && transfer != null) {
            var out = new BitWriter();
            ClusterMessages.start(standby.ticket().address(), 0, 0, out);
            pipe.send(ClusterMessages.finish(
                    writePlayer(standby, transfer, out.bits(ClusterMessages.PLAYER, KIND_BITS))));
        }
    }

    private BitWriter writePlayer(Standby standby, TransferState transfer, BitWriter out) {
        context.count(ClusterCounter.PLAYER_SENT);
        ClusterView view = context.view();
        GameRelease release = view.releaseOf(view.self());
        GameRelease receiver = view.releaseOf(standby.server());
        boolean isToSameRelease =
                release != null && receiver != null && release.digest().equals(receiver.digest());
        TransferStateCodec.write(
                transfer, isToSameRelease, out.bits(standby.ticket().number(), Long.SIZE));
        return out;
    }

    private void strand(HandoffState handoff) {
        context.count(ClusterCounter.CROSSING_FAILED);
        handoff.player.disconnect(STRANDED);
    }

    private boolean canTakePlayers(int server) {
        return isResponsive(server) && context.view().canMove(context.view().self(), server);
    }

    private boolean isOlder(int server) {
        return context.view().isBehind(server, context.view().self());
    }

    private boolean isResponsive(int server) {
        ServerMesh.Pipe pipe = context.pipeTo(server);
        return pipe != null && pipe.isResponsive();
    }

    private HandoffState handoffOf(ScenePlayer player) {
        return handoffs.computeIfAbsent(player, HandoffState::new);
    }
}
