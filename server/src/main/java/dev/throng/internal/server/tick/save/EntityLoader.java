package dev.throng.internal.server.tick.save;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.throng.internal.server.db.DatabaseWorker;
import dev.throng.internal.server.db.EntityHolder;
import dev.throng.internal.server.db.EntityLoadStep;
import dev.throng.internal.server.db.EntityRow;
import dev.throng.internal.server.spi.PersistentEntities;
import dev.throng.internal.server.tick.player.WorldContext;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Makes a zone a holder of persistent entities, and then keeps looking for those in its territory that no live server
 * holds. Each such look is a <em>sweep</em>. It belongs to the tick thread.
 */
final class EntityLoader {
    private static final long SWEEP_PAUSE_NS = SECONDS.toNanos(2);

    /** What a sweep finds out. */
    interface Listener {
        void onClaimed(List<EntityRow> rows);

        /** Another server took this one for dead, and has some of its entities. */
        void onRevoked();

        /** Another server's transaction has written an entity, through its ghost. */
        void onNotice(String key);

        void onSweepDone();
    }

    private final WorldContext world;
    private final DatabaseWorker database;
    private final HeldEntities entities;
    private final EntityHolder holder;
    private final Listener listener;
    private PersistentEntities.Territory territory;

    /** The entities that were between two servers at the last sweep. One that is still so has been lost on the way. */
    private Set<EntityLoadStep.Found> wereInTransit = Set.of();

    private Set<EntityLoadStep.Found> areInTransit = new HashSet<>();

    /** The keys of the rows that this server could not load, and has given back. */
    private final Set<String> passedOver = new HashSet<>();

    private long nextSweepNs = Long.MIN_VALUE;
    private boolean isSweeping;
    private boolean isEnrolled;
    private boolean isRefused;
    private boolean isLoading = true;
    private boolean isClosed;

    EntityLoader(
            WorldContext world,
            DatabaseWorker database,
            HeldEntities entities,
            PersistentEntities.Territory territory,
            Listener listener) {
        this.world = world;
        this.database = database;
        this.entities = entities;
        this.territory = territory;
        this.listener = listener;
        holder = entities.holder();
        fenceFormerOwners();
    }

    /** Whether stored entities that players should find are still to come. */
    boolean isLoading() {
        return isLoading;
    }

    /** Whether this server is in no cluster, and must wait for another to let go. */
    boolean isRefused() {
        return isRefused;
    }

    boolean isEnrolled() {
        return isEnrolled;
    }

    PersistentEntities.Territory territory() {
        return territory;
    }

    void setTerritory(PersistentEntities.Territory next, boolean hasNewTile) {
        territory = next;
        if (hasNewTile) {
            isLoading = true;
            nextSweepNs = Long.MIN_VALUE;
            fenceFormerOwners();
        }
    }

    void step() {
        if (!isSweeping && world.nowNs >= nextSweepNs) {
            isSweeping = true;
            nextSweepNs = Long.MAX_VALUE;
            boolean isFrozen = world.cluster != null && !world.cluster.hasEtcd();
            submit(new EntityLoadStep.Survey(holder, !isEnrolled, isFrozen), this::onSurveyed);
        }
    }

    void passOver(String key) {
        passedOver.add(key);
    }

    /** Ignores the answers that are still to come. */
    void close() {
        isClosed = true;
    }

    /** A server that was removed while it was cut off may not know it. This comes before any write in its tiles. */
    private void fenceFormerOwners() {
        if (holder.member() != 0) {
            submit(new EntityLoadStep.Fence(holder.world(), territory.hasLeft()), _ -> {});
        }
    }

    private void onSurveyed(EntityLoadStep.Holders holders) {
        isRefused = !holders.isHolder() && !isEnrolled;
        if (isRefused) {
            isSweeping = false;
            nextSweepNs = world.nowNs + CharacterLoader.CLAIM_PAUSE_NS;
        } else if (holders.isHolder()) {
            isEnrolled = true;
            holders.noticedKeys().forEach(listener::onNotice);
            Iterator<EntityLoadStep.Other> gone = holders.others().stream()
                    .filter(other -> !other.isActive()
                            || (other.member() != 0 && territory.hasLeft().test(other.member())))
                    .toList()
                    .iterator();
            findNext(gone);
        } else {
            listener.onRevoked();
        }
    }

    private void findNext(Iterator<EntityLoadStep.Other> gone) {
        if (gone.hasNext()) {
            find(gone.next().id(), "", () -> findNext(gone));
            return;
        }
        isSweeping = false;
        wereInTransit = areInTransit;
        areInTransit = new HashSet<>();
        // Otherwise the territory has grown during the sweep, and the next one is due at once.
        if (nextSweepNs == Long.MAX_VALUE) {
            nextSweepNs = world.nowNs + SWEEP_PAUSE_NS;
            isLoading = false;
        }
        listener.onSweepDone();
    }

    /** The next page is sought while this one is claimed. The answers come in the order of the jobs. */
    private void find(long former, String after, Runnable onDone) {
        submit(new EntityLoadStep.Find(holder.world(), former, after), page -> {
            List<EntityLoadStep.Found> wanted = page.entities().stream()
                    .filter(found -> wants(former, found))
                    .toList();
            if (!wanted.isEmpty()) {
                submit(new EntityLoadStep.Claim(holder, former, wanted), rows -> {
                    listener.onClaimed(rows);
                    if (page.isLast()) {
                        onDone.run();
                    }
                });
            }
            if (!page.isLast()) {
                find(former, page.entities().getLast().key(), onDone);
            } else if (wanted.isEmpty()) {
                onDone.run();
            }
        });
    }

    private boolean wants(long former, EntityLoadStep.Found found) {
        if (!territory.area().contains(found.x(), found.y()) || passedOver.contains(found.key())) {
            return false;
        }
        if (former != EntityHolder.IN_TRANSIT) {
            return true;
        }
        areInTransit.add(found);
        return entities.find(found.key()) == null && (holder.member() == 0 || wereInTransit.contains(found));
    }

    private <R> void submit(EntityLoadStep<R> step, Consumer<R> onDone) {
        database.loadEntities(step, world.later(result -> {
            if (!isClosed) {
                onDone.accept(result);
            }
        }));
    }
}
