package dev.throng.internal.cluster;

import static dev.throng.internal.cluster.TreasureGame.CHEST;
import static dev.throng.internal.cluster.TreasureGame.NUMBER;
import static org.assertj.core.api.Assertions.assertThat;

import dev.throng.internal.cluster.map.TileShape;
import java.time.Duration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The persistent entities that {@code create} spawns are the database's, and no scenery. */
@Tag("slow")
class NewSeedsTest {
    private final TreasureGame game = new TreasureGame();

    @Test
    void theFirstReleaseWithSeedsOfATypeAddsThemAndNoLaterOneChangesThem() {
        try (var cluster = new SimulatedCluster(game, TileShape.HEXAGONS, 1, 1)) {
            for (int chestCount : new int[] {3, 5, 0}) {
                game.onCreate = world -> {
                    for (int i = 0; i < chestCount; i++) {
                        world.scene().spawn(CHEST, 40.0 * i - 80, 0).set(NUMBER, i);
                    }
                };
                SimulatedNode old = cluster.machines.getLast();
                cluster.start("1", game.zones());
                old.isDraining = true;
                cluster.run(Duration.ofSeconds(5));
                old.isDead = true;

                assertThat(TreasureGame.chestsOf(cluster))
                        .map(chest -> chest.get(NUMBER))
                        .containsExactlyInAnyOrder(0L, 1L, 2L);
            }
        }
    }
}
