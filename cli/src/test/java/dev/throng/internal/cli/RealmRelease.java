package dev.throng.internal.cli;

import dev.throng.examples.realm.Realm;
import dev.throng.examples.realm.RealmSchema;
import dev.throng.game.Entity;
import dev.throng.game.Game;
import dev.throng.game.GameProvider;
import dev.throng.game.Scene;
import dev.throng.game.Setting;
import dev.throng.game.Views;
import dev.throng.game.World;
import dev.throng.world.EntityType;
import dev.throng.world.Schema;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Collectors;

/**
 * The realm as a studio's game, with two more admin commands. Each gives a line for each type of scenery, with its
 * name, a count, and a sum of hashes of the places: "plan" of what create spawned, and "scenery" of what is there now.
 */
public class RealmRelease implements GameProvider.Ticked {
    static final String NAME = "studio-realm";

    private final Realm realm = new Realm();

    @Override
    public final String name() {
        return NAME;
    }

    @Override
    public Schema schema() {
        return realm.schema();
    }

    @Override
    public final Views views() {
        return realm.views();
    }

    @Override
    public final List<Setting<?>> settings() {
        return realm.settings();
    }

    @Override
    public final List<String> zones() {
        return realm.zones();
    }

    @Override
    public final List<String> instances() {
        return realm.instances();
    }

    @Override
    public int saveVersion() {
        return realm.saveVersion();
    }

    @Override
    public final int clientCallsPerSecond() {
        return realm.clientCallsPerSecond();
    }

    @Override
    public final Game create(World world) {
        Game game = createRules(world);
        if (isLand(world)) {
            String plan = describe(world.scene());
            world.admin().command("plan", "Sums up the scenery of this release.", _ -> plan);
            world.admin().command("scenery", "Sums up this server's scenery.", _ -> describe(world.scene()));
        }
        return game;
    }

    Game createRules(World world) {
        return realm.create(world);
    }

    List<EntityType> sceneryTypes() {
        return List.of(RealmSchema.NODE, RealmSchema.MONSTER);
    }

    final boolean isLand(World world) {
        return world.atlas().zone().equals(zones().getFirst());
    }

    private String describe(Scene scene) {
        return sceneryTypes().stream()
                .map(type -> type.name() + " " + scene.all(type).size() + " "
                        + scene.all(type).stream()
                                .mapToLong(RealmRelease::hashOfPlace)
                                .sum())
                .collect(Collectors.joining("\n"));
    }

    /** A monster walks, so its place is its home. */
    private static long hashOfPlace(Entity piece) {
        boolean walks = piece.is(RealmSchema.MONSTER);
        double x = walks ? piece.get(RealmSchema.HOME_X) : piece.x();
        double y = walks ? piece.get(RealmSchema.HOME_Y) : piece.y();
        return new SplittableRandom(Math.round(x * 4) * 100_000 + Math.round(y * 4)).nextInt();
    }
}
