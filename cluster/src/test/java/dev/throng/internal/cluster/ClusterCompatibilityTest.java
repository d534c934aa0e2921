package dev.throng.internal.cluster;

import dev.throng.internal.cluster.map.Release;

import static org.assertj.core.api.Assertions.assertThat;

import dev.throng.game.Setting;
import dev.throng.internal.cluster.map.TileShape;
import dev.throng.internal.server.SecurityConfig;
import dev.throng.internal.server.spi.GameSettings;
import dev.throng.token.ServerKey;
import dev.throng.world.Schema;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Servers join one cluster only if their terms are equal, and are told of the difference if not. */
class ClusterCompatibilityTest {
    private static final Setting<Integer> TREES = Setting.whole("trees", 7, 0, 100, "How many trees grow.");
    private static final Setting<String> PASSWORD = Setting.secret("password", "What a player must know.");
    private static final List<Setting<?>> BOTH = List.of(TREES, PASSWORD);

    private final ServerKey key = ServerKey.generate();

    @Test
    void onlyTheValuesOfAGamesSettingsCount() {
        assertThat(termsOf(BOTH, Map.of("trees", 7))).isEqualTo(termsOf(BOTH.reversed(), Map.of()));
    }

    @Test
    void aDifferenceNamesTheSetting() {
        String usual = termsOf(BOTH, Map.of());

        assertThat(Release.difference(termsOf(BOTH, Map.of("trees", 8)), usual))
                .isEqualTo("--trees 8");
        assertThat(Release.difference(termsOf(List.of(PASSWORD), Map.of()), usual))
                .isEqualTo("no such setting");
    }

    @Test
    void aSecretIsComparedWithoutBeingShown() {
        String terms = termsOf(BOTH, Map.of("password", "hunter, two"));

        assertThat(terms).doesNotContain("hunter");
        assertThat(Release.difference(terms, termsOf(BOTH, Map.of("password", "hunter, three"))))
                .matches("--password with the checksum \\p{XDigit}+");
    }

    @Test
    void aFieldThatOnlyAGroupSeesDiffersFromOneThatAllSee() {
        var open = new ZonedGame();
        var secretive = new ZonedGame();
        open.schema = new Schema(100, 0.25).withEntities(ZonedGame.PAWN.withFields(ZonedGame.COLOUR));
        secretive.schema = new Schema(100, 0.25).withEntities(ZonedGame.PAWN.withGroupFields(ZonedGame.COLOUR));

        assertThat(Release.difference(termsOf(open, BOTH, Map.of()), termsOf(secretive, BOTH, Map.of())))
                .startsWith("schema and channels");
    }

    private String termsOf(List<Setting<?>> declared, Map<String, Object> given) {
        return termsOf(new ZonedGame(), declared, given);
    }

    private String termsOf(ZonedGame game, List<Setting<?>> declared, Map<String, Object> given) {
        var config = new ClusterConfig(
                List.of(),
                "test",
                "1",
                game.zones(),
                key,
                new InetSocketAddress(InetAddress.getLoopbackAddress(), 0),
                Duration.ofSeconds(5),
                TileShape.HEXAGONS,
                0,
                new GameSettings(null, declared, given));
        return ClusterCompatibility.of(
                game,
                20,
                config.tileGridOf(game.schema(), game.views()),
                SecurityConfig.local(key, InstantSource.system()),
                config);
    }
}
