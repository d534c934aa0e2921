package dev.throng.internal.protocol.world;

import dev.throng.world.EffectType;
import dev.throng.world.EntityType;
import dev.throng.world.EventType;
import dev.throng.world.Field;
import dev.throng.world.RequestType;
import dev.throng.world.Schema;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Checks that one schema <em>extends</em> another: it has all of that schema's parts, unchanged and in any order, and
 * perhaps more. Replication thresholds, nimbuses, packet groups and recycling may differ. A schema extends itself.
 */
public final class SchemaExtension {
    private final List<String> faults = new ArrayList<>();

    private SchemaExtension() {}

    /** Returns null if {@code newer} extends {@code older}, and otherwise names the first part that it has changed. */
    public static @Nullable String findFault(Schema older, Schema newer) {
        var check = new SchemaExtension();
        check.compare(older, newer);
        return check.faults.isEmpty() ? null : check.faults.getFirst();
    }

    private void compare(Schema older, Schema newer) {
        require(older.extent() == newer.extent(), "the schema has another extent");
        require(older.step() == newer.step(), "the schema has another step");
        compareParts("the entity type ", older.entities(), newer.entities(), EntityType::name, this::compareTypes);
        compareFields("input", older.input(), newer.input());
        compareParts("the event ", older.events(), newer.events(), EventType::name, (event, other) -> {
            require(event.reliable() == other.reliable(), "the event " + event.name() + " has another reliability");
            compareFields(event.name(), event.fields(), other.fields());
        });
        compareParts("the request ", older.requests(), newer.requests(), RequestType::name, (request, other) -> {
            compareFields(request.name(), request.fields(), other.fields());
            compareFields(request.name() + ".reply", request.replyFields(), other.replyFields());
        });
        compareParts(
                "the effect ",
                older.effects(),
                newer.effects(),
                EffectType::name,
                (effect, other) -> compareFields(effect.name(), effect.fields(), other.fields()));
    }

    private void compareTypes(EntityType older, EntityType newer) {
        String type = "the entity type " + older.name();
        require(older.replication().getClass() == newer.replication().getClass(), type + " has another replication");
        require(older.hasOrientation() == newer.hasOrientation(), type + " has gained or lost its orientation");
        require(older.dimensions() == newer.dimensions(), type + " has another number of dimensions");
        require(older.isAttachable() == newer.isAttachable(), type + " has become or ceased to be attachable");
        require(older.isPersistent() == newer.isPersistent(), type + " has become or ceased to be persistent");
        compareFields(older.name(), older.allFields(), newer.allFields());
        for (Field field : older.allFields()) {
            require(
                    audienceOf(field, older) == audienceOf(field, newer),
                    "the field " + older.name() + "." + field.name() + " has another audience");
        }
    }

    private void compareFields(String owner, List<Field> older, List<Field> newer) {
        String prefix = "the field " + owner + ".";
        compareParts(prefix, older, newer, Field::name, (field, other) -> {
            String name = prefix + field.name();
            require(field.getClass() == other.getClass(), name + " is of another kind");
            if (field instanceof Field.Rows rows && other instanceof Field.Rows otherRows) {
                require(rows.columns().equals(otherRows.columns()), name + " has other columns");
            }
            require(field.equals(other), name + " has another range");
        });
    }

    private <P> void compareParts(
            String prefix, List<P> older, List<P> newer, Function<P, String> nameOf, BiConsumer<P, P> compare) {
        for (P part : older) {
            String name = nameOf.apply(part);
            newer.stream()
                    .filter(other -> nameOf.apply(other).equals(name))
                    .findFirst()
                    .ifPresentOrElse(
                            other -> compare.accept(part, other), () -> faults.add(prefix + name + " is missing"));
        }
    }

    private void require(boolean holds, String fault) {
        if (!holds) {
            faults.add(fault);
        }
    }

    private static int audienceOf(Field field, EntityType type) {
        if (type.sharedFields().contains(field)) {
            return 0;
        }
        if (type.groupFields().contains(field)) {
            return 1;
        }
        return type.ownerFields().contains(field) ? 2 : 3;
    }
}
