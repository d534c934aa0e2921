package dev.throng.internal.cluster.handoff;

import static org.assertj.core.api.Assertions.assertThat;

import dev.throng.internal.protocol.world.BitReader;
import dev.throng.internal.protocol.world.BitWriter;
import dev.throng.internal.protocol.world.ClientSchema;
import dev.throng.internal.protocol.world.CompiledSchema;
import dev.throng.world.EntityType;
import dev.throng.world.Field;
import dev.throng.world.Replication;
import dev.throng.world.Schema;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ClientSchemaCodecTest {
    private static final EntityType HERO = new EntityType("hero", new Replication.FullState());
    private static final Field GOLD = new Field.Whole("gold", 0, 999);
    private static final Field SECRET = new Field.Whole("secret", 0, 999);
    private static final List<Field> FLAGS = IntStream.rangeClosed(0, ClientSchemaCodec.CACHED_MAX)
            .<Field>mapToObj(index -> new Field.Flag("flag" + index))
            .toList();

    private final CompiledSchema server = compile(
            HERO.withFields(FLAGS.toArray(Field[]::new)).withOwnerFields(GOLD).withServerFields(SECRET), 20);
    private final ClientSchemaCodec codec = new ClientSchemaCodec(server);
    private final BitReader in = new BitReader();

    @Test
    void withinOneReleaseASchemaTakesOneBitUnlessItIsAnotherReleases() {
        ClientSchema older = carry(compile(HERO, 20));
        var own = new BitWriter();
        var other = new BitWriter();

        ClientSchemaCodec.write(ClientSchema.own(server), /* isToSameRelease= */ true, own);
        ClientSchemaCodec.write(older, /* isToSameRelease= */ true, other);

        assertThat(own.position()).isOne();
        assertThat(codec.read(in.reset(own.message()))).isNull();
        assertThat(in.failed()).isFalse();
        assertThat(codec.read(in.reset(other.message()))).isSameAs(older);
    }

    @Test
    void aReleaseThatDiffersOnlyOnTheServerNeedsNoTranslation() {
        EntityType published = HERO.withFields(FLAGS.toArray(Field[]::new)).withOwnerFields(GOLD);

        assertThat(carry(compile(published, 20)).isOwn).isTrue();
        assertThat(carry(compile(HERO, 20)).isOwn).isFalse();
    }

    @Test
    void aSchemaThatWouldShowMoreThanTheServersOrHasAnotherRateIsRefused() {
        for (CompiledSchema client : List.of(
                compile(HERO.withFields(GOLD), 20), compile(HERO.withOwnerFields(SECRET), 20), compile(HERO, 30))) {
            assertThat(carry(client)).isNull();
            assertThat(in.failed()).isTrue();
        }
    }

    @Test
    void onlyTheLatestSchemasAreKept() {
        List<ClientSchema> schemas = FLAGS.stream()
                .map(flag -> carry(compile(HERO.withFields(flag), 20)))
                .toList();

        assertThat(carry(compile(HERO.withFields(FLAGS.get(1)), 20))).isSameAs(schemas.get(1));
        assertThat(carry(compile(HERO.withFields(FLAGS.get(0)), 20)))
                .isNotNull()
                .isNotSameAs(schemas.get(0));
    }

    private ClientSchema carry(CompiledSchema client) {
        var out = new BitWriter();
        ClientSchemaCodec.write(ClientSchema.own(client), /* isToSameRelease= */ false, out);
        return codec.read(in.reset(out.message()));
    }

    private static CompiledSchema compile(EntityType type, int tickRate) {
        return new CompiledSchema(new Schema(100, 0.25).withEntities(type), tickRate);
    }
}
