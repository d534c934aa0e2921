package dev.throng.internal.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.throng.game.GameProvider;
import dev.throng.internal.cluster.handoff.ClusterMessages;
import dev.throng.internal.cluster.map.GameRelease;
import dev.throng.internal.cluster.map.TileGrid;
import dev.throng.internal.server.spi.GameSettings;
import dev.throng.internal.server.spi.TokenSettings;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;

/** Describes a server's release, with the terms that all of a cluster's servers must share. */
final class ClusterCompatibility {
    private ClusterCompatibility() {}

    static GameRelease of(
            GameProvider.Ticked game, int tickRate, TileGrid grid, TokenSettings security, ClusterConfig config) {
        List<String> terms = List.of(
                "game " + game.name(),
                "tick rate " + tickRate,
                "channels " + digest(game.channels().toString()),
                "first zone " + game.zones().getFirst(),
                "longest client message " + game.clientMessageBytesMax(),
                game.saveVersion() > 0 ? "a save version" : "no save version",
                "tiles " + grid.shape + " of " + 2 * grid.apothem,
                "protocol id " + security.protocolId(),
                "mail " + ClusterMessages.VERSION);
        GameSettings settings = config.gameSettings();
        var defaults = new GameSettings(null, settings.declared(), Map.of());
        return GameRelease.of(game, config.release(), terms, describe(defaults), describe(settings));
    }

    /** A text may be long, so it goes in as a digest. {@link ServerCredentials} compares the secret ones. */
    private static List<String> describe(GameSettings settings) {
        return settings.declared().stream()
                .filter(setting -> !setting.isSecret())
                .map(setting -> "--" + setting.name() + " "
                        + (settings.get(setting) instanceof String text
                                ? "with the checksum " + digest(setting.name() + "=" + text)
                                : settings.format(setting)))
                .sorted()
                .toList();
    }

    private static String digest(String text) {
        try {
            MessageDigest digest = MessageDigest.getInstance("SHA-256");
            return HexFormat.of().formatHex(digest.digest(text.getBytes(UTF_8)), 0, 6);
        } catch (NoSuchAlgorithmException impossible) {
            throw new IllegalStateException("every JDK has SHA-256", impossible);
        }
    }
}
