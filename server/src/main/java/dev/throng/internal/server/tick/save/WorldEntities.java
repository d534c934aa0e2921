package dev.throng.internal.server.tick.save;

import static java.util.Objects.requireNonNull;

import dev.throng.game.Entity;
import dev.throng.internal.protocol.world.BitReader;
import dev.throng.internal.protocol.world.BitWriter;
import dev.throng.internal.server.db.DatabaseWorker;
import dev.throng.internal.server.db.EntityHolder;
import dev.throng.internal.server.spi.ClusteredEntity;
import dev.throng.internal.server.spi.PersistentEntities;
import dev.throng.internal.server.tick.player.JoinAnswer;
import dev.throng.internal.server.tick.player.WorldContext;
import dev.throng.internal.server.tick.scene.HostedScene;
import dev.throng.net.Ending;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What storage knows of a world's entities: which are in a transaction and, in a zone, which are saved. It belongs to
 * the tick thread.
 *
 * <p>A handoff needs no answer from the database. The old server writes the entity as in transit, and the new one
 * writes a later revision as its own, in either order.
 */
final class WorldEntities implements PersistentEntities {
    private final @Nullable HostedScene scene;
    final DatabaseWorker database;

    /** The ids of the entities whose transaction the database has yet to answer. */
    final Set<Long> frozenIds = new HashSet<>();

    /** Null in an instance, in a game with no persistent type, and until the game has been made. */
    @Nullable
    EntitySaves saves;

    Consumer<ClusteredEntity> askToCheck = _ -> {};

    WorldEntities(@Nullable HostedScene scene, DatabaseWorker database) {
        this.scene = scene;
        this.database = database;
    }

    void onGameCreated(WorldContext world, Consumer<Ending> expelAll) {
        if (scene != null
                && !world.address.isInstance()
                && scene.schema().kinds.stream().anyMatch(kind -> kind.type().isPersistent())) {
            saves = new EntitySaves(world, database, scene, entity -> frozenIds.contains(entity.id()), expelAll);
        }
    }

    HostedScene scene() {
        if (scene == null) {
            throw new IllegalStateException("this game has no scene, because its provider has no schema");
        }
        return scene;
    }

    /** Null while a joining player must wait. */
    @Nullable
    JoinAnswer admission() {
        return saves == null ? JoinAnswer.ACCEPTED : saves.admission();
    }

    void step() {
        if (isLeaving() && frozenIds.isEmpty()) {
            letGo();
        }
        requireNonNull(saves).step();
    }

    /** While this is true no transaction may freeze an entity, or the zone might never be let go of. */
    boolean isLeaving() {
        return saves != null && saves.isLeaving;
    }

    /** Makes the last writes, once the game has stopped. */
    void close() {
        if (saves != null) {
            saves.close();
        }
    }

    /** Checks the entities that a game names for a transaction, and drops repeats. */
    List<ClusteredEntity> checkForTransaction(List<Entity> entities) {
        if (entities.size() > TransactionEntities.ENTITIES_MAX) {
            throw new IllegalArgumentException("a transaction names at most " + TransactionEntities.ENTITIES_MAX
                    + " entities, not " + entities.size());
        }
        List<ClusteredEntity> checked = entities.stream()
                .distinct()
                .map(entity -> scene().requireOfScene(entity))
                .toList();
        for (ClusteredEntity entity : checked) {
            if (entity.kind().type().isRecycled()) {
                throw new IllegalArgumentException(
                        entity + " is of a recycled type, so a transaction cannot keep it until its turn");
            }
        }
        return checked;
    }

    /** Null for an entity that has no row, and is to get none. */
    @Nullable
    HeldEntity find(ClusteredEntity entity) {
        if (saves == null) {
            return null;
        }
        return entity.isGhost() ? saves.ghosts.get(entity.id()) : saves.entities.find(entity);
    }

    /** Whether it is a ghost whose row this server's game could misread, or would write without some of its fields. */
    boolean isOfAnotherRelease(ClusteredEntity entity) {
        HeldEntity held = entity.exists() ? find(entity) : null;
        return held != null && held.isOfAnotherRelease;
    }

    /** After a transaction's conflict, brings its entities up to the database, and then runs the action. */
    void refresh(List<ClusteredEntity> entities, Runnable action) {
        if (saves == null || entities.isEmpty()) {
            action.run();
            return;
        }
        for (ClusteredEntity entity : entities) {
            HeldEntity held = entity.exists() ? find(entity) : null;
            if (held != null && entity.isGhost()) {
                askToCheck.accept(entity);
            } else if (held != null) {
                saves.writer.write(held, saves.entities.holder().id());
            }
        }
        saves.writer.submitAndThen(action);
    }

    @Override
    public void serve(Territory territory, boolean hasNewTile) {
        if (saves != null) {
            saves.serve(territory, hasNewTile);
        }
    }

    @Override
    public void letGo() {
        if (saves != null) {
            saves.letGo();
        }
    }

    @Override
    public void letGoAfterTransactions() {
        if (saves != null) {
            saves.isLeaving = saves.isServing();
        }
    }

    @Override
    public boolean canHandOff(ClusteredEntity entity) {
        if (saves == null && frozenIds.isEmpty()) {
            return true;
        }
        ClusteredEntity root = entity;
        for (ClusteredEntity above = root.parent(); above != null && !above.isGhost(); above = root.parent()) {
            root = above;
        }
        List<ClusteredEntity> group = new ArrayList<>();
        root.collectAttached(group);
        return group.stream().allMatch(this::isFree);
    }

    @Override
    public void writeHandoff(ClusteredEntity entity, BitWriter out) {
        HeldEntity held = find(entity);
        if (saves != null && held != null) {
            saves.writer.write(held, EntityHolder.IN_TRANSIT);
            writeGhost(entity, out);
            saves.forget(held);
            saves.ghosts.put(entity.id(), held);
        } else {
            writeGhost(entity, out);
        }
    }

    @Override
    public void readHandoff(ClusteredEntity entity, SentAs sentAs, BitReader in) {
        if (entity.kind().type().isPersistent() && in.flag()) {
            requireNonNull(saves).ghosts.remove(entity.id());
            HeldEntity held = HeldEntity.read(in).apply(entity);
            if (!in.failed()) {
                saves.onHandedOver(held, sentAs);
            }
        }
    }

    @Override
    public void writeGhost(ClusteredEntity entity, BitWriter out) {
        if (entity.kind().type().isPersistent()) {
            HeldEntity held = find(entity);
            out.flag(held != null);
            if (held != null) {
                held.write(out);
            }
        }
    }

    @Override
    public Consumer<ClusteredEntity> readGhost(SentAs sentAs, BitReader in) {
        if (!sentAs.type().isPersistent() || !in.flag()) {
            return _ -> {};
        }
        Function<ClusteredEntity, HeldEntity> row = HeldEntity.read(in);
        return ghost -> {
            HeldEntity held = row.apply(ghost);
            held.isOfAnotherRelease = sentAs.saveVersion() != database.version() || !held.hasAllFieldsOf(sentAs.type());
            held.takeUpUnmatched();
            requireNonNull(saves).ghosts.put(ghost.id(), held);
        };
    }

    @Override
    public void check(ClusteredEntity entity) {
        HeldEntity held = find(entity);
        if (saves != null && held != null) {
            saves.writer.hurry(held);
        }
    }

    @Override
    public void setListeners(Consumer<ClusteredEntity> onNewEpoch, Consumer<ClusteredEntity> askToCheck) {
        this.askToCheck = askToCheck;
        if (saves != null) {
            saves.onNewEpoch = onNewEpoch;
        }
    }

    private boolean isFree(ClusteredEntity entity) {
        HeldEntity held = find(entity);
        return !frozenIds.contains(entity.id()) && (held == null || (held.isStored && database.trouble() == null));
    }
}
