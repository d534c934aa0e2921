package dev.throng.internal.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.throng.game.Game;
import dev.throng.game.GameProvider;
import dev.throng.game.PersistentGame;
import dev.throng.game.Player;
import dev.throng.game.SceneGame;
import dev.throng.game.Views;
import dev.throng.game.World;
import dev.throng.internal.base.SetupException;
import dev.throng.internal.cluster.map.TileShape;
import dev.throng.internal.server.GameLoader;
import dev.throng.internal.server.spi.GameSettings;
import dev.throng.net.Channel;
import dev.throng.net.Message;
import dev.throng.testkit.SimulatedServer;
import dev.throng.world.Field;
import dev.throng.world.Schema;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A game that does not fit its provider's flags is refused at the start. */
class GameCheckTest {
    private static final Schema SPACE = new Schema(100, 0.25);

    private record Provider(int saveVersion, Schema schema, boolean isPlain, Game game) implements GameProvider.Ticked {
        @Override
        public String name() {
            return "odd";
        }

        @Override
        public Views views() {
            return new Views(30);
        }

        @Override
        public Game create(World world) {
            return game;
        }
    }

    private static class Saving implements PersistentGame {
        @Override
        public void onJoin(Player player, byte[] saved) {}

        @Override
        public byte[] onSave(Player player) {
            return new byte[0];
        }

        @Override
        public void onMessage(Player player, Channel channel, Message message) {}
    }

    private static final class SavingScene extends Saving implements SceneGame {}

    @Test
    void onlyTheCombinationsThatCanWorkStart() {
        List<String> started = new ArrayList<>();
        List<Game> games = List.of((_, _, _) -> {}, new Saving(), new SceneGame() {}, new SavingScene());
        List<String> gameNames = List.of("bare", "saving", "scene", "saving scene");
        Schema[] schemas = {null, SPACE, SPACE.withInput(new Field.Real("turn", -1, 1, 0.5))};
        List<String> schemaNames = List.of("no schema", "schema", "inputs");
        for (int combination = 0; combination < 4 * 3 * 2; combination++) {
            int game = combination % 4;
            int schema = combination / 4 % 3;
            int saveVersion = combination / 12;
            try (var _ = new SimulatedServer(new Provider(saveVersion, schemas[schema], false, games.get(game)))) {
                started.add(gameNames.get(game) + ", " + schemaNames.get(schema) + ", version " + saveVersion);
            } catch (SetupException refused) {
                assertThat(refused).hasMessageContaining("the game 'odd' cannot start");
            }
        }

        assertThat(started)
                .containsExactlyInAnyOrder(
                        "bare, no schema, version 0",
                        "bare, schema, version 0",
                        "scene, schema, version 0",
                        "scene, inputs, version 0",
                        "saving, no schema, version 1",
                        "saving, schema, version 1",
                        "saving scene, schema, version 1",
                        "saving scene, inputs, version 1");
    }

    @Test
    void aPlainGameHasNeitherSavesNorASchema() {
        assertThatThrownBy(() -> GameLoader.saveFormatOf(new Provider(1, null, true, new Saving())))
                .hasMessageContaining("a plain game has none");
        assertThatThrownBy(() -> GameLoader.worldSetup(
                        new Provider(0, SPACE, true, new SceneGame() {}), GameSettings.NONE, 20, null, null, null))
                .hasMessageContaining("a plain game has no schema");
    }

    @Test
    void aGameThatWouldNotReadACrossingCharacterCannotStartInACluster() {
        for (Game game : List.of(new Saving(), new SavingScene())) {
            assertThatThrownBy(
                            () -> new SimulatedCluster(new Provider(1, SPACE, false, game), TileShape.HEXAGONS, 1, 1))
                    .isInstanceOf(SetupException.class)
                    .hasMessageContaining("overrides onCross");
        }
    }
}
