package dev.throng.internal.cluster.map;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.throng.world.EffectType;
import dev.throng.world.EntityType;
import dev.throng.world.EventType;
import dev.throng.world.Field;
import dev.throng.world.Replication;
import dev.throng.world.RequestType;
import dev.throng.world.Schema;
import java.util.List;

/** A whole schema as plain records, which can be compared and written as JSON. It has what clients are not sent, too. */
record SchemaDescription(
        double extent,
        double step,
        List<Type> entities,
        List<Field> input,
        List<EventType> events,
        List<RequestType> requests,
        List<EffectType> effects) {
    record Type(
            String name,
            Replication replication,
            int dimensions,
            boolean oriented,
            boolean attachable,
            boolean persistent,
            List<Field> shared,
            List<Field> group,
            List<Field> owner,
            List<Field> server) {
        static Type of(EntityType type) {
            List<Field> all = type.allFields();
            int sentCount = type.sharedFields().size()
                    + type.groupFields().size()
                    + type.ownerFields().size();
            return new Type(
                    type.name(),
                    type.replication(),
                    type.dimensions(),
                    type.hasOrientation(),
                    type.isAttachable(),
                    type.isPersistent(),
                    type.sharedFields(),
                    type.groupFields(),
                    type.ownerFields(),
                    all.subList(sentCount, all.size()));
        }

        EntityType toType() {
            EntityType type = new EntityType(name, replication)
                    .withFields(shared.toArray(Field[]::new))
                    .withGroupFields(group.toArray(Field[]::new))
                    .withOwnerFields(owner.toArray(Field[]::new))
                    .withServerFields(server.toArray(Field[]::new));
            type = dimensions == 3 ? type.inThreeDimensions() : type;
            type = oriented ? type.withOrientation() : type;
            type = attachable ? type.attachable() : type;
            return persistent ? type.persistent() : type;
        }
    }

    @JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME, property = "kind")
    private interface NamedByKind {}

    static SchemaDescription of(Schema schema) {
        return new SchemaDescription(
                schema.extent(),
                schema.step(),
                schema.entities().stream().map(Type::of).toList(),
                schema.input(),
                schema.events(),
                schema.requests(),
                schema.effects());
    }

    /** Has a mapper tell the kinds of field, and of replication, apart. */
    static ObjectMapper configure(ObjectMapper json) {
        for (Class<?> sealed : List.of(Field.class, Replication.class)) {
            json.addMixIn(sealed, NamedByKind.class).registerSubtypes(sealed.getPermittedSubclasses());
        }
        return json;
    }

    Schema toSchema() {
        return new Schema(extent, step)
                .withEntities(entities.stream().map(Type::toType).toArray(EntityType[]::new))
                .withInput(input.toArray(Field[]::new))
                .withEvents(events.toArray(EventType[]::new))
                .withRequests(requests.toArray(RequestType[]::new))
                .withEffects(effects.toArray(EffectType[]::new));
    }
}
