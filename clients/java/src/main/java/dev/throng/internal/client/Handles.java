package dev.throng.internal.client;

import dev.throng.internal.protocol.world.BitReader;
import dev.throng.internal.protocol.world.Catalogue;
import dev.throng.internal.protocol.world.Fields;
import dev.throng.internal.protocol.world.WorldWire;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Decodes snapshots into entities. Each record is read whole, and is applied unless its handle has had newer news. */
final class Handles {
    /** Hears of each record that was applied. */
    interface Changes {
        void onEntered(MirroredEntity entity);

        void onUpdated(MirroredEntity entity);

        void onLeft(MirroredEntity entity);

        /** The avatar's state after the packet's input. */
        void onAvatar(MirroredEntity entity);
    }

    private final WorldMirror world;
    private final Catalogue catalogue;
    private final Changes changes;
    private final Desk desk;
    private final IdTable ids = new IdTable();
    private @Nullable MirroredEntity[] entities = new MirroredEntity[64];
    private long[] newsTicks = new long[64];

    Handles(WorldMirror world, Changes changes) {
        this.world = world;
        this.changes = changes;
        catalogue = world.catalogue;
        desk = world.desk;
    }

    void read(BitReader in, long tick) {
        for (int operation = (int) in.bits(2); operation != WorldWire.END; operation = (int) in.bits(2)) {
            int handle = in.below(WorldWire.HANDLES_MAX, WorldWire.HANDLE_ORDER);
            if (handle >= entities.length) {
                entities = Arrays.copyOf(entities, 2 * handle);
                newsTicks = Arrays.copyOf(newsTicks, 2 * handle);
            }
            boolean isNews = tick >= newsTicks[handle] && !in.failed();
            newsTicks[handle] = isNews ? tick : newsTicks[handle];
            if (operation != WorldWire.LEAVE) {
                readEntity(in, handle, operation == WorldWire.ENTER, isNews, tick);
            } else if (isNews) {
                clear(handle);
            }
        }
    }

    @Nullable
    MirroredEntity find(long id) {
        int handle = ids.find(id);
        return handle < 0 ? null : entities[handle];
    }

    void clearAll() {
        for (int handle = 0; handle < entities.length; handle++) {
            clear(handle);
            newsTicks[handle] = 0;
        }
    }

    private void readEntity(BitReader in, int handle, boolean enters, boolean isNews, long tick) {
        int kindIndex = in.below(catalogue.kinds.size(), enters ? 1 : 0);
        long id = enters ? in.id() : 0;
        int role = (int) in.bits(enters ? 2 : 1);
        if (in.failed()) {
            return;
        }
        Catalogue.Kind kind = catalogue.kinds.get(kindIndex);
        MirroredEntity known = entities[handle];
        boolean isKnown = known != null && known.kind.index() == kindIndex && (!enters || known.id() == id);
        if (isNews && !isKnown && (!enters || ids.find(id) >= 0)) {
            in.fail();
            return;
        }
        MirroredEntity entity = !isNews ? null : isKnown ? known : desk.entityFor(world, id, kind);
        boolean moves = readBody(in, kind, enters, role != WorldWire.OTHERS, entity, tick);
        if (entity == null || in.failed()) {
            return;
        }
        entity.updatedTick = tick;
        entity.role = enters ? role : entity.role;
        if (isKnown) {
            changes.onUpdated(entity);
        } else {
            clear(handle);
            entities[handle] = entity;
            ids.add(id, handle);
            changes.onEntered(entity);
        }
        if (moves && entity.role == WorldWire.AVATAR) {
            changes.onAvatar(entity);
        }
    }

    /** Returns whether there was motion in it. */
    private boolean readBody(
            BitReader in,
            Catalogue.Kind kind,
            boolean enters,
            boolean owned,
            @Nullable MirroredEntity entity,
            long tick) {
        boolean moves = enters || in.flag();
        if (moves) {
            desk.keyframe.read(tick, kind.dimensions(), catalogue.space, in);
            boolean hasGoal = kind.hasGoals() && in.flag();
            if (hasGoal) {
                desk.goal.read(tick, kind.dimensions(), catalogue.space, in);
            }
            if (entity != null) {
                entity.onMotion(desk.keyframe, hasGoal ? desk.goal : null);
            }
        }
        Fields fields = entity != null ? entity : desk.discarded;
        if (enters || entity == null) {
            fields.reset(kind.layout());
        }
        for (int index = in.flag() ? 0 : Integer.MAX_VALUE; index < kind.visibleCount(owned); index++) {
            if (in.flag()) {
                fields.read(index, in);
            }
        }
        return moves;
    }

    private void clear(int handle) {
        MirroredEntity entity = entities[handle];
        entities[handle] = null;
        if (entity != null) {
            ids.remove(handle);
            changes.onLeft(entity);
        }
    }
}
