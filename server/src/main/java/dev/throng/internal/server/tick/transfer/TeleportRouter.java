package dev.throng.internal.server.tick.transfer;

import static java.util.Objects.requireNonNull;

import dev.throng.game.Player;
import dev.throng.internal.protocol.channel.ProtocolTime;
import dev.throng.internal.server.shared.transfer.InstanceRequest;
import dev.throng.internal.server.shared.transfer.WorldAddress;
import dev.throng.internal.server.shared.transfer.WorldRegistry;
import dev.throng.internal.server.spi.Cluster;
import dev.throng.internal.server.spi.InstanceListener;
import dev.throng.internal.server.tick.player.HostedPlayer;
import dev.throng.internal.server.tick.player.WorldContext;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/**
 * Finds the server that has a teleport's destination, and passes the teleport to {@link LocalTeleports} or to the
 * cluster. It belongs to the tick thread. Nobody changes a note that it is given.
 */
public record TeleportRouter(WorldContext world, LocalTeleports teleports) {
    /** A player who is to go, and the callback that hears why they stay. */
    private record Member(HostedPlayer player, Consumer<String> onFailure) {}

    void sendToZone(HostedPlayer player, WorldAddress zone, byte[] note, Consumer<String> onFailure) {
        int server = world.cluster == null ? Cluster.NOWHERE : world.cluster.serverOf(zone);
        send(new Member(player, world.later(onFailure)), server, zone, note);
    }

    /** Sends a player to a zone that every server has, on the least loaded that is open. A failure goes unreported. */
    public void sendToAnotherServer(HostedPlayer player, String zone) {
        int server = requireNonNull(world.cluster).leastLoaded();
        send(new Member(player, _ -> {}), server, WorldAddress.ofZone(world.address.shard(), zone), new byte[0]);
    }

    /** No instance is made for a party of whom nobody can go. */
    void sendToInstance(List<HostedPlayer> party, InstanceRequest request, BiConsumer<Player, String> onFailure) {
        List<Member> members = new ArrayList<>();
        for (HostedPlayer player : party) {
            var member = new Member(player, world.later(reason -> onFailure.accept(player, reason)));
            if (tryPrepare(member)) {
                player.awaitsInstance = true;
                members.add(member);
            }
        }
        if (members.isEmpty()) {
            return;
        }
        Cluster cluster = world.cluster;
        boolean mayMakeHere = cluster == null
                || (!request.hasKey()
                        && cluster.drainEndNs() == ProtocolTime.NEVER
                        && cluster.leastLoaded() == cluster.number());
        WorldRegistry.Entry here = world.registry.tryReserve(mayMakeHere ? request : request.existingOnly());
        if (here != null) {
            sendAll(members, cluster == null ? Cluster.NOWHERE : cluster.number(), here.address, request.note());
            world.registry.leave(here);
        } else if (cluster == null || mayMakeHere) {
            failAll(members, request.refusal());
        } else {
            askCluster(cluster, members, request);
        }
    }

    private void askCluster(Cluster cluster, List<Member> members, InstanceRequest request) {
        cluster.reserveInstance(request, new InstanceListener() {
            @Override
            public void onReserved(int server, WorldAddress instance) {
                world.taskQueue.add(() -> sendAll(members, server, instance, request.note()));
            }

            @Override
            public void onFailure(String reason) {
                world.taskQueue.add(() -> failAll(members, reason));
            }
        });
    }

    private void sendAll(List<Member> members, int server, WorldAddress instance, byte[] note) {
        for (Member member : members) {
            member.player().awaitsInstance = false;
            send(member, server, instance, note);
        }
    }

    private static void failAll(List<Member> members, String reason) {
        for (Member member : members) {
            member.player().awaitsInstance = false;
            member.onFailure().accept(reason);
        }
    }

    private void send(Member member, int server, WorldAddress destination, byte[] note) {
        if (!tryPrepare(member)) {
            return;
        }
        if (world.cluster == null || server == world.cluster.number()) {
            teleports.start(member.player(), destination, note, member.onFailure());
        } else if (server == Cluster.NOWHERE) {
            member.onFailure().accept("no server has " + destination);
        } else {
            world.clusterHooks.send(member.player(), server, destination, note, member.onFailure());
        }
    }

    /** Closes the player's standby connections, or else tells the game why the player cannot go. */
    private boolean tryPrepare(Member member) {
        HostedPlayer player = member.player();
        if (player.state == HostedPlayer.State.PLAYING && !player.isConnected()) {
            member.onFailure().accept("they have disconnected");
            return false;
        }
        boolean canGo = player.state == HostedPlayer.State.PLAYING
                && player.destination == null
                && !player.awaitsInstance
                && world.clusterHooks.tryCloseStandbys(player);
        if (!canGo) {
            member.onFailure().accept("they have left, or are on their way already");
        }
        return canGo;
    }
}
