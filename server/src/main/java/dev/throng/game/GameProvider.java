package dev.throng.game;

import dev.throng.net.Channel;
import dev.throng.world.Schema;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Names a game and makes its instances. Implement one of the two kinds, and list the class in {@code
 * META-INF/services/dev.throng.game.GameProvider}. Except for {@code create}, a provider's methods may be called many
 * times and on any thread, and must give the same answer each time.
 */
public sealed interface GameProvider {
    /** What follows {@code --game}. */
    String name();

    /** A game with worlds, each of which runs at a fixed rate on a tick thread. */
    non-sealed interface Ticked extends GameProvider {
        /** Called once for each world: before the server starts or, for an instance, on its tick thread. */
        Game create(World world);

        /** What the game replicates, or null if it only sends messages. A schema gives each world a {@link Scene}. */
        default @Nullable Schema schema() {
            return null;
        }

        /** What each player is sent of the scene. By default, all of it. */
        default Views views() {
            return new Views(1e18);
        }

        /** The names of each shard's worlds. Newcomers join the first, which is the zone that a cluster shares out. */
        default List<String> zones() {
            return List.of("main");
        }

        /** The kinds of world that {@link Atlas#openInstance} can make. */
        default List<String> instances() {
            return List.of();
        }

        /** False for a game that keeps its first zone's state outside its entities. No cluster then starts it. */
        default boolean allowsCluster() {
            return true;
        }

        /** Variants of the game, by the name that follows {@code --preset}. */
        default Map<String, Ticked> presets() {
            return Map.of();
        }

        /** What the game's operator can set, up to 256 settings. A name must differ from those of Throng's flags. */
        default List<Setting<?>> settings() {
            return List.of();
        }

        /** The game's version, which each client is told. */
        default int version() {
            return 1;
        }

        /** An older client is told to update. Version 0 lets standard netcode clients in. */
        default int oldestClientVersion() {
            return version();
        }

        default int newestClientVersion() {
            return version();
        }

        /**
         * The version of the game's saves, or 0 if it saves nothing. From 1 on, its games are {@link PersistentGame}s.
         * Raise the version whenever an older release would misread a save: that release then refuses the player, and
         * leaves the save alone.
         */
        default int saveVersion() {
            return 0;
        }

        /**
         * The names under which this game has been released before. A database records its game's name and refuses any
         * other, unless the recorded name is listed here. The database then takes the new name, and a default data
         * folder is moved to it.
         */
        default List<String> formerNames() {
            return List.of();
        }

        default List<Channel> channels() {
            return Channel.DEFAULTS;
        }

        /** The longest reliable message that a client may send, up to 16 MiB. */
        default int clientMessageBytesMax() {
            return 1 << 20;
        }

        /**
         * How many messages and requests a second each client may send into the game, from 10 on. Reliable and
         * unreliable ones are counted apart. Past the limit the reliable ones wait, and the unreliable ones are
         * dropped. Inputs do not count.
         */
        default int clientCallsPerSecond() {
            return 500;
        }

        /**
         * How many bytes a second each client may send, counted like the calls, from 1,024 on. A long message passes
         * whole, and the next long one waits until the first has been paid for.
         */
        default int clientBytesPerSecond() {
            return 64 << 10;
        }

        /**
         * Whether the game takes bare TCP and UDP, with no login, encryption or channels. Each datagram then comes on
         * {@link Channel#UNRELIABLE} and each piece of a stream on {@link Channel#ORDERED}, and whatever is sent goes
         * as it is.
         */
        default boolean isPlain() {
            return false;
        }
    }

    /** A plain service with no world, which answers at once on the I/O threads. */
    non-sealed interface Direct extends GameProvider {
        /** Called once for each I/O thread, before the server starts. */
        Responder create();
    }
}
