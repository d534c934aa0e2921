package dev.throng.internal.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.throng.game.Game;
import dev.throng.game.GameProvider;
import dev.throng.game.Setting;
import dev.throng.game.World;
import dev.throng.internal.cluster.etcd.EtcdSettings;
import dev.throng.internal.cluster.map.GameRelease;
import dev.throng.internal.cluster.map.TileShape;
import dev.throng.internal.protocol.server.KeyRing;
import dev.throng.internal.server.SecurityConfig;
import dev.throng.internal.server.spi.GameSettings;
import dev.throng.token.ServerKey;
import dev.throng.world.EffectType;
import dev.throng.world.EntityType;
import dev.throng.world.EventType;
import dev.throng.world.Field;
import dev.throng.world.Replication;
import dev.throng.world.RequestType;
import dev.throng.world.Schema;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Servers join one cluster only if one's release extends the other's, and are told what differs if not. */
class ClusterCompatibilityTest {
    private static final Setting<Integer> TREES = Setting.whole("trees", 7, 0, 100, "How many trees grow.");
    private static final Setting<String> PASSWORD = Setting.secret("password", "What a player must know.");
    private static final List<Setting<?>> BOTH = List.of(TREES, PASSWORD);
    private static final Field.Whole LEVEL = new Field.Whole("level", 0, 10);
    private static final Field.Flag CURSED = new Field.Flag("cursed");
    private static final EntityType HERO = new EntityType("hero", new Replication.FullState());

    private final ServerKey key = ServerKey.generate();

    @Test
    void onlyTheValuesOfAGamesSettingsCount() {
        assertThat(releaseOf(BOTH, Map.of("trees", 7), "").digest())
                .isEqualTo(releaseOf(BOTH.reversed(), Map.of(), "").digest());
    }

    @Test
    void aDifferenceNamesTheSetting() {
        assertThat(releaseOf(BOTH, Map.of("trees", 8), "").conflictWith(releaseOf(BOTH, Map.of(), "")))
                .startsWith("has --trees 7, where this one has --trees 8; ")
                .contains("--release");
    }

    @Test
    void anotherReleaseMayHaveOtherSettings() {
        GameRelease usual = releaseOf(BOTH, Map.of(), "");
        Setting<Integer> moreTrees = Setting.whole("trees", 9, 0, 100, "How many trees grow.");

        assertThat(List.of(
                        releaseOf(BOTH, Map.of("trees", 8), "spring"),
                        releaseOf(List.of(moreTrees, PASSWORD), Map.of(), ""),
                        releaseOf(List.of(TREES), Map.of(), "")))
                .allMatch(other -> other.conflictWith(usual) == null)
                .allMatch(other -> other.canTakeFrom(usual) && usual.canTakeFrom(other));
    }

    @Test
    void aReleaseHasNoTraceOfASecret() {
        assertThat(releaseOf(BOTH, Map.of("password", "hunter, two"), "").toJson())
                .isEqualTo(releaseOf(BOTH, Map.of(), "").toJson());
    }

    @Test
    void aFieldThatOnlyAGroupSeesDiffersFromOneThatAllSee() {
        assertThat(releaseOf(HERO.withFields(LEVEL)).conflictWith(releaseOf(HERO.withGroupFields(LEVEL))))
                .endsWith("here the field hero.level has another audience");
    }

    @Test
    void aReleaseThatAddsJoinsAndTakesButGivesNothingBack() {
        GameRelease older = releaseOf(HERO.withFields(LEVEL));
        GameRelease newer = releaseOf(HERO.withFields(LEVEL).withServerFields(CURSED));

        assertThat(newer.conflictWith(older)).isNull();
        assertThat(older.conflictWith(newer)).isNull();
        assertThat(newer.canTakeFrom(older)).isTrue();
        assertThat(older.canTakeFrom(newer)).isFalse();
    }

    @Test
    void releasesThatEachAddSomethingElseConflict() {
        assertThat(releaseOf(HERO.withFields(LEVEL)).conflictWith(releaseOf(HERO.withFields(CURSED))))
                .endsWith("here the field hero.cursed is missing, and there the field hero.level is missing");
    }

    @Test
    void aHigherSaveVersionANewZoneAndANewInstanceAreAdditions() {
        GameRelease first = releaseOf(new Outline(1, List.of("plains"), List.of()));

        assertThat(List.of(
                        releaseOf(new Outline(2, List.of("plains"), List.of())),
                        releaseOf(new Outline(1, List.of("plains", "city"), List.of())),
                        releaseOf(new Outline(1, List.of("plains"), List.of("crypt")))))
                .allMatch(later -> later.conflictWith(first) == null)
                .allMatch(later -> later.canTakeFrom(first) && !first.canTakeFrom(later));
    }

    @Test
    void theFirstZoneStaysAndSoDoesWhetherTheGameSaves() {
        GameRelease first = releaseOf(new Outline(1, List.of("plains"), List.of()));

        assertThat(releaseOf(new Outline(1, List.of("city", "plains"), List.of()))
                        .conflictWith(first))
                .isEqualTo("has first zone plains, where this one has first zone city");
        assertThat(releaseOf(new Outline(0, List.of("plains"), List.of())).conflictWith(first))
                .isEqualTo("has a save version, where this one has no save version");
    }

    @Test
    void aReleaseIsTheSameOnceItHasBeenThroughEtcd() throws IOException {
        var bag = new Field.Rows("bag", 9, LEVEL, CURSED, new Field.Real("weight", -0.1, 1e9, 0.3));
        var game = new ZonedGame();
        game.schema = new Schema(100, 0.25)
                .withEntities(
                        HERO.withOrientation().attachable().withFields(Field.id("target"), new Field.Angle("aim", 9)),
                        new EntityType("chest", new Replication.DeadReckoning(0.5, 0.1))
                                .persistent()
                                .withGroupFields(new Field.Text("label", 9))
                                .withOwnerFields(new Field.Wholes("codes", 3, -1, 1))
                                .withServerFields(bag, new Field.Bytes("note", 70)),
                        new EntityType("bat", new Replication.Goals(2)).inThreeDimensions())
                .withInput(CURSED)
                .withEvents(EventType.reliable("rose", LEVEL), EventType.unreliable("fell"))
                .withRequests(new RequestType("open", List.of(LEVEL), List.of(bag)))
                .withEffects(new EffectType("curse", CURSED));
        GameRelease release = releaseOf(game);

        GameRelease parsed = GameRelease.parse(release.toJson());

        assertThat(parsed.digest()).isEqualTo(release.digest());
        assertThat(parsed.canTakeFrom(release) && release.canTakeFrom(parsed)).isTrue();
        game.schema = parsed.schema();
        assertThat(releaseOf(game).toJson()).isEqualTo(release.toJson());
    }

    @Test
    void aSchemaThatEtcdCouldNotHoldIsRefused() {
        Field[] flags = IntStream.range(0, 200)
                .mapToObj(i -> new Field.Flag("a_flag_with_a_long_name_" + i))
                .toArray(Field[]::new);
        var game = new ZonedGame();
        game.schema = new Schema(100, 0.25)
                .withEvents(IntStream.range(0, 200)
                        .mapToObj(i -> EventType.reliable("event_" + i, flags))
                        .toArray(EventType[]::new));

        assertThatThrownBy(() -> releaseOf(game)).hasMessageContaining("too large for a cluster");
    }

    private record Outline(int saveVersion, List<String> zones, List<String> instances) implements GameProvider.Ticked {
        @Override
        public String name() {
            return "outline";
        }

        @Override
        public Schema schema() {
            return new Schema(100, 0.25);
        }

        @Override
        public Game create(World world) {
            throw new AssertionError("no server is started");
        }
    }

    private GameRelease releaseOf(EntityType type) {
        var game = new ZonedGame();
        game.schema = new Schema(100, 0.25).withEntities(type);
        return releaseOf(game);
    }

    private GameRelease releaseOf(GameProvider.Ticked game) {
        return releaseOf(game, BOTH, Map.of(), "");
    }

    private GameRelease releaseOf(List<Setting<?>> declared, Map<String, Object> given, String label) {
        return releaseOf(new ZonedGame(), declared, given, label);
    }

    private GameRelease releaseOf(
            GameProvider.Ticked game, List<Setting<?>> declared, Map<String, Object> given, String label) {
        var config = new ClusterConfig(
                EtcdSettings.NONE,
                "test",
                "1",
                game.zones(),
                new KeyRing(key),
                new InetSocketAddress(InetAddress.getLoopbackAddress(), 0),
                Duration.ofSeconds(5),
                TileShape.HEXAGONS,
                0,
                new GameSettings(null, declared, given),
                label);
        return ClusterCompatibility.of(
                game,
                20,
                config.tileGridOf(game.schema(), game.views()),
                SecurityConfig.local(key, InstantSource.system()),
                config);
    }
}
