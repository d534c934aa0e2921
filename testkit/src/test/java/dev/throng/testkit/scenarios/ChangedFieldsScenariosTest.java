package dev.throng.testkit.scenarios;

import static dev.throng.testkit.scenarios.ScenarioGame.STEP;
import static dev.throng.testkit.scenarios.ScenarioGame.VALUE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.throng.client.Timeline;
import dev.throng.game.Entity;
import dev.throng.world.EntityType;
import dev.throng.world.Field;
import dev.throng.world.Replication;
import dev.throng.world.Schema;
import dev.throng.world.Values;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Changes fields of every kind at random, before, while and after the player crosses to another server. {@link CClient}
 * checks each update's changed fields. Each field has few values, so many changes repeat or undo one that was lost.
 */
@Tag("slow")
class ChangedFieldsScenariosTest extends ScenarioSuite {
    private static final int FIELD_KIND_COUNT = 8;

    private static final Field.Wholes SLOTS = new Field.Wholes("slots", 3, -1, 300);
    private static final Field.Rows PACK = new Field.Rows("pack", 3, ListSchema.BOUND, ListSchema.LABEL);
    private static final EntityType TRADER = new EntityType("trader", new Replication.FullState())
            .withFields(VALUE, ListSchema.WEAR, ListSchema.BOUND, ListSchema.TILT, PACK)
            .withOwnerFields(ListSchema.LABEL, SLOTS, ListSchema.NOTE);

    private final SplittableRandom random = new SplittableRandom(1);

    @ParameterizedTest
    @MethodSource("linksAndTimelines")
    void anUpdateListsTheFieldsThatDifferAcrossACrossing(Link link, Timeline timeline) {
        game.schema = new Schema(1000, STEP).withEntities(TRADER);
        game.onJoin =
                (world, player) -> world.scene().setAvatar(player, world.scene().spawn(TRADER, 0, 0));
        startBeforeRoll(game, TICK_RATE, 1);
        ScenarioClient client = join(link.network, timeline);
        game.onTick = (world, _) ->
                world.players().forEach(player -> change(world.scene().avatarOf(player)));

        play(3);
        roll();
        play(3);
        game.onTick = (_, _) -> {};
        play(3);

        Entity avatar = scene.avatarOf(lastPlayer());
        assertThat(sampleOf(client.find(avatar.id()).values())).isEqualTo(sampleOf(avatar));
        for (int fieldKind = 0; fieldKind < FIELD_KIND_COUNT && client instanceof CClient checked; fieldKind++) {
            assertThat(checked.changeCount(fieldKind))
                    .as("changes of kind %d", fieldKind)
                    .isGreaterThan(5);
        }
    }

    private void change(Entity trader) {
        for (int count = random.nextInt(6); count > 0; count--) {
            int choice = random.nextInt(3);
            switch (random.nextInt(FIELD_KIND_COUNT + 1)) {
                case 0 -> trader.set(VALUE, choice);
                case 1 -> trader.set(ListSchema.WEAR, choice / 2.0);
                case 2 -> trader.set(ListSchema.BOUND, choice == 0);
                case 3 -> trader.set(ListSchema.TILT, choice);
                case 4 -> trader.set(ListSchema.LABEL, text(choice));
                case 5 -> trader.set(SLOTS, choice == 0 ? new int[] {1} : new int[] {1, 256 * choice - 257});
                case 6 -> trader.set(ListSchema.NOTE, choice == 0 ? new byte[0] : new byte[] {1, (byte) choice});
                case 7 -> {
                    trader.resize(PACK, 1 + random.nextInt(2));
                    trader.row(PACK, 0).set(ListSchema.LABEL, text(choice));
                }
                default -> trader.moveTo(choice, 0);
            }
        }
    }

    private static String text(int choice) {
        return List.of("axe", "axes", "axle").get(choice);
    }

    private static List<Object> sampleOf(Values trader) {
        return List.of(
                trader.get(VALUE),
                trader.get(ListSchema.LABEL),
                trader.get(ListSchema.NOTE).length,
                trader.size(PACK),
                trader.row(PACK, 0).get(ListSchema.LABEL));
    }
}
