package dev.throng.internal.server;

import static java.util.Objects.requireNonNull;

import dev.throng.game.Game;
import dev.throng.game.GameProvider;
import dev.throng.game.PersistentGame;
import dev.throng.game.Player;
import dev.throng.game.SceneGame;
import dev.throng.game.Setting;
import dev.throng.game.World;
import dev.throng.internal.base.SetupException;
import dev.throng.internal.protocol.world.CompiledSchema;
import dev.throng.internal.server.db.DatabaseWorker;
import dev.throng.internal.server.db.SaveFormat;
import dev.throng.internal.server.shared.frame.ViewSettings;
import dev.throng.internal.server.shared.transfer.WorldRegistry;
import dev.throng.internal.server.spi.Cluster;
import dev.throng.internal.server.spi.GameSettings;
import dev.throng.internal.server.tick.transfer.ZoneConfig;
import dev.throng.internal.server.tick.world.WorldSetup;
import dev.throng.world.EntityType;
import dev.throng.world.Schema;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Finds games on the class path, built-in or a studio's, and checks their providers. Any thread. */
public final class GameLoader {
    private static final int SETTINGS_MAX = 256;

    private GameLoader() {}

    /** Returns the game of that name, or throws a {@link SetupException} that lists the others. */
    public static GameProvider find(String name) {
        SortedMap<String, GameProvider> games = all();
        GameProvider game = games.get(name);
        if (game == null) {
            throw new SetupException("there is no game '" + name + "'; choose --game from " + games.keySet());
        }
        return game;
    }

    /** Returns a game's preset, or throws a {@link SetupException} that lists the others. */
    public static GameProvider find(String name, String preset) {
        Map<String, GameProvider.Ticked> presets =
                find(name) instanceof GameProvider.Ticked game ? create(game, game::presets) : Map.of();
        GameProvider variant = presets.get(preset);
        if (variant == null) {
            throw new SetupException("there is no preset '" + preset + "' of the game '" + name + "'"
                    + (presets.isEmpty()
                            ? ", nor any other"
                            : "; choose --preset from " + new TreeSet<>(presets.keySet())));
        }
        return variant;
    }

    /** The names of the games that the given class loader did not load. */
    public static List<String> namesBeyond(@Nullable ClassLoader builtIn) {
        return all().values().stream()
                .filter(game -> !game.getClass().getClassLoader().equals(builtIn))
                .map(GameProvider::name)
                .toList();
    }

    /** The settings that a game declares. */
    public static List<Setting<?>> settingsOf(GameProvider provider) {
        if (!(provider instanceof GameProvider.Ticked game)) {
            return List.of();
        }
        return create(game, () -> {
            List<Setting<?>> settings = List.copyOf(game.settings());
            if (settings.size() > SETTINGS_MAX) {
                throw new IllegalArgumentException("a game has at most " + SETTINGS_MAX + " settings");
            }
            Set<String> names = new HashSet<>();
            for (Setting<?> setting : settings) {
                if (!names.add(setting.name())) {
                    throw new IllegalArgumentException("two settings are named '" + setting + "'");
                }
            }
            return settings;
        });
    }

    /** A game's settings when nobody has chosen any. */
    public static GameSettings defaultsOf(GameProvider provider) {
        return new GameSettings(null, settingsOf(provider), Map.of());
    }

    /** Null if the game has no schema. Throws a {@link SetupException} if no server could send the schema. */
    public static @Nullable Schema schemaOf(GameProvider provider) {
        if (!(provider instanceof GameProvider.Ticked game)) {
            return null;
        }
        // The limits on a schema are the same at every tick rate.
        return create(
                        game,
                        () -> Optional.ofNullable(game.schema()).map(schema -> new CompiledSchema(schema, 1).schema))
                .orElse(null);
    }

    /** What each of a game's worlds is made with. */
    public static WorldSetup worldSetup(
            GameProvider.Ticked game,
            GameSettings settings,
            int tickRate,
            Executor offloader,
            @Nullable DatabaseWorker database,
            @Nullable Cluster cluster) {
        return create(game, () -> {
            Schema schema = game.schema();
            if (schema != null && game.isPlain()) {
                throw new IllegalArgumentException("a plain game has no schema");
            }
            return new WorldSetup(
                    tickRate,
                    settings,
                    world -> create(game, () -> checked(game.create(world), game, world, cluster != null)),
                    schema == null ? null : new ViewSettings(new CompiledSchema(schema, tickRate), game.views()),
                    offloader,
                    database,
                    ZoneConfig.of(game),
                    cluster);
        });
    }

    /** The initial worlds: some zones of one shard in a cluster, and otherwise every zone of every shard. */
    public static WorldRegistry worldRegistryOf(GameProvider provider, int shardCount, @Nullable Cluster cluster) {
        if (!(provider instanceof GameProvider.Ticked game)) {
            return new WorldRegistry(List.of(), List.of(), List.of());
        }
        ZoneConfig zones = create(game, () -> ZoneConfig.of(game));
        if (cluster != null) {
            List<String> shards = cluster.zones().isEmpty() ? List.of() : List.of(cluster.shard());
            return new WorldRegistry(shards, cluster.zones(), zones.instances());
        }
        List<String> shards =
                IntStream.rangeClosed(1, shardCount).mapToObj(Integer::toString).toList();
        return new WorldRegistry(shards, zones.zones(), zones.instances());
    }

    /** Zero if the game saves nothing. */
    public static int saveVersionOf(GameProvider provider) {
        if (!(provider instanceof GameProvider.Ticked game)) {
            return 0;
        }
        return create(game, () -> {
            if (game.saveVersion() < 0 || (game.saveVersion() > 0 && game.isPlain())) {
                throw new IllegalArgumentException("a save version is at least 0, and a plain game has none");
            }
            return game.saveVersion();
        });
    }

    /** Null if the game saves nothing. */
    public static @Nullable SaveFormat saveFormatOf(GameProvider provider) {
        int version = saveVersionOf(provider);
        return version > 0 && provider instanceof GameProvider.Ticked game
                ? create(game, () -> new SaveFormat(game.name(), List.copyOf(game.formerNames()), version))
                : null;
    }

    /** Refuses a game that contradicts its provider, since such a game would lose saves or never hear its players. */
    private static Game checked(Game game, GameProvider.Ticked provider, World world, boolean isInCluster) {
        if (requireNonNull(game, "create returned null") instanceof PersistentGame != provider.saveVersion() > 0) {
            throw new IllegalArgumentException("a game is a PersistentGame exactly if its provider has a saveVersion");
        }
        Schema schema = provider.schema();
        if (schema != null
                && provider.saveVersion() == 0
                && schema.entities().stream().anyMatch(EntityType::isPersistent)) {
            throw new IllegalArgumentException("a game that has a persistent entity type needs a saveVersion");
        }
        if (schema == null && game instanceof SceneGame) {
            throw new IllegalArgumentException("a SceneGame needs a provider that has a schema");
        }
        // In a game with several worlds, some of them may have no use for inputs.
        boolean isOnlyWorld =
                provider.zones().size() == 1 && provider.instances().isEmpty();
        if (schema != null && isOnlyWorld && !(game instanceof SceneGame) && needsSceneGame(schema)) {
            throw new IllegalArgumentException(
                    "a game whose schema has inputs, requests or effects must be a SceneGame");
        }
        boolean isShared =
                isInCluster && world.atlas().zone().equals(provider.zones().getFirst());
        if (isShared && game instanceof PersistentGame && !overridesOnCross(game)) {
            throw new IllegalArgumentException("in a cluster, the first zone's PersistentGame must be a SceneGame that"
                    + " overrides onCross, to read the characters that come from other servers");
        }
        return game;
    }

    private static boolean needsSceneGame(Schema schema) {
        return !(schema.input().isEmpty()
                && schema.requests().isEmpty()
                && schema.effects().isEmpty());
    }

    private static boolean overridesOnCross(Game game) {
        return game instanceof SceneGame
                && Arrays.stream(game.getClass().getMethods())
                        .anyMatch(method -> method.getName().equals("onCross")
                                && Arrays.equals(
                                        method.getParameterTypes(), new Class<?>[] {Player.class, byte[].class})
                                && !method.getDeclaringClass().equals(SceneGame.class));
    }

    /** Runs code that calls a provider, and turns any failure or null result into a {@link SetupException}. */
    static <T> T create(GameProvider provider, Supplier<@Nullable T> create) {
        try {
            return requireNonNull(create.get(), "create returned null");
        } catch (LinkageError | RuntimeException broken) {
            StackTraceElement[] trace = broken.getStackTrace();
            String place = trace.length == 0 ? "" : " at " + trace[0];
            throw new SetupException(
                    "the game '" + provider.name() + "' cannot start: " + describe(broken) + place, broken);
        }
    }

    private static SortedMap<String, GameProvider> all() {
        var games = new TreeMap<String, GameProvider>();
        try {
            ServiceLoader.load(GameProvider.class).forEach(game -> games.putIfAbsent(game.name(), game));
            return games;
        } catch (ServiceConfigurationError | LinkageError | RuntimeException broken) {
            throw new SetupException("a game on the class path cannot be loaded: " + describe(broken), broken);
        }
    }

    private static String describe(Throwable broken) {
        return broken.getCause() == null ? broken.toString() : broken + ", from " + broken.getCause();
    }
}
