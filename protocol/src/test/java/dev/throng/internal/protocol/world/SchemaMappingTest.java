package dev.throng.internal.protocol.world;

import static org.assertj.core.api.Assertions.assertThat;

import dev.throng.net.Message;
import dev.throng.world.EffectType;
import dev.throng.world.EntityType;
import dev.throng.world.EventType;
import dev.throng.world.Field;
import dev.throng.world.Replication;
import dev.throng.world.RequestType;
import dev.throng.world.Schema;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class SchemaMappingTest {
    private static final Field.Whole LEVEL = new Field.Whole("level", -5, 90);
    private static final Field.Text TITLE = new Field.Text("title", 20);
    private static final Field.Wholes DICE = new Field.Wholes("dice", 9, 1, 6);
    private static final Field.Bytes SEAL = new Field.Bytes("seal", 40);
    private static final Field.Rows BAG = new Field.Rows("bag", 10, LEVEL, TITLE);
    private static final Field.Flag LAST = new Field.Flag("last");
    private static final FieldLayout ALL = new FieldLayout("all", List.of(LEVEL, TITLE, DICE, SEAL, BAG, LAST));
    private static final FieldLayout ONLY_LAST = new FieldLayout("one", List.of(LAST));

    private static final EntityType HERO = new EntityType("hero", new Replication.DeadReckoning(1, 1));
    private static final Schema EMPTY = new Schema(100, 0.25);

    @Test
    void aCopyReachesEachKindOfFieldAtItsOtherPlace() {
        var layout = new FieldLayout("other", List.of(LAST, BAG, SEAL, DICE, new Field.Flag("new"), TITLE, LEVEL));
        List<Integer> changed = new ArrayList<>();
        var target = new FieldValues(layout) {
            @Override
            protected void onChanged(int index) {
                changed.add(index);
            }
        };

        new FieldMapping(ALL, layout).copy(filled(), target);

        assertThat(changed).containsOnly(0, 1, 2, 3, 5, 6);
        var back = new FieldValues(ALL);
        new FieldMapping(layout, ALL).copy(target, back);
        assertThat(bytesOf(back)).isEqualTo(bytesOf(filled()));
        assertThat(target.row(BAG, 1).get(TITLE)).isEqualTo("axe");
    }

    @Test
    void aReaderStepsOverEachKindOfField() {
        var target = new FieldValues(ONLY_LAST);
        BitWriter out = new BitWriter();
        filled().writeAll(out);
        BitReader in = new BitReader().reset(out.message());

        new FieldMapping(ALL, ONLY_LAST).readAll(in, target);

        assertThat(in.position()).isEqualTo(out.position());
        assertThat(target.get(LAST)).isTrue();
    }

    @Test
    void aWriterGivesEachMissingFieldItsInitialValue() {
        var source = new FieldValues(ONLY_LAST);
        var expected = new FieldValues(ALL);
        source.set(LAST, true);
        expected.set(LAST, true);
        var out = new BitWriter();

        new FieldMapping(ONLY_LAST, ALL).writeAll(source, out);

        assertThat(out.message().toByteArray()).isEqualTo(bytesOf(expected));
    }

    @Test
    void aFieldWithAnotherRangeIsNotMatched() {
        var wider = new FieldLayout("wider", List.of(new Field.Whole("level", -5, 91)));

        assertThat(new FieldMapping(ALL, wider).toIndex(0)).isEqualTo(FieldMapping.ABSENT);
    }

    @Test
    void anEventThatIsUnknownOrCutShortIsNotTranslated() {
        var said = new EventType("said", true, List.of(LEVEL, TITLE, DICE, SEAL, BAG, LAST));
        var newer = new CompiledSchema(EMPTY.withEvents(EventType.reliable("new"), said), 20);
        var older = new CompiledSchema(EMPTY.withEvents(EventType.reliable("said", LAST)), 20);
        var mapping = new SchemaMapping(newer, older);
        var translator = new EventTranslator();
        BitWriter out = eventHead(1);
        filled().writeAll(out);
        byte[] whole = out.message().toByteArray();

        assertThat(translator.translate(Message.of(whole), mapping).toByteArray())
                .isEqualTo(eventHead(0).bits(1, 1).message().toByteArray());
        assertThat(translator.translate(eventHead(0).message(), mapping)).isNull();
        assertThat(translator.translate(eventHead(2).message(), mapping)).isNull();
        for (int length = 0; length < whole.length; length++) {
            assertThat(translator.translate(Message.of(Arrays.copyOf(whole, length)), mapping))
                    .isNull();
        }
    }

    @Test
    void aSchemaIsExtendedByNewPartsInAnyOrderAndOtherThresholds() {
        Schema older = heroes(HERO.withFields(LEVEL, TITLE)).withInput(LAST);
        EntityType hero = new EntityType("hero", new Replication.DeadReckoning(2, 3))
                .withFields(TITLE, BAG, LEVEL)
                .withNimbus(5);
        Schema newer = EMPTY.withEntities(new EntityType("tree", new Replication.FullState()), hero)
                .withInput(DICE, LAST);

        assertThat(SchemaExtension.findFault(older, newer)).isNull();
        assertThat(SchemaExtension.findFault(newer, older)).isEqualTo("the entity type tree is missing");
    }

    @ParameterizedTest
    @MethodSource
    void anyOtherChangeIsNamed(Schema older, Schema newer, String fault) {
        assertThat(SchemaExtension.findFault(older, newer)).contains(fault);
    }

    static Stream<Arguments> anyOtherChangeIsNamed() {
        Schema plain = heroes(HERO.withFields(LEVEL, BAG));
        return Stream.of(
                Arguments.of(EMPTY, new Schema(200, 0.25), "another extent"),
                Arguments.of(EMPTY, new Schema(100, 0.5), "another step"),
                Arguments.of(plain, heroes(HERO.withFields(BAG)), "the field hero.level is missing"),
                Arguments.of(
                        plain,
                        heroes(HERO.withFields(new Field.Whole("level", 0, 9), BAG)),
                        "hero.level has another range"),
                Arguments.of(
                        plain, heroes(HERO.withFields(new Field.Flag("level"), BAG)), "hero.level is of another kind"),
                Arguments.of(
                        plain,
                        heroes(HERO.withFields(LEVEL, new Field.Rows("bag", 10, TITLE, LEVEL))),
                        "hero.bag has other columns"),
                Arguments.of(plain, heroes(HERO.withFields(LEVEL).withGroupFields(BAG)), "bag has another audience"),
                Arguments.of(heroes(HERO.withOwnerFields(BAG)), heroes(HERO.withServerFields(BAG)), "another audience"),
                Arguments.of(heroes(HERO), heroes(HERO.inThreeDimensions()), "dimensions"),
                Arguments.of(heroes(HERO.inThreeDimensions()), heroes(HERO.withOrientation()), "orientation"),
                Arguments.of(heroes(HERO), heroes(HERO.attachable()), "attachable"),
                Arguments.of(heroes(HERO), heroes(HERO.persistent()), "persistent"),
                Arguments.of(heroes(HERO), heroes(new EntityType("hero", new Replication.Goals(1))), "replication"),
                Arguments.of(EMPTY.withInput(LAST), EMPTY, "the field input.last is missing"),
                Arguments.of(
                        EMPTY.withEvents(EventType.reliable("said")),
                        EMPTY.withEvents(EventType.unreliable("said")),
                        "the event said has another reliability"),
                Arguments.of(
                        EMPTY.withRequests(new RequestType("use", List.of(), List.of(LAST))),
                        EMPTY.withRequests(new RequestType("use", List.of(LAST), List.of())),
                        "the field use.reply.last is missing"),
                Arguments.of(
                        EMPTY.withEffects(new EffectType("hit", LEVEL)),
                        EMPTY.withEffects(new EffectType("hit")),
                        "the field hit.level is missing"));
    }

    private static Schema heroes(EntityType type) {
        return EMPTY.withEntities(type);
    }

    private static BitWriter eventHead(int index) {
        return WorldProtocol.start(WorldProtocol.EVENT, new BitWriter())
                .golomb(index, 2)
                .golomb(100, WorldProtocol.TICK_ORDER);
    }

    private static FieldValues filled() {
        var values = new FieldValues(ALL);
        values.set(LEVEL, 17).set(TITLE, "the unready").set(DICE, 3, 6, 1).set(LAST, true);
        values.set(SEAL, new byte[] {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17});
        values.resize(BAG, 3).row(BAG, 1).set(LEVEL, -2).set(TITLE, "axe");
        return values;
    }

    private static byte[] bytesOf(FieldValues values) {
        var out = new BitWriter();
        values.writeAll(out);
        return out.message().toByteArray();
    }
}
