package dev.throng.internal.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.throng.game.Effect;
import dev.throng.game.Entity;
import dev.throng.game.Game;
import dev.throng.game.GameProvider;
import dev.throng.game.PersistentGame;
import dev.throng.game.Player;
import dev.throng.game.SceneGame;
import dev.throng.game.Storage;
import dev.throng.game.Transaction;
import dev.throng.game.Views;
import dev.throng.game.World;
import dev.throng.world.EffectType;
import dev.throng.world.EntityType;
import dev.throng.world.EventType;
import dev.throng.world.Field;
import dev.throng.world.Replication;
import dev.throng.world.Schema;
import dev.throng.world.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.ToLongFunction;

/**
 * A game in several releases, which only tests drive. The patch puts a new part before each old one, so that no index
 * stays. Save version 2 counts gold in tenths, so a character or chest that is upgraded twice or never shows in the total.
 */
final class PatchedGame implements GameProvider.Ticked {
    static final long FIRST_GOLD = 100;
    static final Field.Whole GOLD = new Field.Whole("gold", 0, 1_000_000);
    static final Field.Rows MARKS = new Field.Rows("marks", 100, GOLD);
    static final Field.Text LABEL = new Field.Text("label", 20);
    static final Field.Whole RANK = new Field.Whole("rank", 0, 99);
    static final Field.Rows RUNES = new Field.Rows("runes", 9, RANK);

    // These serve as names. The patch's types of the same names have more fields.
    static final EntityType PAWN = new EntityType("pawn", new Replication.FullState());
    static final EntityType CHEST = new EntityType("chest", new Replication.FullState()).persistent();
    static final EventType SHOUT = EventType.reliable("shout", GOLD);
    static final EffectType BRAND = new EffectType("brand", LABEL);

    static final EntityType WISP = new EntityType("wisp", new Replication.DeadReckoning(1, 1))
            .withOrientation()
            .attachable()
            .withFields(RUNES, RANK)
            .persistent();
    static final EventType CHIME = EventType.reliable("chime", RUNES);
    static final EffectType BLESS = new EffectType("bless", RUNES);

    final boolean isPatched;
    final List<Storage.Outcome> outcomes = new ArrayList<>();

    /** What the game was given in another version's form. */
    final List<String> misread = new ArrayList<>();

    boolean failsToUpgrade;

    /** Where avatars appear. */
    double[] entrance = {0, 0};

    private final int saveVersion;

    PatchedGame(boolean isPatched, int saveVersion) {
        this.isPatched = isPatched;
        this.saveVersion = saveVersion;
    }

    static PatchedGame of(SimulatedNode server) {
        return (PatchedGame) server.game;
    }

    /** What a piece of gold counts as in a save version. */
    static long unitOf(int saveVersion) {
        return saveVersion == 1 ? 1 : 10;
    }

    long unit() {
        return unitOf(saveVersion);
    }

    byte[] character(long gold) {
        return (saveVersion + ":" + gold).getBytes(UTF_8);
    }

    /** Runs a transaction of a player and some entities, whose body returns what the player gains. */
    void transact(World world, Entity avatar, List<Entity> entities, ToLongFunction<Transaction> body) {
        Player player = avatar.owner();
        Consumer<Transaction> checked = transaction -> {
            long after =
                    entities.stream().allMatch(Entity::exists) ? avatar.get(GOLD) + body.applyAsLong(transaction) : -1;
            if (after < 0) {
                transaction.abort();
            } else {
                transaction.write(player, character(after));
                transaction.onDurable(() -> avatar.set(GOLD, after));
            }
        };
        world.storage().transact(List.of(player), List.of(), entities, checked, outcomes::add);
    }

    void drop(World world, Entity avatar) {
        transact(world, avatar, List.of(), transaction -> {
            transaction.spawn(CHEST, avatar.x(), avatar.y(), 0).set(GOLD, unit());
            return -unit();
        });
    }

    void pickUp(World world, Entity avatar, Entity chest) {
        transact(world, avatar, List.of(chest), transaction -> {
            transaction.despawn(chest);
            return chest.get(GOLD);
        });
    }

    void deposit(World world, Entity avatar, Entity chest) {
        transact(world, avatar, List.of(chest), transaction -> {
            transaction.change(chest).set(GOLD, chest.get(GOLD) + unit());
            return -unit();
        });
    }

    void pledge(World world, Entity avatar, String id, long pieces) {
        long after = avatar.get(GOLD) + pieces * unit();
        world.storage().pledge(id, 2, avatar.owner(), character(after), outcome -> {
            outcomes.add(outcome);
            if (outcome == Storage.Outcome.DURABLE) {
                avatar.set(GOLD, after);
            }
        });
    }

    @Override
    public String name() {
        return "patched";
    }

    @Override
    public Schema schema() {
        var schema = new Schema(100, 0.25);
        if (!isPatched) {
            return schema.withEntities(PAWN.withFields(GOLD, LABEL), CHEST.withFields(GOLD, MARKS))
                    .withEvents(SHOUT)
                    .withEffects(BRAND);
        }
        return schema.withEntities(WISP, PAWN.withFields(RANK, LABEL, GOLD), CHEST.withFields(RUNES, RANK, MARKS, GOLD))
                .withEvents(CHIME, EventType.reliable("shout", RANK, GOLD))
                .withEffects(BLESS, new EffectType("brand", RANK, LABEL));
    }

    @Override
    public Views views() {
        return new Views(30);
    }

    @Override
    public int saveVersion() {
        return saveVersion;
    }

    @Override
    public Game create(World world) {
        return new Rules(world);
    }

    private final class Rules implements SceneGame, PersistentGame {
        private final World world;

        Rules(World world) {
            this.world = world;
        }

        @Override
        public void onJoin(Player player, byte[] saved) {
            world.scene().setAvatar(player, world.scene().spawn(PAWN, entrance[0], entrance[1]));
            world.atlas().subscribe(player, "all");
            onCross(player, saved.length == 0 ? character(FIRST_GOLD * unit()) : saved);
        }

        @Override
        public void onCross(Player player, byte[] saved) {
            world.scene().avatarOf(player).set(GOLD, goldIn(saved, saveVersion));
        }

        @Override
        public byte[] onSave(Player player) {
            return character(world.scene().avatarOf(player).get(GOLD));
        }

        @Override
        public byte[] upgradeCharacter(int fromVersion, byte[] saved) {
            throwIfAsked();
            return character(10 * goldIn(saved, fromVersion));
        }

        @Override
        public void upgradeEntity(int fromVersion, Entity entity, Values saved) {
            entity.set(GOLD, 10 * saved.get(GOLD));
            throwIfAsked();
        }

        @Override
        public void onEffect(Entity target, Effect effect) {
            target.set(LABEL, effect.is(BRAND) ? effect.fields().get(LABEL) : "blessed");
        }

        private long goldIn(byte[] saved, int version) {
            String text = new String(saved, UTF_8);
            if (!text.startsWith(version + ":")) {
                misread.add(text);
            }
            return Long.parseLong(text.substring(2));
        }

        private void throwIfAsked() {
            if (failsToUpgrade) {
                throw new IllegalStateException("it throws, as the test asked");
            }
        }
    }
}
