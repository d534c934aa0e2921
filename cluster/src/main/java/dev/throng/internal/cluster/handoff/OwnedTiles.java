package dev.throng.internal.cluster.handoff;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.throng.internal.cluster.handoff.NeighbourMessages.Neighbour;
import dev.throng.internal.cluster.map.ClusterView;
import dev.throng.internal.cluster.map.TileGrid;
import dev.throng.internal.cluster.map.TileOwners;
import dev.throng.internal.cluster.map.TileRouter;
import dev.throng.internal.cluster.map.TileSubscribers;
import dev.throng.internal.protocol.channel.ProtocolTime;
import dev.throng.internal.protocol.world.BitWriter;
import dev.throng.internal.server.spi.ClusteredEntity;
import dev.throng.internal.server.spi.ClusteredScene;
import dev.throng.internal.server.spi.ClusteredWorld;
import dev.throng.internal.server.spi.EntityChangeListener;
import dev.throng.internal.server.spi.PersistentEntities;
import dev.throng.internal.server.spi.ScenePlayer;
import dev.throng.net.EndReason;
import dev.throng.net.Ending;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntUnaryOperator;

/**
 * This server's tiles of the shared world, which follow the map while the lease holds. Only the tick thread uses it.
 */
final class OwnedTiles {
    private static final long GRACE_NS = SECONDS.toNanos(3);
    private static final long CATCH_UP_MAX_NS = SECONDS.toNanos(1);
    static final Ending LEASE_LOST = new Ending(EndReason.OVERLOADED, "the server has lost its place in the cluster");

    final NeighbourMessages neighbours;
    final GhostReplicator ghosts;
    final SubscriptionSender ownSubscriptions;
    final SubscriptionReceiver otherSubscriptions;
    final TileScenery scenery;

    private final ClusterContext context;
    private final ClusteredWorld world;
    private final ClusteredScene scene;
    private final PersistentEntities persistent;
    private final TileGrid grid;
    private final HandoffTargets targets;

    /** The entities that have moved or changed their owner since their last check. */
    private final SlotSet unchecked = new SlotSet();

    /** The entities whose tiles may have moved, and the strays that wait for their servers. */
    private final PacedSlots possibleStrays = new PacedSlots();

    private final IntUnaryOperator strayCheck = this::handOffIfStray;
    private final AttachedGroups groups = new AttachedGroups();

    private final TileSubscribers subscribers = new TileSubscribers();
    private final int[] formerOwners;
    private int[] owners;
    private TileRouter router;
    private int self;
    private long revision;
    private long graceEndNs = ProtocolTime.NEVER;
    private long awaitedRevision;
    private long catchUpEndNs;

    OwnedTiles(ClusterContext context, ClusteredWorld world) {
        this.context = context;
        this.world = world;
        scene = world.clusteredScene();
        persistent = world.persistentEntities();
        grid = context.tileGrid();
        var codec = new EntityCodec(scene.schema());
        owners = new int[grid.count()];
        formerOwners = new int[grid.count()];
        router = new TileRouter(grid, self, owners, formerOwners, subscribers, scene.sightRadius());
        neighbours = new NeighbourMessages(context, world.address());
        scenery = new TileScenery(scene, codec, grid, neighbours);
        ghosts = new GhostReplicator(context, scene, codec, neighbours, this::router, persistent, scenery);
        targets = new HandoffTargets(context, world.address().shard());
        ownSubscriptions = new SubscriptionSender(context, world, neighbours);
        otherSubscriptions = new SubscriptionReceiver(grid, subscribers, this::router, neighbours, ghosts.exporter);
        scene.setRemoteSink(ghosts);
        scene.setChangeListener(new Changes());
    }

    TileRouter router() {
        return router;
    }

    void startTick() {
        ClusterView view = context.view();
        long nowNs = context.nowNs();
        int holder = view.holdsLeaseAt(nowNs) ? view.self() : TileOwners.NOBODY;
        if (targets.follow(view)) {
            possibleStrays.due.addAllBelow(scene.slotCount());
        }
        if (holder != self) {
            unchecked.addAllBelow(scene.slotCount());
        }
        if (holder != self || holder == TileOwners.NOBODY) {
            giveUpAll();
            self = holder;
            scene.setOrigin(self);
            if (self != TileOwners.NOBODY) {
                serveStoredEntities(/* hasNewTile= */ true);
            }
        }
        if (self != TileOwners.NOBODY && (view.map().revision() != revision || nowNs >= graceEndNs)) {
            follow(view.map(), nowNs);
        }
        neighbours.startTick(scene.tick(), view);
    }

    /** Another server has a later map, by which the entities that it hands off may belong here. */
    void onRevisionHeard(long heard) {
        if (heard > Math.max(revision, awaitedRevision)) {
            awaitedRevision = heard;
            catchUpEndNs = context.nowNs() + CATCH_UP_MAX_NS;
        }
    }

    /** Checks the lease again, since the process may have been paused in the middle of the tick. */
    boolean isOwner() {
        return self != TileOwners.NOBODY
                && context.view().self() == self
                && context.view().holdsLeaseAt(context.nowNs());
    }

    /** Whether the map is recent enough to decide handoffs by. */
    boolean isCurrent() {
        return revision >= awaitedRevision || context.nowNs() >= catchUpEndNs;
    }

    /**
     * Hands off the unowned entities in other servers' tiles, each with all that is attached to it. An entity whose server
     * cannot take it stays here.
     */
    void handOffStrays() {
        possibleStrays.visitSome(strayCheck);
        for (int slot = unchecked.first(); slot != SlotSet.END; slot = unchecked.after(slot)) {
            unchecked.remove(slot);
            handOffIfStray(slot);
        }
    }

    /**
     * The server that a player at this point should switch to, or {@link TileOwners#NOBODY}. They follow a tile only once
     * its new owner has the ghosts of what they see.
     */
    int playerTargetAt(double x, double y) {
        return ghosts.exporter.isRevisiting() && formerOwners[grid.tileAt(x, y)] == self
                ? TileOwners.NOBODY
                : targets.at(x, y, router);
    }

    /**
     * Hands off the entities of a player who has just left, into the record that has the player. What is attached to them
     * follows, unless it waits for another player here.
     */
    void handOffOwned(List<Long> ownedIds, Neighbour receiver, BitWriter out) {
        List<ClusteredEntity> owned =
                ownedIds.stream().map(id -> requireNonNull(scene.withId(id))).toList();
        Set<ClusteredEntity> companions = new LinkedHashSet<>();
        owned.forEach(entity -> companions.addAll(groups.unownedOf(entity)));
        owned.forEach(entity -> ghosts.handOff(entity, receiver.server, out));
        for (ClusteredEntity entity : companions) {
            if (!entity.isGhost()) {
                ghosts.handOff(entity, receiver.server, receiver.record(ClusterMessages.ENTITY));
            }
        }
    }

    Map<Integer, Integer> countPlayers() {
        Map<Integer, Integer> counts = new HashMap<>();
        for (ScenePlayer player : world.players()) {
            counts.merge(grid.tileAt(scene.viewX(player), scene.viewY(player)), 1, Integer::sum);
        }
        return counts;
    }

    /** Returns how many entities it handed off. */
    private int handOffIfStray(int slot) {
        ClusteredEntity entity = scene.atSlot(slot);
        if (entity == null || entity.isGhost() || entity.owner() != null || !AttachedGroups.isRoot(entity)) {
            return 0;
        }
        int server = targets.at(entity.x(), entity.y(), router);
        int count = server == TileOwners.NOBODY ? 0 : handOffGroup(entity, server);
        if (server != TileOwners.NOBODY && count == 0) {
            possibleStrays.due.add(slot);
        }
        return count;
    }

    /** Returns the group's size, or 0 if it must wait. */
    private int handOffGroup(ClusteredEntity entity, int server) {
        Neighbour receiver = context.view().canMove(self, server) ? neighbours.find(server) : null;
        if (receiver == null || !receiver.canTakeHandoffs() || !persistent.canHandOff(entity)) {
            return 0;
        }
        List<ClusteredEntity> group = groups.unownedOf(entity);
        for (int i = 0; i < group.size(); i++) {
            ghosts.handOff(group.get(i), server, receiver.record(ClusterMessages.ENTITY));
        }
        return group.size();
    }

    private void follow(TileOwners map, long nowNs) {
        if (nowNs >= graceEndNs) {
            Arrays.fill(formerOwners, TileOwners.NOBODY);
            graceEndNs = ProtocolTime.NEVER;
        }
        boolean hasMovedTile = !Arrays.equals(owners, map.owners());
        boolean hasNewTile = false;
        for (int tile = 0; tile < owners.length; tile++) {
            if (map.owners()[tile] != owners[tile]) {
                formerOwners[tile] = owners[tile];
                graceEndNs = nowNs + GRACE_NS;
                hasNewTile |= map.owners()[tile] == self;
            }
        }
        owners = map.owners();
        revision = map.revision();
        scenery.follow(self, owners);
        router = new TileRouter(grid, self, owners, formerOwners, subscribers, scene.sightRadius());
        if (hasMovedTile) {
            possibleStrays.due.addAllBelow(scene.slotCount());
        }
        ghosts.exporter.revisitAll();
        serveStoredEntities(hasNewTile);
    }

    private void serveStoredEntities(boolean hasNewTile) {
        var territory = new PersistentEntities.Territory(
                self,
                (x, y) -> owners[grid.tileAt(x, y)] == self,
                other -> context.view().hasLeft(other));
        persistent.serve(territory, hasNewTile);
    }

    /** Empties the world, since other servers may have refilled its tiles. An avatar is removed with its player. */
    private void giveUpAll() {
        if (self != TileOwners.NOBODY) {
            context.onTilesGivenUp(self);
            context.count(ClusterCounter.LEASE_LOST);
            persistent.letGo();
            scenery.giveUpAll();
            owners = new int[grid.count()];
            Arrays.fill(formerOwners, TileOwners.NOBODY);
            router = new TileRouter(grid, TileOwners.NOBODY, owners, formerOwners, subscribers, scene.sightRadius());
            revision = 0;
        }
        world.players().forEach(player -> player.expel(LEASE_LOST));
        for (int slot = unchecked.first(); slot != SlotSet.END; slot = unchecked.after(slot)) {
            unchecked.remove(slot);
            ClusteredEntity entity = scene.atSlot(slot);
            if (entity != null && entity.owner() == null) {
                entity.remove(/* isDespawned= */ false);
            }
        }
    }

    /** Marks the entities that the next export and the next check for strays must visit. */
    private final class Changes implements EntityChangeListener {
        @Override
        public void onPlaced(ClusteredEntity entity) {
            unchecked.add(entity.slot());
            ghosts.exporter.markChanged(entity);
        }

        @Override
        public void onFieldChanged(ClusteredEntity entity) {
            ghosts.exporter.markFieldsChanged(entity);
        }

        @Override
        public void onOwnerChanged(ClusteredEntity entity) {
            unchecked.add(entity.slot());
        }

        @Override
        public void onRemoved(ClusteredEntity entity, boolean isDespawned) {
            ghosts.onRemoved(entity, isDespawned);
        }
    }
}
