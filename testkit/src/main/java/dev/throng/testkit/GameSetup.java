package dev.throng.testkit;

import static java.util.Objects.requireNonNull;

import dev.throng.game.GameProvider;
import dev.throng.internal.server.GameLoader;
import dev.throng.internal.server.db.FencingToken;
import dev.throng.internal.server.db.MemoryDatabase;
import dev.throng.internal.server.db.RecordNames;
import dev.throng.internal.server.db.SaveFormat;
import dev.throng.internal.server.shared.GameArgumentChecks;
import dev.throng.internal.server.spi.GameSettings;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a test starts a game with, on one server or several: its tick rate, its settings and its saves. */
final class GameSetup {
    private record SaveName(FencingToken.Kind kind, String name) {}

    @SuppressWarnings("ArrayRecordComponent")
    private record Save(int version, byte[] bytes) {}

    final GameProvider.Ticked game;
    final Map<String, Object> settings = new HashMap<>();
    int tickRate = 20;
    long seed;
    private final Map<SaveName, Save> saves = new LinkedHashMap<>();

    GameSetup(GameProvider.Ticked game) {
        this.game = requireNonNull(game);
    }

    /** Throws {@link IllegalArgumentException} for a value that none of the release's settings takes. */
    static GameSettings settingsFor(GameProvider.Ticked release, Map<String, Object> values) {
        return new GameSettings(null, GameLoader.settingsOf(release), values);
    }

    void addCharacter(long clientId, int saveVersion, byte[] bytes) {
        addSave(FencingToken.Kind.CHARACTER, Long.toUnsignedString(clientId), saveVersion, bytes);
    }

    void addRecord(String name, int saveVersion, byte[] bytes) {
        addSave(FencingToken.Kind.RECORD, RecordNames.escape(RecordNames.check(name)), saveVersion, bytes);
    }

    void check() {
        if (game.isPlain() || tickRate < 1 || tickRate > 1000) {
            throw new IllegalArgumentException("the game cannot be plain, and the tick rate is from 1 to 1000");
        }
        var _ = settingsFor(game, settings);
    }

    /** Has the saves in it. Null for a game that saves nothing. */
    @Nullable
    MemoryDatabase openDatabase() {
        SaveFormat format = GameLoader.saveFormatOf(game);
        if (format == null) {
            return null;
        }
        var database = new MemoryDatabase(format);
        saves.forEach((save, old) -> database.put(save.kind(), save.name(), old.version(), old.bytes()));
        return database;
    }

    private void addSave(FencingToken.Kind kind, String name, int saveVersion, byte[] bytes) {
        if (saveVersion < 1 || game.saveVersion() < 1) {
            throw new IllegalArgumentException("a save's version is at least 1, and so is its game's saveVersion");
        }
        saves.put(new SaveName(kind, name), new Save(saveVersion, GameArgumentChecks.copyOfSave(bytes)));
    }
}
