package dev.throng.internal.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.throng.game.GameProvider;
import dev.throng.internal.cluster.handoff.ClusterMessages;
import dev.throng.internal.cluster.map.TileGrid;
import dev.throng.internal.protocol.world.BitWriter;
import dev.throng.internal.protocol.world.CompiledSchema;
import dev.throng.internal.protocol.world.SchemaCodec;
import dev.throng.internal.server.spi.GameSettings;
import dev.throng.internal.server.spi.TokenSettings;
import dev.throng.token.ServerKey;
import dev.throng.world.EntityType;
import dev.throng.world.Schema;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Describes the settings that all of a cluster's servers must share, as terms that can be compared as text. */
final class ClusterCompatibility {
    private ClusterCompatibility() {}

    static String of(
            GameProvider.Ticked game, int tickRate, TileGrid grid, TokenSettings security, ClusterConfig config) {
        ServerKey clusterKey = config.key();
        Schema schema = requireNonNull(game.schema());
        String fields =
                schema.entities().stream().map(ClusterCompatibility::describe).toList() + " " + schema.effects() + " "
                        + game.channels();
        var wire = new BitWriter();
        SchemaCodec.write(new CompiledSchema(schema, tickRate), wire);
        String common = String.join(
                ", ",
                "game " + game.name(),
                "tick rate " + tickRate,
                "schema and channels " + digest(wire.message().toByteArray(), fields),
                "zones and instances " + digest(new byte[0], game.zones() + " " + game.instances()),
                "longest client message " + game.clientMessageBytesMax(),
                "save version " + game.saveVersion(),
                "tiles " + grid.shape + " of " + 2 * grid.apothem,
                "protocol id " + security.protocolId(),
                "cluster key " + digest(clusterKey.toBytes(), "terms"),
                "mail " + ClusterMessages.VERSION);
        return common + termsOf(config.gameSettings(), clusterKey);
    }

    /** What a client's schema leaves out. That has a group's fields as shared ones. */
    private static String describe(EntityType type) {
        return type.name() + (type.isPersistent() ? " persistent" : "") + type.allFields() + type.groupFields();
    }

    /** A text may have commas or be a secret, so it goes in as a digest that only the cluster's key can reproduce. */
    private static String termsOf(GameSettings settings, ServerKey clusterKey) {
        return settings.declared().stream()
                .map(setting -> ", --" + setting.name() + " "
                        + (settings.get(setting) instanceof String text
                                ? "with the checksum " + digest(clusterKey.toBytes(), setting.name() + "=" + text)
                                : settings.format(setting)))
                .sorted()
                .collect(Collectors.joining());
    }

    private static String digest(byte[] bytes, String text) {
        try {
            MessageDigest digest = MessageDigest.getInstance("SHA-256");
            digest.update(bytes);
            return HexFormat.of().formatHex(digest.digest(text.getBytes(UTF_8)), 0, 6);
        } catch (NoSuchAlgorithmException impossible) {
            throw new IllegalStateException("every JDK has SHA-256", impossible);
        }
    }
}
