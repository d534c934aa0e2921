package dev.throng.internal.cluster;

import static dev.throng.internal.cluster.PatchedGame.GOLD;
import static dev.throng.internal.cluster.PatchedGame.PAWN;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.throng.game.Game;
import dev.throng.game.GameProvider;
import dev.throng.game.PersistentGame;
import dev.throng.game.Player;
import dev.throng.game.SceneGame;
import dev.throng.game.Views;
import dev.throng.game.World;
import dev.throng.internal.cluster.map.TileShape;
import dev.throng.world.Schema;
import java.time.Duration;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A roll that raises the save version of a game whose avatars hold all that it saves, and whose onCross is empty. */
@Tag("slow")
class CrossingUpgradeTest {
    @AutoClose
    private final SimulatedCluster cluster = new SimulatedCluster(new Purses(1, 1), TileShape.HEXAGONS, 1, 1);

    private final SimulatedNode old = cluster.machines.getFirst();
    private final SimulatedPlayer rover = cluster.join(1, old);

    @Test
    void anUpgradeThatChangesNothingNeedsNoOnCross() {
        SimulatedNode next = beginRoll(new Purses(2, 1));
        cluster.run(Duration.ofSeconds(5));

        assertThat(rover.ending).isNull();
        assertThat(rover.machine()).isSameAs(next);
        assertThat(rover.avatar().get(GOLD)).isEqualTo(7);
    }

    @Test
    void anUpgradeThatOnCrossIgnoresIsReportedAndDoneAtTheNextLogin() {
        SimulatedNode next = beginRoll(new Purses(2, 10));

        assertThatThrownBy(() -> cluster.run(Duration.ofSeconds(5))).hasMessageContaining("onCross must restore");
        cluster.runUntil(() -> rover.ending != null);
        assertThat(cluster.join(1, next).avatar().get(GOLD)).isEqualTo(70);
    }

    private SimulatedNode beginRoll(Purses release) {
        rover.avatar().set(GOLD, 7);
        old.isDraining = true;
        return cluster.start(release);
    }

    /** @param factor what the upgrade multiplies gold by */
    private record Purses(int saveVersion, int factor) implements GameProvider.Ticked {
        @Override
        public String name() {
            return "purses";
        }

        @Override
        public Schema schema() {
            return new Schema(100, 0.25).withEntities(PAWN.withFields(GOLD));
        }

        @Override
        public Views views() {
            return new Views(30);
        }

        @Override
        public Game create(World world) {
            return new Rules(world, factor);
        }
    }

    private record Rules(World world, int factor) implements SceneGame, PersistentGame {
        @Override
        public void onJoin(Player player, byte[] saved) {
            world.scene().setAvatar(player, world.scene().spawn(PAWN, 0, 0));
            world.scene().avatarOf(player).set(GOLD, saved.length == 0 ? 0 : goldIn(saved));
        }

        @Override
        public void onCross(Player player, byte[] saved) {}

        @Override
        public byte[] onSave(Player player) {
            return characterWith(world.scene().avatarOf(player).get(GOLD));
        }

        @Override
        public byte[] upgradeCharacter(int fromVersion, byte[] saved) {
            return characterWith(factor * goldIn(saved));
        }

        private static long goldIn(byte[] saved) {
            return Long.parseLong(new String(saved, UTF_8));
        }

        private static byte[] characterWith(long gold) {
            return Long.toString(gold).getBytes(UTF_8);
        }
    }
}
