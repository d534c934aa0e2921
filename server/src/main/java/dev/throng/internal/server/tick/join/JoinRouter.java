package dev.throng.internal.server.tick.join;

import dev.throng.internal.server.shared.transfer.LastShards;
import dev.throng.internal.server.shared.transfer.LingeringClients;
import dev.throng.internal.server.shared.transfer.WorldAddress;
import dev.throng.internal.server.spi.Cluster;
import dev.throng.internal.server.spi.ReturningPlayerLocation;
import dev.throng.internal.server.tick.player.HostedPlayer;
import dev.throng.internal.server.tick.player.WorldContext;
import dev.throng.internal.server.tick.save.WorldSaves;
import dev.throng.net.EndReason;
import dev.throng.net.Ending;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Decides in which world a login belongs, and remembers each player's shard for their next login. It belongs to the
 * tick thread.
 *
 * <p>A player who lingers is resumed where they are, whatever the game chooses. Any other player joins the zone that
 * the game chose, or else the first zone of the shard that they left. In that last case the game that hears {@code
 * onJoin} has always been asked itself.
 */
record JoinRouter(WorldContext world, WorldSaves saves, List<String> zones) implements WorldPlayers.Listener {
    private static final Ending OUT_OF_REACH =
            new Ending(EndReason.OVERLOADED, "your world is on another server; try again in a moment");
    private static final Ending NO_READER = new Ending(
            EndReason.OVERLOADED, "your character needs a server with a newer version of the game; try again later");

    /** What becomes of a login that has been accepted. */
    sealed interface Route {
        /** The player joins this world. */
        record Join() implements Route {}

        /** The player lingers in a world of this server. */
        record Resume(WorldAddress world) implements Route {}

        /** The login goes to a zone of this server. */
        record Redirect(WorldAddress zone, boolean isAccepted) implements Route {}

        /** The login goes to a zone of another server. */
        record Forward(int server, WorldAddress zone, boolean isAccepted) implements Route {}

        record Refuse(Ending refusal) implements Route {}
    }

    /** Ends any session that a new login has on another server, and finds its shard. That may take some ticks. */
    void locate(PendingJoin join) {
        if (world.cluster == null) {
            onRecalled(join, ReturningPlayerLocation.UNKNOWN);
        } else {
            world.clusterHooks.recall(join.clientId(), world.later(elsewhere -> onRecalled(join, elsewhere)));
        }
    }

    /** Locates a login that another world has passed on, and which therefore belongs in this shard. */
    void locateHere(PendingJoin join) {
        join.locate(world.address.shard(), Cluster.NOWHERE, world.registry.lingering.find(join.clientId()));
    }

    /** The zone of this server whose game should be asked about a located login, or null if this world's should. */
    @Nullable
    WorldAddress zoneToAsk(PendingJoin join) {
        WorldAddress zone = firstZoneOf(join.shard());
        return isPlain(join.player) || zone.equals(world.address) || world.registry.find(zone) == null ? null : zone;
    }

    Route routeOf(PendingJoin join) {
        LingeringClients.Place place = world.registry.lingering.find(join.clientId());
        if (place != null) {
            return new Route.Resume(place.world());
        }
        if (join.lingersOn() != Cluster.NOWHERE) {
            return forward(join, join.lingersOn(), firstZoneOf(join.shard()), true);
        }
        WorldAddress choice = join.choice();
        WorldAddress zone = choice == null ? firstZoneOf(join.shard()) : choice;
        // If the player has stopped lingering since the game was asked, the game must be asked again.
        boolean isAdmitted = choice != null || (join.isAsked && !join.isReconnect());
        if (isPlain(join.player) || (zone.equals(world.address) && isAdmitted)) {
            return new Route.Join();
        }
        Cluster cluster = world.cluster;
        int server = cluster == null ? Cluster.NOWHERE : cluster.serverOf(zone);
        // A client cannot switch servers twice, so it makes do with this server's copy of a zone that has just moved.
        boolean stays = cluster == null || server == cluster.number() || join.hasChangedServers;
        if (stays && world.registry.find(zone) != null) {
            return new Route.Redirect(zone, choice != null);
        }
        return server == Cluster.NOWHERE
                ? new Route.Refuse(new Ending(EndReason.REFUSED, "no server has " + zone))
                : forward(join, server, zone, choice != null);
    }

    /** For a login in a cluster, whose character is too new for this server. */
    Route routeOfNewer(PendingJoin join, Cluster cluster) {
        int server = cluster.newerServerOf(world.address);
        return server == Cluster.NOWHERE
                ? new Route.Refuse(NO_READER)
                : forward(join, server, world.address, join.choice() != null);
    }

    /** A player who crosses a frontier stays in their shard. */
    @Override
    public void onJoined(HostedPlayer player) {
        boolean crosses = player.transfer != null && player.transfer.avatarState() != null;
        if (!isPlain(player) && !crosses && hasOtherShards()) {
            var visit = new LastShards.Visit(world.address.shard(), world.nowNs);
            // In a cluster the player may have been in another shard since this server last had them.
            if (world.registry.lastShards.put(player.clientId(), visit) || world.cluster != null) {
                saves.writeShard(player, visit.shard());
            }
        }
    }

    @Override
    public void onLeft(HostedPlayer player) {}

    private void onRecalled(PendingJoin join, ReturningPlayerLocation elsewhere) {
        LingeringClients.Place place = world.registry.lingering.find(join.clientId());
        LastShards.Visit own = world.registry.lastShards.find(join.clientId());
        LastShards.Visit visit =
                elsewhere.or(new ReturningPlayerLocation(Cluster.NOWHERE, own)).visit();
        if (place != null) {
            join.locate(place.world().shard(), Cluster.NOWHERE, place);
        } else if (visit != null && elsewhere.lingersOn() != Cluster.NOWHERE) {
            join.locate(visit.shard(), elsewhere.lingersOn(), null);
        } else if (isPlain(join.player) || !hasOtherShards()) {
            locateIn(join, null);
        } else if (visit != null && world.cluster == null) {
            locateIn(join, visit.shard());
        } else {
            String remembered = visit == null ? null : visit.shard();
            saves.readShard(join.player, stored -> locateIn(join, stored.orElse(remembered)), join::refuse);
        }
    }

    /** A player whose shard is gone, or whose client cannot change servers, takes the shard that they were dealt. */
    private void locateIn(PendingJoin join, @Nullable String left) {
        Cluster cluster = world.cluster;
        boolean canReturn = left != null
                && (cluster == null
                        ? world.registry.find(firstZoneOf(left)) != null
                        : cluster.serverOf(firstZoneOf(left)) != Cluster.NOWHERE && canChangeServers(join));
        join.locate(left != null && canReturn ? left : world.address.shard(), Cluster.NOWHERE, null);
    }

    private static Route forward(PendingJoin join, int server, WorldAddress zone, boolean isAccepted) {
        return canChangeServers(join) ? new Route.Forward(server, zone, isAccepted) : new Route.Refuse(OUT_OF_REACH);
    }

    private static boolean canChangeServers(PendingJoin join) {
        return !join.hasChangedServers && !join.player.login().isStandard();
    }

    /** A plain client has no id, and stays in the world that it was dealt. */
    private static boolean isPlain(HostedPlayer player) {
        return player.info.backlog() == null;
    }

    private boolean hasOtherShards() {
        return (world.cluster == null
                        ? world.registry.shardCount()
                        : world.cluster.shards().size())
                > 1;
    }

    private WorldAddress firstZoneOf(String shard) {
        return WorldAddress.ofZone(shard, zones.getFirst());
    }
}
