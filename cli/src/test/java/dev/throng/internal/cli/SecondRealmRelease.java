package dev.throng.internal.cli;

import dev.throng.examples.realm.Realm;
import dev.throng.examples.realm.RealmSchema;
import dev.throng.game.Effect;
import dev.throng.game.Entity;
import dev.throng.game.Game;
import dev.throng.game.PersistentGame;
import dev.throng.game.Player;
import dev.throng.game.Request;
import dev.throng.game.Scene;
import dev.throng.game.SceneGame;
import dev.throng.game.Storage;
import dev.throng.game.Transaction;
import dev.throng.game.World;
import dev.throng.net.EndReason;
import dev.throng.world.EffectType;
import dev.throng.world.EntityType;
import dev.throng.world.EventType;
import dev.throng.world.Field;
import dev.throng.world.Replication;
import dev.throng.world.RequestType;
import dev.throng.world.Schema;
import dev.throng.world.Values;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Consumer;

/**
 * A patch of the realm. Heroes and dropped items have a new first field, so that all their other fields move. A save
 * starts with a header, which the first release would read as gold. A road is cut through the nodes, there are a quarter
 * more of them elsewhere, and shrines are new.
 */
public final class SecondRealmRelease extends RealmRelease {
    static final Field.Whole RENOWN = new Field.Whole("renown", 0, 1000);

    /** What the upgrade gives a hero of the first release. A new hero has none. */
    static final int VETERAN_RENOWN = 700;

    private static final EntityType SHRINE = new EntityType("shrine", new Replication.DeadReckoning(1, 1));
    private static final int SHRINE_COUNT = 50;
    private static final double ROAD_WIDTH = 20;
    private static final int MAGIC = 0x5245_4e4f;
    private static final int HEADER_BYTES = 2 * Integer.BYTES;

    /** Returns a save in the first release's form, and throws unless it was in this one's. */
    static byte[] withoutHeader(byte[] saved) {
        if (ByteBuffer.wrap(saved).getInt() != MAGIC) {
            throw new IllegalArgumentException("this is no save of version 2");
        }
        return Arrays.copyOfRange(saved, HEADER_BYTES, saved.length);
    }

    @Override
    public Schema schema() {
        Schema first = super.schema();
        return new Schema(first.extent(), first.step())
                .withEntities(SHRINE)
                .withEntities(
                        first.entities().stream().map(SecondRealmRelease::patch).toArray(EntityType[]::new))
                .withInput(first.input().toArray(Field[]::new))
                .withRequests(first.requests().toArray(RequestType[]::new))
                .withEvents(first.events().toArray(EventType[]::new))
                .withEffects(first.effects().toArray(EffectType[]::new));
    }

    @Override
    public int saveVersion() {
        return 2;
    }

    @Override
    List<EntityType> sceneryTypes() {
        return List.of(RealmSchema.NODE, RealmSchema.MONSTER, SHRINE);
    }

    @Override
    Game createRules(World world) {
        var rules = new Rules(world.scene(), super.createRules(addingHeaders(world)));
        if (isLand(world)) {
            changeScenery(world.scene(), world.setting(Realm.NODES) / 4, world.setting(Realm.LAND_EXTENT));
        }
        return rules;
    }

    private static EntityType patch(EntityType type) {
        if (!type.equals(RealmSchema.HERO) && !type.equals(RealmSchema.DROPPED)) {
            return type;
        }
        int sentCount = type.sharedFields().size()
                + type.groupFields().size()
                + type.ownerFields().size();
        EntityType patched = new EntityType(type.name(), type.replication())
                .withFields(RENOWN)
                .withFields(type.sharedFields().toArray(Field[]::new))
                .withGroupFields(type.groupFields().toArray(Field[]::new))
                .withOwnerFields(type.ownerFields().toArray(Field[]::new))
                .withServerFields(type.allFields().stream().skip(sentCount).toArray(Field[]::new));
        return type.isPersistent() ? patched.persistent() : patched;
    }

    private static void changeScenery(Scene scene, int newNodeCount, double extent) {
        List.copyOf(scene.all(RealmSchema.NODE)).stream()
                .filter(node -> Math.abs(node.x()) < ROAD_WIDTH / 2)
                .forEach(Entity::despawn);
        var random = new SplittableRandom(4);
        for (int i = 0; i < newNodeCount; i++) {
            scene.spawn(RealmSchema.NODE, random.nextDouble(ROAD_WIDTH / 2, extent), random.nextDouble(-extent, extent))
                    .set(RealmSchema.ITEM, RealmSchema.ORE)
                    .set(RealmSchema.COUNT, 3);
        }
        for (int i = 0; i < SHRINE_COUNT; i++) {
            scene.spawn(SHRINE, random.nextDouble(-extent, extent), random.nextDouble(-extent, extent));
        }
    }

    /** The realm's transactions write characters too, in the first release's form. */
    @SuppressWarnings("unchecked")
    private static World addingHeaders(World world) {
        Storage storage = Interceptors.before(Storage.class, world.storage(), "transact", arguments -> {
            var body = (Consumer<Transaction>) arguments[arguments.length - 2];
            Consumer<Transaction> patched = transaction -> body.accept(addingHeaders(transaction, world.scene()));
            arguments[arguments.length - 2] = patched;
        });
        return Interceptors.around(World.class, world, "storage", _ -> storage);
    }

    private static Transaction addingHeaders(Transaction transaction, Scene scene) {
        return Interceptors.before(Transaction.class, transaction, "write", arguments -> {
            if (arguments[0] instanceof Player player) {
                arguments[1] = withHeader(scene.avatarOf(player).get(RENOWN), (byte[]) arguments[1]);
            }
        });
    }

    private static byte[] withHeader(long renown, byte[] saved) {
        return ByteBuffer.allocate(HEADER_BYTES + saved.length)
                .putInt(MAGIC)
                .putInt((int) renown)
                .put(saved)
                .array();
    }

    /** The first release's rules, with this release's saves. */
    private record Rules(Scene scene, SceneGame rules, PersistentGame saves) implements SceneGame, PersistentGame {
        Rules(Scene scene, Game first) {
            this(scene, (SceneGame) first, (PersistentGame) first);
        }

        @Override
        public byte[] upgradeCharacter(int fromVersion, byte[] saved) {
            if (ByteBuffer.wrap(saved).getInt() == MAGIC) {
                throw new IllegalArgumentException("this save has been upgraded already");
            }
            return withHeader(VETERAN_RENOWN, saved);
        }

        @Override
        public void onJoin(Player player, byte[] saved) {
            saves.onJoin(player, saved.length == 0 ? saved : withoutHeader(saved));
            restoreRenown(player, saved);
        }

        @Override
        public void onCross(Player player, byte[] saved) {
            rules.onCross(player, withoutHeader(saved));
            restoreRenown(player, saved);
        }

        @Override
        public byte[] onSave(Player player) {
            return withHeader(scene.avatarOf(player).get(RENOWN), saves.onSave(player));
        }

        @Override
        public Duration onDisconnect(Player player, EndReason reason) {
            return rules.onDisconnect(player, reason);
        }

        @Override
        public void onInput(Player player, Values input) {
            rules.onInput(player, input);
        }

        @Override
        public void onRequest(Request request) {
            rules.onRequest(request);
        }

        @Override
        public void onEffect(Entity target, Effect effect) {
            rules.onEffect(target, effect);
        }

        @Override
        public void onTell(Player player, byte[] message) {
            rules.onTell(player, message);
        }

        @Override
        public void onTick(long tick) {
            rules.onTick(tick);
        }

        private void restoreRenown(Player player, byte[] saved) {
            scene.avatarOf(player)
                    .set(RENOWN, saved.length == 0 ? 0 : ByteBuffer.wrap(saved).getInt(Integer.BYTES));
        }
    }
}
