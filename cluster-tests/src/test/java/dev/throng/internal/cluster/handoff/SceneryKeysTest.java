package dev.throng.internal.cluster.handoff;

import static org.assertj.core.api.Assertions.assertThat;

import dev.throng.game.Entity;
import dev.throng.game.Views;
import dev.throng.internal.protocol.world.CompiledSchema;
import dev.throng.internal.server.shared.CatchUpWindow;
import dev.throng.internal.server.shared.frame.FramePublisher;
import dev.throng.internal.server.shared.frame.ViewSettings;
import dev.throng.internal.server.spi.ClusteredEntity;
import dev.throng.internal.server.tick.scene.SceneReplication;
import dev.throng.world.EntityType;
import dev.throng.world.Field;
import dev.throng.world.Replication;
import dev.throng.world.Schema;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SceneryKeysTest {
    private static final Field.Whole AGE = new Field.Whole("age", 0, 999);
    private static final Field.Whole HEIGHT = new Field.Whole("height", 0, 999);
    private static final Field.Whole NEIGHBOUR = Field.id("neighbour");
    private static final Field.Rows NESTS = new Field.Rows("nests", 4, AGE);
    private static final EntityType TREE = type("tree").withFields(AGE, HEIGHT, NEIGHBOUR);

    @Test
    void aKeyOutlastsNewFieldsAndTypesAnotherOrderAndOtherIds() {
        EntityType later = type("tree").withFields(NESTS, HEIGHT, new Field.Text("name", 9), NEIGHBOUR, AGE);

        long key = keyOf(tree -> tree.set(AGE, 3).set(HEIGHT, 4).set(NEIGHBOUR, 77), TREE);

        assertThat(keyOf(tree -> tree.set(AGE, 3).set(HEIGHT, 4).set(NEIGHBOUR, 78), type("rock"), later))
                .isEqualTo(key);
    }

    @Test
    void anyOtherDifferenceChangesIt() {
        EntityType nesting = type("tree").withFields(NESTS);

        assertThat(Stream.of(
                        keyOf(_ -> {}, TREE),
                        keyOf(_ -> {}, type("rock")),
                        keyOf(tree -> tree.jumpTo(0, 0.25), TREE),
                        keyOf(tree -> tree.setHeading(1), TREE),
                        keyOf(tree -> tree.travelTo(5, 5, 0, 1), TREE),
                        keyOf(Entity::revealToAll, TREE),
                        keyOf(tree -> tree.set(AGE, 3).set(HEIGHT, 4), TREE),
                        keyOf(tree -> tree.set(AGE, 4).set(HEIGHT, 3), TREE),
                        keyOf(tree -> tree.addRow(NESTS), nesting),
                        keyOf(tree -> tree.addRow(NESTS).set(AGE, 1), nesting)))
                .doesNotHaveDuplicates();
    }

    private static EntityType type(String name) {
        return new EntityType(name, new Replication.Goals(1));
    }

    /** Of an entity of the last type. */
    private static long keyOf(Consumer<Entity> create, EntityType... types) {
        var schema = new CompiledSchema(new Schema(100, 0.25).withEntities(types), 20);
        var publisher = new FramePublisher(1, new ViewSettings(schema, new Views(50)));
        var replication = new SceneReplication(new LoneReplicator(1, 2), publisher, new CatchUpWindow(), () -> 0);
        Entity entity = replication.scene().spawn(types[types.length - 1], 0, 0);
        create.accept(entity);
        var keys = new SceneryKeys(schema);
        return keys.next(5, keys.hashOf(List.of((ClusteredEntity) entity)));
    }
}
