package dev.throng.internal.server.tick.save;

import static java.util.Objects.requireNonNull;

import dev.throng.game.Entity;
import dev.throng.internal.server.db.DatabaseWorker;
import dev.throng.internal.server.db.EntityHolder;
import dev.throng.internal.server.db.EntityLoadStep;
import dev.throng.internal.server.db.EntityRow;
import dev.throng.internal.server.db.EntityWrites;
import dev.throng.internal.server.db.HeldSaves;
import dev.throng.internal.server.spi.ClusteredEntity;
import dev.throng.internal.server.spi.PersistentEntities;
import dev.throng.internal.server.tick.player.JoinAnswer;
import dev.throng.internal.server.tick.player.PendingWork;
import dev.throng.internal.server.tick.player.WorldContext;
import dev.throng.internal.server.tick.scene.HostedScene;
import dev.throng.internal.server.tick.scene.PersistenceListener;
import dev.throng.net.EndReason;
import dev.throng.net.Ending;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.agrona.collections.Long2ObjectHashMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The persistent entities of one zone, on its tick thread. It keeps the scene and the database in step, through an
 * {@link EntityLoader} and an {@link EntityWriter}. Where they disagree about an entity's epoch, the database is right.
 */
final class EntitySaves implements PersistenceListener, EntityLoader.Listener {
    private static final Logger LOG = LoggerFactory.getLogger("throng");
    private static final String LOADING = "starting: loading persistent entities";
    private static final String REFUSED = "another server of this database has the persistent entities";
    private static final Ending ELSEWHERE =
            new Ending(EndReason.OVERLOADED, "another server has this world; try again later");

    /** The territory of a server that is in no cluster. */
    private static final PersistentEntities.Territory EVERYWHERE =
            new PersistentEntities.Territory(0, (_, _) -> true, _ -> false);

    final HeldEntities entities;
    final EntityWriter writer;

    /** By id. These are never written, but a transaction can name their rows. */
    final Long2ObjectHashMap<HeldEntity> ghosts = new Long2ObjectHashMap<>();

    /** Hears of an entity whose ghosts are out of date. */
    Consumer<ClusteredEntity> onNewEpoch = _ -> {};

    private final WorldContext world;
    private final DatabaseWorker database;
    private final HostedScene scene;
    private final HeldSaves.Hold hold;
    private final EntityRestorer restorer;
    private final Predicate<Entity> isInTransaction;
    private final Consumer<Ending> expelAll;

    /** Null while this server serves no part of the zone. */
    private @Nullable EntityLoader loader;

    private boolean hasBeenRefused;
    private boolean isClosed;

    /** Whether the zone has moved, and is let go of once no transaction's answer is awaited. */
    boolean isLeaving;

    /** Call it once the game has been made. The persistent entities that it has spawned are the zone's seeds. */
    EntitySaves(
            WorldContext world,
            DatabaseWorker database,
            HostedScene scene,
            Predicate<Entity> isInTransaction,
            Consumer<Ending> expelAll) {
        this.world = world;
        this.database = database;
        this.scene = scene;
        this.isInTransaction = isInTransaction;
        this.expelAll = expelAll;
        entities = new HeldEntities(world.address.toString());
        hold = database.held().holdEntities(world.address.toString());
        writer = new EntityWriter(world, database, hold, entities, this::onConflict);
        restorer = new EntityRestorer(world, scene, database.version());
        seed();
        scene.setPersistenceListener(this);
        world.setPending(PendingWork.ENTITY_SAVES, true);
        if (world.cluster == null) {
            serve(EVERYWHERE, /* hasNewTile= */ true);
        }
    }

    void serve(PersistentEntities.Territory territory, boolean hasNewTile) {
        if (isLeaving && requireNonNull(loader).territory().member() != territory.member()) {
            letGo();
        }
        isLeaving = false;
        if (loader == null) {
            removeUnsaved();
            entities.renewHolder(territory.member());
            loader = new EntityLoader(world, database, entities, territory, this);
            // A cluster's tiles come and go, so its game must expect a zone that is partly there.
            world.setPending(PendingWork.FIRST_LOAD, world.cluster == null);
            hasBeenRefused = false;
            hold.setUnreadiness(LOADING);
        } else {
            loader.setTerritory(territory, hasNewTile);
        }
    }

    boolean isServing() {
        return loader != null;
    }

    /** Null while a joining player must wait. */
    @Nullable
    JoinAnswer admission() {
        if (loader != null && loader.isRefused()) {
            return new JoinAnswer(ELSEWHERE);
        }
        boolean waits =
                (loader != null && loader.isLoading()) || database.held().unreadiness() != null;
        // While the database is in trouble, the player is refused for that.
        return waits && database.trouble() == null ? null : JoinAnswer.ACCEPTED;
    }

    void step() {
        if (loader == null) {
            return;
        }
        loader.step();
        if (loader.isEnrolled()) {
            writer.step();
        } else if (loader.isRefused() && !hasBeenRefused) {
            hasBeenRefused = true;
            hold.setUnreadiness(REFUSED);
            LOG.warn("{} waits, because {}", world.address, REFUSED);
        }
    }

    void letGo() {
        isLeaving = false;
        if (loader != null) {
            writer.writeLast();
            loader.close();
            loader = null;
            hold.setUnreadiness(null);
            entities.copyOfAll().forEach(held -> discard(held, /* isDespawned= */ false));
        }
    }

    /** Makes the last writes, once the game has stopped. It is called again after callbacks, which may change more. */
    void close() {
        if (loader != null && (!isClosed || writer.hasChanges())) {
            loader.close();
            writer.writeLast();
        }
        isClosed = true;
        hold.end();
    }

    /** Starts to hold an entity that is in the scene. An older copy of it gives way. */
    void hold(HeldEntity held) {
        HeldEntity older = entities.find(held.key);
        if (older != null) {
            discard(older, /* isDespawned= */ false);
        }
        entities.add(held);
    }

    /** If the entity has been loaded here since it was handed off, the copy that arrives is the older one. */
    void onHandedOver(HeldEntity held, PersistentEntities.SentAs sentAs) {
        HeldEntity loaded = entities.find(held.key);
        if (loaded != null && loaded.epoch > held.epoch) {
            held.entity.remove(/* isDespawned= */ false);
        } else if (loader != null) {
            hold(held);
            writer.markUrgent(held);
            if (!restorer.tryUpgrade(held, sentAs) && held.entity.exists()) {
                // The row stays in transit, as the old server wrote it, until a sweep finds it.
                discard(held, /* isDespawned= */ false);
            }
        }
    }

    /** Stops holding an entity, and leaves its row as it is. */
    void forget(HeldEntity held) {
        writer.unmark(held);
        entities.remove(held);
    }

    @Override
    public void onSpawned(ClusteredEntity entity) {
        if (loader != null) {
            var held = new HeldEntity(entity, entities.nextKey());
            held.isInserted = false;
            held.isStored = false;
            entities.add(held);
            writer.markUrgent(held);
        }
    }

    @Override
    public void onChanged(ClusteredEntity entity) {
        HeldEntity held = entities.find(entity);
        if (held != null) {
            writer.markChanged(held);
        }
    }

    @Override
    public void onRemoved(ClusteredEntity entity) {
        ghosts.remove(entity.id());
        HeldEntity held = entities.find(entity);
        if (held != null) {
            forget(held);
            writer.delete(held);
        }
    }

    @Override
    public void onClaimed(List<EntityRow> rows) {
        for (EntityRow row : rows) {
            HeldEntity held = restorer.tryRestore(row);
            if (held != null && !held.entity.exists()) {
                // The upgrade has despawned it.
                writer.delete(held);
            } else if (held != null) {
                hold(held);
                writer.measure(row);
                if (row.version() < database.version()) {
                    writer.markChanged(held);
                }
                world.game.onLoad(held.entity);
            } else if (world.cluster != null) {
                // A server of another release may be able to load it, once that server has the tile.
                requireNonNull(loader).passOver(row.key());
                writer.giveBack(row);
            }
        }
    }

    @Override
    public void onRevoked() {
        LOG.warn("another server took this one for dead, so {} lets go of its persistent entities", world.address);
        PersistentEntities.Territory territory = requireNonNull(loader).territory();
        boolean wasLeaving = isLeaving;
        if (world.cluster == null) {
            expelAll.accept(ELSEWHERE);
        }
        letGo();
        if ((world.cluster == null || world.cluster.keepsLeaseWhenRevoked()) && !wasLeaving) {
            serve(territory, /* hasNewTile= */ true);
        }
    }

    @Override
    public void onNotice(String key) {
        HeldEntity held = entities.find(key);
        if (held != null) {
            writer.markUrgent(held);
        }
    }

    @Override
    public void onSweepDone() {
        restorer.report();
        if (!requireNonNull(loader).isLoading()) {
            world.setPending(PendingWork.FIRST_LOAD, false);
            hold.setUnreadiness(null);
        }
    }

    private void seed() {
        List<EntityRow> rows = new ArrayList<>();
        for (ClusteredEntity entity : copyOfPersistent()) {
            var held = new HeldEntity(entity, entities.nextKey());
            rows.add(held.nextRow(entity, EntityHolder.NOBODY, database.version()));
            entity.despawn();
        }
        if (!rows.isEmpty()) {
            database.loadEntities(new EntityLoadStep.Seed(world.address.toString(), rows), storedCount -> {
                if (storedCount > 0) {
                    LOG.info("stored the first {} persistent entities of {}", storedCount, world.address);
                }
            });
        }
    }

    /** What the game spawned while another server had the zone has no row, so it would lose all that is put in it. */
    private void removeUnsaved() {
        copyOfPersistent().forEach(Entity::despawn);
    }

    /** The scene's entities of persistent types, without ghosts. */
    private List<ClusteredEntity> copyOfPersistent() {
        return scene.schema().kinds.stream()
                .filter(kind -> kind.type().isPersistent())
                .flatMap(kind -> scene.all(kind.type()).stream())
                .map(ClusteredEntity.class::cast)
                .toList();
    }

    /** If one of this server's own transactions may have caused the conflict, the write is simply made again. */
    private void onConflict(EntityWrites.Conflict conflict) {
        HeldEntity held = entities.find(conflict.update().key());
        EntityRow current = conflict.current();
        if (held == null) {
            return;
        }
        if (held.epoch != conflict.update().epoch() || isInTransaction.test(held.entity)) {
            writer.markUrgent(held);
            return;
        }
        if (current == null || current.holder() != entities.holder().id()) {
            discard(held, /* isDespawned= */ current == null);
            return;
        }
        takeUpFields(held, current);
    }

    /** Another server's transaction has changed the fields, through a ghost. */
    private void takeUpFields(HeldEntity held, EntityRow current) {
        SavedValues stored;
        try {
            stored = SavedValuesCodec.read(current.fields());
        } catch (IllegalArgumentException _) {
            // Writing the entity as it is here could undo that transaction.
            LOG.error(
                    "{} of {} is removed, since its stored fields are damaged; its row {} stays as it is",
                    held.entity,
                    world.address,
                    held.key);
            discard(held, /* isDespawned= */ false);
            return;
        }
        held.epoch = current.epoch();
        stored.copyTo(held.entity, held.entity.kind().type().allFields());
        held.keepUnmatched(stored);
        writer.markChanged(held);
        onNewEpoch.accept(held.entity);
    }

    private void discard(HeldEntity held, boolean isDespawned) {
        forget(held);
        held.entity.setOwner(null);
        held.entity.remove(isDespawned);
    }
}
