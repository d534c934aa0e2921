package dev.throng.testkit.scenarios;

import dev.throng.world.EntityType;
import dev.throng.world.EventType;
import dev.throng.world.Field;
import dev.throng.world.Replication;
import dev.throng.world.RequestType;
import dev.throng.world.Schema;
import java.util.List;
import java.util.stream.Stream;

/** What a later release adds to a {@link ScenarioGame}. Each new part comes before the old ones, so that no index stays. */
final class LaterRelease {
    static final Field.Whole RANK = new Field.Whole("rank", 0, 99);
    static final EntityType WISP = new EntityType("wisp", new Replication.FullState()).withFields(RANK);
    static final EventType CHIME = EventType.reliable("chime", RANK);

    private LaterRelease() {}

    static Schema schemaAfter(Schema earlier) {
        return new Schema(earlier.extent(), earlier.step())
                .withEntities(WISP)
                .withEntities(
                        earlier.entities().stream().map(LaterRelease::ranked).toArray(EntityType[]::new))
                .withInput(ranked(earlier.input()))
                .withEvents(CHIME)
                .withEvents(earlier.events().stream().map(LaterRelease::ranked).toArray(EventType[]::new))
                .withRequests(new RequestType("pray", List.of(RANK), List.of()))
                .withRequests(
                        earlier.requests().stream().map(LaterRelease::ranked).toArray(RequestType[]::new));
    }

    private static EntityType ranked(EntityType earlier) {
        EntityType type = new EntityType(earlier.name(), earlier.replication())
                .withFields(ranked(earlier.sharedFields()))
                .withOwnerFields(earlier.ownerFields().toArray(Field[]::new));
        type = earlier.dimensions() == 3 ? type.inThreeDimensions() : type;
        type = earlier.hasOrientation() ? type.withOrientation() : type;
        return earlier.isAttachable() ? type.attachable() : type;
    }

    private static EventType ranked(EventType earlier) {
        Field[] fields = ranked(earlier.fields());
        return earlier.reliable()
                ? EventType.reliable(earlier.name(), fields)
                : EventType.unreliable(earlier.name(), fields);
    }

    private static RequestType ranked(RequestType earlier) {
        return new RequestType(
                earlier.name(), List.of(ranked(earlier.fields())), List.of(ranked(earlier.replyFields())));
    }

    private static Field[] ranked(List<Field> earlier) {
        return Stream.concat(Stream.of(RANK), earlier.stream()).toArray(Field[]::new);
    }
}
