package dev.throng.internal.server.tick.join;

import static java.util.Comparator.comparingInt;
import static java.util.Objects.requireNonNull;

import dev.throng.internal.server.shared.DropReason;
import dev.throng.internal.server.shared.ring.ClientMessageKind;
import dev.throng.internal.server.shared.ring.DismissRecord;
import dev.throng.internal.server.shared.ring.JoinRecord;
import dev.throng.internal.server.shared.transfer.HandoffTicket;
import dev.throng.internal.server.shared.transfer.RoutedLogin;
import dev.throng.internal.server.shared.transfer.RoutedLogin.HeldMessage;
import dev.throng.internal.server.shared.transfer.TransferState;
import dev.throng.internal.server.shared.transfer.WorldAddress;
import dev.throng.internal.server.shared.transfer.WorldRegistry;
import dev.throng.internal.server.tick.join.JoinRouter.Route;
import dev.throng.internal.server.tick.player.HostedPlayer;
import dev.throng.internal.server.tick.player.JoinAnswer;
import dev.throng.internal.server.tick.player.PendingWork;
import dev.throng.internal.server.tick.player.WorldContext;
import dev.throng.net.Channel;
import dev.throng.net.EndReason;
import dev.throng.net.Ending;
import dev.throng.net.Message;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The players who wait to join a world: for their shard to be found, for the game's answer, for their character or, on
 * a standby connection, for their transfer state. A login that the {@link JoinRouter} places elsewhere is passed on. It
 * belongs to the tick thread.
 */
public final class JoinQueue {
    /** When the waiting players' held messages exceed this, the player who has sent most is refused. */
    public static final int HELD_BYTES_MAX = 16 << 20;

    private static final Ending MOVED = new Ending(EndReason.MOVED);
    private static final Ending AVATAR_LOST =
            new Ending(EndReason.OVERLOADED, "your avatar was lost between two servers");
    private static final Ending NOT_FORWARDED =
            new Ending(EndReason.OVERLOADED, "you could not be taken to the server that has your world");

    private final WorldContext world;
    private final WorldPlayers players;
    private final JoinRouter router;
    private final long joinTimeoutNs;
    private final Function<TransferState, HostedPlayer> clientless;
    private final Map<HostedPlayer, PendingJoin> pendingJoins = new LinkedHashMap<>();

    /** The standby connections, by ticket. They have no time-out. */
    private final Map<Long, PendingJoin> standbys = new HashMap<>();

    private int heldBytes;

    /** @param clientless makes the player of a transfer that no connection awaits */
    public JoinQueue(
            WorldContext world,
            WorldPlayers players,
            List<String> zones,
            long joinTimeoutNs,
            Function<TransferState, HostedPlayer> clientless) {
        this.clientless = clientless;
        this.world = world;
        this.players = players;
        this.joinTimeoutNs = joinTimeoutNs;
        router = new JoinRouter(world, players.saves, zones);
        players.addListener(router);
    }

    public void onArrival(HostedPlayer player, @Nullable RoutedLogin routed) {
        var join = new PendingJoin(player, world.address, router.zones(), world.nowNs + joinTimeoutNs);
        if (player.transfer != null) {
            accept(join, player.transfer);
        } else if (player.ticket != null) {
            standbys.put(player.ticket.number(), join);
            // Only now does the client get in, so it is never sent to an instance that could not be made.
            player.resumeMessages();
        } else if (routed != null) {
            takeUp(join, routed);
        } else {
            add(join);
            router.locate(join);
            decide(join);
        }
    }

    /** A player who crosses a frontier arrives even if their client has gone, or quitting there would be an escape. */
    public void onTransfer(long ticket, TransferState transfer) {
        PendingJoin join = standbys.remove(ticket);
        if (join != null) {
            accept(join, transfer);
            return;
        }
        world.drops.increment(DropReason.PASSAGE_UNCLAIMED);
        boolean hasJoinedAnew =
                world.registry.tells.presenceOf(transfer.login().clientId()).isHere();
        if (transfer.avatarState() != null && players.replication.canResume(transfer) && !hasJoinedAnew) {
            players.addWithoutClient(clientless.apply(transfer));
        } else {
            abandon(transfer);
        }
    }

    /** Takes up a login from another server. If its client has gone meanwhile, there is nothing to save. */
    public void onForwarded(long ticket, RoutedLogin routed) {
        PendingJoin join = standbys.remove(ticket);
        if (join != null) {
            takeUp(join, routed);
        }
    }

    public void onMessage(HostedPlayer player, Channel channel, Message message) {
        PendingJoin join = joinOf(player);
        JoinForwarding forwarding = join.forwarding;
        ClientMessageKind kind = forwarding == null ? ClientMessageKind.GAME : ClientMessageKind.of(channel, message);
        if (kind == ClientMessageKind.SWITCHED) {
            finishForwarding(join, requireNonNull(forwarding));
            return;
        }
        if (!channel.delivery().isReliable() && !join.tryCountUnreliable()) {
            return;
        }
        heldBytes += join.hold(channel.id(), message);
        if (kind == ClientMessageKind.STANDBY_LOST
                || (forwarding != null && join.heldBytes() > JoinForwarding.HELD_BYTES_MAX)) {
            refuse(join, NOT_FORWARDED);
        }
        while (heldBytes > HELD_BYTES_MAX) {
            PendingJoin largest =
                    waiting().max(comparingInt(PendingJoin::heldBytes)).orElseThrow();
            refuse(largest, new Ending(EndReason.OVERLOADED));
        }
    }

    public void onDeparture(HostedPlayer player, EndReason reason) {
        turnAway(joinOf(player), new Ending(reason));
    }

    /** Acts on the answers that have come. */
    public void decideAll() {
        List.copyOf(pendingJoins.values()).forEach(this::decide);
    }

    public void shutDown() {
        waiting().toList().forEach(join -> turnAway(join, new Ending(EndReason.SHUTDOWN)));
    }

    private Stream<PendingJoin> waiting() {
        return Stream.concat(pendingJoins.values().stream(), standbys.values().stream());
    }

    private PendingJoin joinOf(HostedPlayer player) {
        PendingJoin join = pendingJoins.get(player);
        return join != null
                ? join
                : requireNonNull(standbys.get(requireNonNull(player.ticket).number()));
    }

    /** Accepts without asking the game, since the world that the player comes from has let them in already. */
    private void accept(PendingJoin join, TransferState transfer) {
        join.player.transfer = transfer;
        join.player.login = transfer.login();
        join.accept();
        add(join);
        decide(join);
    }

    /** The join's time-out starts anew, since a standby connection has none. */
    private void takeUp(PendingJoin waited, RoutedLogin routed) {
        var join = new PendingJoin(waited.player, world.address, router.zones(), world.nowNs + joinTimeoutNs);
        heldBytes -= waited.heldBytes();
        Stream.concat(routed.messages().stream(), waited.takeHeld().stream())
                .forEach(early -> heldBytes += join.hold(early.channel(), early.message()));
        join.player.login = routed.login();
        join.hasChangedServers = routed.hasChangedServers();
        router.locateHere(join);
        if (routed.isAccepted()) {
            join.acceptInto(routed.choice());
        }
        add(join);
        decide(join);
    }

    private void add(PendingJoin join) {
        pendingJoins.put(join.player, join);
        world.setPending(PendingWork.JOINS, true);
    }

    private void decide(PendingJoin join) {
        if (join.forwarding != null) {
            if (world.nowNs - join.forwarding.deadlineNs() >= 0) {
                refuse(join, NOT_FORWARDED);
            }
            return;
        }
        String obstacle = world.cluster == null || join.player.transfer != null ? null : world.cluster.unreadiness();
        if (obstacle != null) {
            refuse(join, new Ending(EndReason.OVERLOADED, "this server is not ready: " + obstacle));
            return;
        }
        if (join.isLocated() && !join.isAsked && join.answerAt(world.nowNs) == null) {
            WorldAddress zone = router.zoneToAsk(join);
            if (zone != null) {
                redirect(join, world.registry.tryEnter(zone), false);
                return;
            }
            join.isAsked = true;
            world.game.onJoinRequest(join);
        }
        TransferState transfer = join.player.transfer;
        JoinAnswer answer = join.answerAt(world.nowNs);
        if (transfer != null && !players.replication.canResume(transfer)) {
            refuse(join, AVATAR_LOST);
        } else if (transfer == null && JoinAnswer.ACCEPTED.equals(answer)) {
            if (world.cluster == null || !world.cluster.lacksScenery()) {
                follow(join, router.routeOf(join));
            }
        } else {
            admitOrRefuse(join, answer);
        }
    }

    private void follow(PendingJoin join, Route route) {
        switch (route) {
            case Route.Join _ -> load(join);
            case Route.Resume(WorldAddress place) when place.equals(world.address) -> resume(join);
            case Route.Resume _ ->
                redirect(join, world.registry.lingering.tryEnter(join.clientId(), world.registry), true);
            case Route.Redirect(WorldAddress zone, boolean isAccepted) ->
                redirect(join, world.registry.tryEnter(zone), isAccepted);
            case Route.Forward forward -> startForwarding(join, forward);
            case Route.Refuse(Ending refusal) -> refuse(join, refusal);
        }
    }

    private void load(PendingJoin join) {
        JoinAnswer answer = players.saves.load(join.player);
        if (world.cluster != null && JoinAnswer.NEWER.equals(answer)) {
            follow(join, router.routeOfNewer(join, world.cluster));
        } else {
            admitOrRefuse(join, answer);
        }
    }

    private void admitOrRefuse(PendingJoin join, @Nullable JoinAnswer answer) {
        HostedPlayer player = join.player;
        if (answer != null && answer.refusal() != null) {
            refuse(join, answer.refusal());
        } else if (answer != null && player.canBeAdmitted(join.heldBytes())) {
            List<HeldMessage> held = close(join);
            players.run(() -> players.add(player));
            replay(held, player);
        }
    }

    private void resume(PendingJoin join) {
        HostedPlayer player = players.lingering.findResumable(join.clientId());
        if (player != null && join.player.canBeAdmitted(join.heldBytes())) {
            List<HeldMessage> held = close(join);
            players.saves.release(join.player);
            players.run(() -> players.reconnect(player, join.player));
            replay(held, player);
        }
    }

    private void replay(List<HeldMessage> held, HostedPlayer player) {
        for (HeldMessage early : held) {
            if (player.isConnected()) {
                players.onMessage(player, player.channel(early.channel()), early.message(), world.nowNs);
            }
        }
    }

    /** With no reservation, because the player has just stopped lingering, the join is decided anew at the next tick. */
    private void redirect(PendingJoin join, WorldRegistry.@Nullable Entry reserved, boolean isAccepted) {
        if (reserved != null) {
            HostedPlayer player = join.player;
            var routed = new RoutedLogin(
                    player.login(), player.id(), isAccepted, join.choice(), join.hasChangedServers, close(join));
            players.saves.release(player);
            player.dismiss(MOVED, new DismissRecord.Move(reserved, new JoinRecord(player.info, null, null, routed)));
        }
    }

    private void startForwarding(PendingJoin join, Route.Forward route) {
        if (!join.player.canBeAdmitted(0)) {
            return;
        }
        join.player.openConnection();
        HandoffTicket ticket = world.clusterHooks.tryRequestSwitch(join.player, route.server(), route.zone());
        if (ticket == null) {
            refuse(join, NOT_FORWARDED);
        } else {
            join.forwarding = new JoinForwarding(route, ticket, world.nowNs + JoinForwarding.TIMEOUT_NS);
        }
    }

    private void finishForwarding(PendingJoin join, JoinForwarding forwarding) {
        Route.Forward route = forwarding.route();
        var routed = new RoutedLogin(join.player.login(), 0, route.isAccepted(), join.choice(), true, close(join));
        boolean isSent = world.clusterHooks.tryForward(routed, route.server(), forwarding.ticket());
        players.saves.release(join.player);
        join.player.dismiss(isSent ? MOVED : NOT_FORWARDED, null);
    }

    private void refuse(PendingJoin join, Ending refusal) {
        world.drops.increment(DropReason.JOIN_REFUSED);
        turnAway(join, refusal);
    }

    private void turnAway(PendingJoin join, Ending ending) {
        HostedPlayer player = join.player;
        close(join);
        players.saves.release(player);
        // Only after a handoff. After a local teleport, the old world has saved the character already.
        if (player.transfer != null && player.ticket != null) {
            abandon(player.transfer);
        }
        player.dismiss(ending, null);
    }

    private void abandon(TransferState transfer) {
        players.saves.saveUnclaimed(transfer.login().clientId(), transfer.character());
        players.replication.abandon(transfer);
    }

    /** Forgets a pending join, and returns the messages that it held. */
    private List<HeldMessage> close(PendingJoin join) {
        HandoffTicket ticket = join.player.ticket;
        if (pendingJoins.remove(join.player) == null && ticket != null) {
            standbys.remove(ticket.number());
        }
        world.setPending(PendingWork.JOINS, !pendingJoins.isEmpty());
        heldBytes -= join.heldBytes();
        return join.takeHeld();
    }
}
