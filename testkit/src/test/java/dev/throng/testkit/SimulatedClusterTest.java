package dev.throng.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.throng.game.Effect;
import dev.throng.game.Entity;
import dev.throng.game.Game;
import dev.throng.game.GameProvider;
import dev.throng.game.PersistentGame;
import dev.throng.game.Player;
import dev.throng.game.Scene;
import dev.throng.game.SceneGame;
import dev.throng.game.Setting;
import dev.throng.game.Views;
import dev.throng.game.World;
import dev.throng.net.EndReason;
import dev.throng.world.EffectType;
import dev.throng.world.EntityType;
import dev.throng.world.Field;
import dev.throng.world.Replication;
import dev.throng.world.Schema;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What a studio can do with the test kit's cluster, through the public API only. */
class SimulatedClusterTest {
    private static final Duration TIMEOUT = Duration.ofSeconds(30);
    private static final Field.Whole HEALTH = new Field.Whole("health", 0, 100);
    private static final Field.Whole MANA = new Field.Whole("mana", 0, 100);
    private static final EffectType HIT = new EffectType("hit", HEALTH);
    private static final Setting<Integer> FIRST_HEALTH = Setting.whole("first-health", 100, 1, 100, "A new hero's.");

    private final Duel game = new Duel(1, HEALTH);

    @Test
    void aHeroIsHitOverAFrontierAndThenCrossesIt() {
        try (var cluster =
                SimulatedCluster.builder(game).setting(FIRST_HEALTH, 80).start()) {
            ClusterServer west = cluster.servers().get(0);
            ClusterServer east = cluster.servers().get(1);
            Frontier frontier = cluster.frontierBetween(west, east);
            SimulatedClient zoe = cluster.login(7).join();
            long id = zoe.world().avatar().id();
            place(cluster, id, frontier, -10, west);

            Entity ghost = east.world().scene().get(id);
            assertThat(ghost.isGhost()).isTrue();
            Scene.PendingEffect hit = east.world().scene().effect(HIT);
            hit.fields().set(HEALTH, 30);
            hit.sendTo(ghost);
            cluster.runUntil(TIMEOUT, () -> zoe.world().avatar().get(HEALTH) == 50);
            int crossingsBefore = zoe.crossingCount();
            place(cluster, id, frontier, 10, east);

            assertThat(zoe.crossingCount()).isEqualTo(crossingsBefore + 1);
            assertThat(east.command("health", Long.toString(id))).isEqualTo("50");
            assertThat(zoe.ending()).isNull();
        }
    }

    @Test
    void aCrashLeavesTheTilesAndTheSavedCharacterToTheOtherServer() {
        try (var cluster =
                SimulatedCluster.builder(game).character(7, 1, new byte[] {42}).start()) {
            ClusterServer west = cluster.servers().get(0);
            ClusterServer east = cluster.servers().get(1);
            Frontier frontier = cluster.frontierBetween(west, east);
            SimulatedClient zoe = west.login(7).join();
            long id = zoe.world().avatar().id();
            place(cluster, id, frontier, 10, east);
            Scene lost = east.world().scene();

            east.crash();

            assertThat(cluster.servers()).containsExactly(west);
            assertThat(cluster.find(id)).isNull();
            assertThat(cluster.serverAt(frontier.xAt(10), frontier.yAt(10))).isNull();
            assertThatThrownBy(east::world).hasMessage("simulated server 2 has crashed or stopped");
            assertThatThrownBy(() -> lost.spawn(game.hero, 0, 0)).isInstanceOf(IllegalStateException.class);
            cluster.runUntil(TIMEOUT, () -> zoe.ending() != null);
            assertThat(zoe.ending().reason()).isEqualTo(EndReason.TIMED_OUT);
            assertThat(cluster.serverAt(frontier.xAt(10), frontier.yAt(10))).isSameAs(west);
            assertThat(cluster.login(7).join().world().avatar().get(HEALTH)).isEqualTo(42);
        }
    }

    @Test
    @Tag("slow")
    void aRollToAnotherReleaseDisconnectsNobodyAndTheLastStopTellsThem() {
        try (var cluster = SimulatedCluster.builder(game).start()) {
            SimulatedClient zoe = cluster.login(7).join();
            long id = zoe.world().avatar().id();
            var patched = new Duel(2, MANA, HEALTH);

            for (ClusterServer old : cluster.servers()) {
                cluster.startServer(patched);
                old.stop();
            }

            assertThat(zoe.ending()).isNull();
            assertThat(cluster.find(id).get(MANA)).isZero();
            cluster.find(id).set(HEALTH, 9);
            cluster.servers().forEach(ClusterServer::stop);
            assertThat(zoe.ending().reason()).isEqualTo(EndReason.SHUTDOWN);
            assertThatThrownBy(() -> cluster.login(7)).hasMessage("no server takes players");
            assertThat(cluster.startServer(patched)
                            .login(7)
                            .join()
                            .world()
                            .avatar()
                            .get(HEALTH))
                    .isEqualTo(9);
        }
    }

    @Test
    @Tag("slow")
    void aReleaseThatTheClusterRefusesSaysWhyAndLeavesItRunning() {
        try (var cluster = SimulatedCluster.builder(game).servers(1).start()) {
            var changed = new Duel(1, new Field.Whole("health", 0, 200));

            assertThatThrownBy(() -> cluster.startServer(changed))
                    .isInstanceOf(IllegalArgumentException.class)
                    .hasMessageContaining("hero.health");

            assertThat(cluster.servers()).hasSize(1);
            assertThat(cluster.login(7).join().ending()).isNull();
        }
    }

    @Test
    @Tag("slow")
    void playGoesOnWithoutEtcdButAServerThatIsCutOffOrDrainedGivesWay() {
        try (var cluster = SimulatedCluster.builder(game).servers(3).start()) {
            SimulatedClient zoe = cluster.login(7).join();
            cluster.run(Duration.ofSeconds(2));
            ClusterServer home = cluster.serverAt(0, 0);

            cluster.stopEtcd();
            assertThatThrownBy(cluster::startServer).hasMessageContaining("did not happen");
            assertThat(zoe.ending()).isNull();
            assertThat(cluster.serverAt(0, 0)).isSameAs(home);
            cluster.startEtcd();

            home.setCutOff(true);
            cluster.runUntil(TIMEOUT, () -> cluster.serverAt(0, 0) != null && cluster.serverAt(0, 0) != home);
            assertThat(zoe.ending()).isNotNull();
            home.setCutOff(false);
            cluster.runUntil(TIMEOUT, () -> home.tileCount() > 0);
            home.drain();
            cluster.runUntil(TIMEOUT, () -> home.tileCount() == 0);
            assertThat(home.isRunning()).isTrue();
            assertThatThrownBy(home.login(8)::join).hasMessageContaining("admits nobody new");
        }
    }

    @Test
    @Tag("slow")
    void eachOfTheMostServersHasTilesAndEachFrontierHasItsTwoServers() {
        try (var cluster =
                SimulatedCluster.builder(game).servers(16).tickRate(30).start()) {
            assertThat(cluster.servers()).allMatch(server -> server.tileCount() > 0);
            assertThatThrownBy(cluster::startServer).hasMessageContaining("at most 16");
            ClusterServer middle = cluster.serverAt(0, 0);
            int frontierCount = 0;
            for (ClusterServer other : cluster.servers()) {
                try {
                    Frontier frontier = cluster.frontierBetween(middle, other);
                    assertThat(cluster.serverAt(frontier.xAt(-1), frontier.yAt(-1)))
                            .isSameAs(middle);
                    assertThat(cluster.serverAt(frontier.xAt(1), frontier.yAt(1)))
                            .isSameAs(other);
                    frontierCount++;
                } catch (IllegalArgumentException | IllegalStateException none) {
                    assertThat(none).hasMessageMatching("no tile of .*|a frontier is between two servers");
                }
            }
            assertThat(frontierCount).isBetween(2, 14);
        }
    }

    @Test
    @Tag("slow")
    void aGameThatTopsUpItsSceneryDoesNotDoubleItAsTheClusterStarts() {
        try (var cluster = SimulatedCluster.builder(new Meadow()).servers(1).start()) {
            ClusterServer server = cluster.servers().getFirst();
            assertThat(server.world().scene().all(Meadow.FLOWER).size()).isEqualTo(Meadow.FLOWER_COUNT);
        }
    }

    @Test
    void anEntityThatWasKeptFromCreateSaysWhereItWent() {
        var meadow = new Meadow();
        try (var _ = SimulatedCluster.builder(meadow).servers(1).start()) {
            assertThatThrownBy(() -> meadow.firstFlower.moveTo(1, 1)).hasMessageContaining("the cluster has taken it");
        }
    }

    @Test
    void aClosedClustersScenesRefuseToWriteToItsFreedMemory() {
        Scene scene;
        try (var cluster = SimulatedCluster.builder(game).servers(1).start()) {
            scene = cluster.servers().getFirst().world().scene();
        }

        assertThatThrownBy(() -> scene.spawn(game.hero, 0, 0)).isInstanceOf(IllegalStateException.class);
    }

    @Test
    @Tag("slow")
    void aSeedGivesTheSameRun() {
        assertThat(bytesOfRun(3)).isEqualTo(bytesOfRun(3)).isNotEqualTo(bytesOfRun(4));
    }

    private List<Integer> bytesOfRun(long seed) {
        try (var cluster = SimulatedCluster.builder(game).seed(seed).start()) {
            List<ClusterServer> servers = cluster.servers();
            Frontier frontier = cluster.frontierBetween(servers.get(0), servers.get(1));
            var network = new Network(Duration.ofMillis(30), Duration.ofMillis(30), 0.1);
            SimulatedClient zoe = cluster.login(7).network(network).join();
            List<Integer> lengths = new ArrayList<>();
            zoe.watchDatagrams(lengths::add);
            place(cluster, zoe.world().avatar().id(), frontier, 10, servers.get(1));
            place(cluster, zoe.world().avatar().id(), frontier, -10, servers.get(0));
            return lengths;
        }
    }

    private static void place(
            SimulatedCluster cluster, long id, Frontier frontier, double distance, ClusterServer owner) {
        cluster.runUntil(TIMEOUT, () -> cluster.find(id) != null);
        cluster.find(id).jumpTo(frontier.xAt(distance), frontier.yAt(distance));
        cluster.runTicks(20);
        cluster.runUntil(TIMEOUT, () -> cluster.serverOf(id) == owner);
    }

    /** It has more flowers than a tick spawns, and replaces those that are missing. */
    private static final class Meadow implements GameProvider.Ticked {
        static final int FLOWER_COUNT = 3000;
        static final EntityType FLOWER = new EntityType("flower", new Replication.DeadReckoning(1, 1));

        Entity firstFlower;

        @Override
        public String name() {
            return "meadow";
        }

        @Override
        public Schema schema() {
            return new Schema(200, 0.25).withEntities(FLOWER);
        }

        @Override
        public Views views() {
            return new Views(30);
        }

        @Override
        public Game create(World world) {
            Scene scene = world.scene();
            topUp(scene);
            firstFlower = scene.all(FLOWER).getFirst();
            return new SceneGame() {
                @Override
                public void onJoin(Player player) {}

                @Override
                public void onTick(long tick) {
                    topUp(scene);
                }
            };
        }

        private static void topUp(Scene scene) {
            for (int i = scene.all(FLOWER).size(); i < FLOWER_COUNT; i++) {
                scene.spawn(FLOWER, i % 100, Math.floorDiv(i, 100));
            }
        }
    }

    /** A character is its hero's health. */
    private static final class Duel implements GameProvider.Ticked {
        final EntityType hero;
        private final int saveVersion;

        Duel(int saveVersion, Field... fields) {
            this.saveVersion = saveVersion;
            hero = new EntityType("hero", new Replication.FullState()).withFields(fields);
        }

        @Override
        public String name() {
            return "duel";
        }

        @Override
        public Schema schema() {
            return new Schema(200, 0.25).withEntities(hero).withEffects(HIT);
        }

        @Override
        public Views views() {
            return new Views(30);
        }

        @Override
        public List<Setting<?>> settings() {
            return List.of(FIRST_HEALTH);
        }

        @Override
        public int saveVersion() {
            return saveVersion;
        }

        @Override
        public Game create(World world) {
            Scene scene = world.scene();
            world.admin()
                    .command(
                            "health",
                            "An entity's health.",
                            id -> Long.toString(scene.get(Long.parseLong(id)).get(HEALTH)));
            return new Rules(scene, hero, world.setting(FIRST_HEALTH));
        }
    }

    private record Rules(Scene scene, EntityType hero, int firstHealth) implements SceneGame, PersistentGame {
        @Override
        public void onJoin(Player player, byte[] saved) {
            Entity avatar = scene.spawn(hero, 0, 0);
            avatar.set(HEALTH, saved.length == 0 ? firstHealth : saved[0]);
            scene.setAvatar(player, avatar);
        }

        @Override
        public byte[] upgradeCharacter(int fromVersion, byte[] saved) {
            return saved;
        }

        @Override
        public void onCross(Player player, byte[] saved) {}

        @Override
        public void onEffect(Entity target, Effect effect) {
            target.set(HEALTH, target.get(HEALTH) - effect.fields().get(HEALTH));
        }

        @Override
        public byte[] onSave(Player player) {
            return new byte[] {(byte) scene.avatarOf(player).get(HEALTH)};
        }
    }
}
