package dev.throng.internal.cluster;

import dev.throng.world.EntityType;
import dev.throng.world.EventType;
import dev.throng.world.Field;
import dev.throng.world.Replication;
import dev.throng.world.RequestType;
import dev.throng.world.Schema;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.random.RandomGenerator;

/** Makes the schemas of a game's releases, each of which extends the last at random. */
public final class RandomSchemas {
    static final EntityType HERO = new EntityType("hero", new Replication.DeadReckoning(0.25, 0.5));

    /** The input that moves a hero along x. */
    static final Field.Whole PUSH = new Field.Whole("push", -4, 4);

    /** Tells one input from the others. */
    static final Field.Whole SERIAL = new Field.Whole("serial", 0, 1 << 20);

    private final RandomGenerator random;
    private Schema latest = new Schema(100, 0.25).withEntities(HERO).withInput(PUSH, SERIAL);
    private int nameCount;

    public RandomSchemas(RandomGenerator random) {
        this.random = random;
    }

    /** Has at least one more type, event and request than the last, and everything in a new order. */
    public Schema next() {
        latest = new Schema(latest.extent(), latest.step())
                .withEntities(
                        extend(latest.entities(), this::newType, this::extend).toArray(EntityType[]::new))
                .withInput(extend(latest.input(), this::newColumn))
                .withEvents(
                        extend(latest.events(), this::newEvent, this::extend).toArray(EventType[]::new))
                .withRequests(extend(latest.requests(), this::newRequest, this::extend)
                        .toArray(RequestType[]::new));
        return latest;
    }

    private <T> List<T> extend(List<T> parts, Supplier<T> newPart, UnaryOperator<T> extendPart) {
        List<T> all = new ArrayList<>(parts);
        for (int count = random.nextInt(1, 4); count > 0; count--) {
            all.add(newPart.get());
        }
        all.replaceAll(extendPart);
        Collections.shuffle(all, random);
        return all;
    }

    private Field[] extend(List<Field> fields, Supplier<Field> newField) {
        List<Field> all = new ArrayList<>(fields);
        for (int count = random.nextInt(3); count > 0; count--) {
            all.add(newField.get());
        }
        Collections.shuffle(all, random);
        return all.toArray(Field[]::new);
    }

    private EntityType extend(EntityType type) {
        int sentCount = type.sharedFields().size()
                + type.groupFields().size()
                + type.ownerFields().size();
        List<Field> serverFields = type.allFields().stream().skip(sentCount).toList();
        EntityType bare = new EntityType(type.name(), type.replication());
        return (type.isAttachable() ? bare.attachable() : bare)
                .withFields(extend(type.sharedFields(), this::newEntityField))
                .withGroupFields(extend(type.groupFields(), this::newEntityField))
                .withOwnerFields(extend(type.ownerFields(), this::newEntityField))
                .withServerFields(extend(serverFields, this::newEntityField));
    }

    private EventType extend(EventType type) {
        return new EventType(type.name(), type.reliable(), List.of(extend(type.fields(), this::newField)));
    }

    private RequestType extend(RequestType type) {
        return new RequestType(
                type.name(),
                List.of(extend(type.fields(), this::newField)),
                List.of(extend(type.replyFields(), this::newField)));
    }

    private EntityType newType() {
        Replication replication = switch (random.nextInt(4)) {
            case 0 -> new Replication.FullState();
            case 1 -> new Replication.DeadReckoning(0.25, 0.5);
            default -> new Replication.Goals(0.25);
        };
        var type = new EntityType(newName(), replication);
        return !(replication instanceof Replication.FullState) && random.nextBoolean() ? type.attachable() : type;
    }

    private EventType newEvent() {
        return new EventType(newName(), random.nextInt(3) > 0, List.of());
    }

    private RequestType newRequest() {
        return new RequestType(newName(), List.of(), List.of());
    }

    /** The long list's deltas go in fragments. */
    private Field newEntityField() {
        return random.nextInt(10) == 0 ? new Field.Bytes(newName(), 900) : newField();
    }

    private Field newField() {
        return switch (random.nextInt(6)) {
            case 0 -> new Field.Wholes(newName(), 5, -3, random.nextInt(300));
            case 1 -> new Field.Bytes(newName(), 40);
            case 2 -> new Field.Rows(newName(), 10, newColumn(), newColumn());
            default -> newColumn();
        };
    }

    private Field newColumn() {
        return switch (random.nextInt(5)) {
            case 0 -> new Field.Whole(newName(), random.nextInt(-9, 9), random.nextInt(9, 5000));
            case 1 -> new Field.Real(newName(), -2, random.nextInt(1, 50), 0.5);
            case 2 -> new Field.Flag(newName());
            case 3 -> new Field.Angle(newName(), random.nextInt(1, 12));
            default -> new Field.Text(newName(), random.nextInt(1, 10));
        };
    }

    private String newName() {
        return "n" + nameCount++;
    }
}
