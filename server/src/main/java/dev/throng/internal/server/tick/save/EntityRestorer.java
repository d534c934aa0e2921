package dev.throng.internal.server.tick.save;

import dev.throng.internal.protocol.world.CompiledSchema;
import dev.throng.internal.server.db.EntityRow;
import dev.throng.internal.server.shared.frame.EntityIds;
import dev.throng.internal.server.spi.ClusteredEntity;
import dev.throng.internal.server.spi.PersistentEntities;
import dev.throng.internal.server.tick.player.WorldContext;
import dev.throng.internal.server.tick.scene.HostedScene;
import dev.throng.world.Field;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Turns stored rows into entities of the game's present schema, on the tick thread. An entity that would lose a value
 * is not loaded, so its row stays as it is for a later release. Whatever does not match is logged.
 */
final class EntityRestorer {
    private static final Logger LOG = LoggerFactory.getLogger("throng");

    /** How many different problems one line of the log names. */
    private static final int PROBLEMS_MAX = 32;

    private final WorldContext world;
    private final HostedScene scene;
    private final int version;
    private final Map<String, CompiledSchema.Kind> kinds;

    /** How many entities have had each problem since the last report. */
    private final Map<String, Integer> leftOut = new TreeMap<>();

    private final Map<String, Integer> withUnmatched = new TreeMap<>();

    EntityRestorer(WorldContext world, HostedScene scene, int version) {
        this.world = world;
        this.scene = scene;
        this.version = version;
        kinds = scene.schema().kinds.stream()
                .filter(kind -> kind.type().isPersistent())
                .collect(Collectors.toMap(kind -> kind.type().name(), kind -> kind));
    }

    /** Adds the entity to the scene, or else returns null. */
    @Nullable
    HeldEntity tryRestore(EntityRow row) {
        CompiledSchema.Kind kind = kinds.get(row.type());
        if (kind == null) {
            count(leftOut, row, "the game has no such persistent type");
            return null;
        }
        if (row.version() > version) {
            count(leftOut, row, "saved by the newer version " + row.version());
            return null;
        }
        if (row.version() < 1) {
            count(leftOut, row, "the stored version is damaged");
            return null;
        }
        if (!scene.tryMakeRoom()) {
            count(leftOut, row, "the scene is full, at " + EntityIds.SLOTS_MAX + " entities");
            return null;
        }
        var held = new HeldEntity(scene.add(0, kind), row.key());
        held.epoch = row.epoch();
        held.revision = row.revision();
        String problem = fill(held, row);
        if (problem != null) {
            count(leftOut, row, problem);
            if (held.entity.exists()) {
                held.entity.despawn();
            }
        }
        return problem == null ? held : null;
    }

    /** Brings an entity that was handed off up to this release. Returns false if only the database is to keep it. */
    boolean tryUpgrade(HeldEntity held, PersistentEntities.SentAs sentAs) {
        if (sentAs.saveVersion() > version || !held.hasAllFieldsOf(sentAs.type())) {
            return false;
        }
        if (sentAs.saveVersion() == version) {
            held.takeUpUnmatched();
            return true;
        }
        SavedValues saved = SavedValues.of(held.entity, sentAs.type().allFields());
        if (held.unmatched != null) {
            saved.byName.putAll(held.unmatched.byName);
        }
        held.takeUpUnmatched();
        boolean hasReturned = world.game.upgradeEntity(sentAs.saveVersion(), version, held.entity, saved);
        held.keepUnmatched(saved);
        return hasReturned;
    }

    void report() {
        if (!leftOut.isEmpty()) {
            LOG.error(
                    "stored entities of {} are not loaded, and stay in the database as they are: {}",
                    world.address,
                    take(leftOut));
        }
        if (!withUnmatched.isEmpty()) {
            LOG.warn(
                    "stored entities of {} have fields that their types lack, whose values stay in the database: {}",
                    world.address,
                    take(withUnmatched));
        }
    }

    /** Returns what keeps the entity from being loaded, or null. */
    private @Nullable String fill(HeldEntity held, EntityRow row) {
        ClusteredEntity entity = held.entity;
        SavedValues saved;
        try {
            SavedPose.read(row, entity);
        } catch (IllegalArgumentException _) {
            return "the position is outside the world, or the pose does not fit the type";
        }
        try {
            saved = SavedValuesCodec.read(row.fields());
        } catch (IllegalArgumentException _) {
            return "the stored fields are damaged";
        }
        List<Field> fields = entity.kind().type().allFields();
        List<String> misfits = saved.copyTo(entity, fields);
        if (row.version() < version && !world.game.upgradeEntity(row.version(), version, entity, saved)) {
            return "upgradeEntity threw";
        }
        misfits.removeIf(saved::wasRead);
        if (!misfits.isEmpty() && entity.exists()) {
            return "the values of " + misfits + " do not fit; raise saveVersion, and read them in upgradeEntity";
        }
        SavedValues unmatched = saved.unmatchedBy(fields);
        unmatched.byName.keySet().forEach(name -> count(withUnmatched, row, name));
        held.unmatched = unmatched.byName.isEmpty() ? null : unmatched;
        return null;
    }

    private static void count(Map<String, Integer> counts, EntityRow row, String detail) {
        String problem = row.type() + " (" + detail + ")";
        counts.merge(
                counts.size() < PROBLEMS_MAX || counts.containsKey(problem) ? problem : "other kinds", 1, Integer::sum);
    }

    private static String take(Map<String, Integer> counts) {
        String text = counts.entrySet().stream()
                .map(each -> each.getValue() + " of " + each.getKey())
                .collect(Collectors.joining(", "));
        counts.clear();
        return text;
    }
}
