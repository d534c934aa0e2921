package dev.throng.internal.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.throng.game.Entity;
import dev.throng.game.Game;
import dev.throng.game.GameProvider;
import dev.throng.game.PersistentGame;
import dev.throng.game.Player;
import dev.throng.game.Scene;
import dev.throng.game.SceneGame;
import dev.throng.game.Storage;
import dev.throng.game.Transaction;
import dev.throng.game.Views;
import dev.throng.game.World;
import dev.throng.world.EntityType;
import dev.throng.world.Field;
import dev.throng.world.Replication;
import dev.throng.world.Schema;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.ToLongBiFunction;

/** A game whose characters are sums of gold, and whose chests are persistent. Only tests drive it. */
final class TreasureGame implements GameProvider.Ticked {
    static final long FIRST_GOLD = 100;
    static final Field.Whole GOLD = new Field.Whole("gold", 0, 1000);
    static final Field.Whole NUMBER = new Field.Whole("number", 0, 1000);
    static final Field.Rows DEPOSITS = new Field.Rows("deposits", 10, GOLD);
    static final EntityType CHEST = new EntityType("chest", new Replication.FullState())
            .withFields(GOLD, DEPOSITS)
            .withServerFields(NUMBER)
            .persistent();
    static final EntityType GEM =
            new EntityType("gem", new Replication.FullState()).attachable().withFields(GOLD);
    private static final EntityType PAWN = new EntityType("pawn", new Replication.FullState()).withFields(GOLD);

    final List<Storage.Outcome> outcomes = new ArrayList<>();
    Consumer<World> onCreate = _ -> {};

    /** The chest may be a ghost. */
    void pickUp(SimulatedPlayer rover, long chestId) {
        transact(rover, chestId, (transaction, chest) -> {
            transaction.despawn(chest);
            return chest.get(GOLD);
        });
    }

    void deposit(SimulatedPlayer rover, long chestId, long gold) {
        transact(rover, chestId, (transaction, chest) -> {
            transaction
                    .change(chest)
                    .set(GOLD, chest.get(GOLD) + gold)
                    .addRow(DEPOSITS)
                    .set(GOLD, gold);
            return -gold;
        });
    }

    /** The action returns what the player gains. */
    void transact(SimulatedPlayer rover, long chestId, ToLongBiFunction<Transaction, Entity> action) {
        World world = rover.machine().world();
        Entity avatar = rover.avatar();
        Player player = avatar.owner();
        Entity chest = world.scene().get(chestId);
        world.storage()
                .transact(
                        List.of(player),
                        List.of(),
                        List.of(chest),
                        transaction -> {
                            if (!chest.exists()) {
                                transaction.abort();
                                return;
                            }
                            long after = avatar.get(GOLD) + action.applyAsLong(transaction, chest);
                            transaction.write(player, Long.toString(after).getBytes(UTF_8));
                            transaction.onDurable(() -> avatar.set(GOLD, after));
                        },
                        outcomes::add);
    }

    /** The chests that the running servers have as their own, in their first zone. */
    static List<Entity> chestsOf(SimulatedCluster cluster) {
        return cluster.machines.stream()
                .filter(SimulatedNode::isRunning)
                .flatMap(machine -> machine.world().scene().all(CHEST).stream())
                .toList();
    }

    @Override
    public String name() {
        return "treasure";
    }

    @Override
    public Schema schema() {
        return new Schema(100, 0.25).withEntities(PAWN, CHEST, GEM);
    }

    @Override
    public Views views() {
        return new Views(30);
    }

    @Override
    public List<String> zones() {
        return List.of("plains", "city");
    }

    @Override
    public int saveVersion() {
        return 1;
    }

    @Override
    public Game create(World world) {
        onCreate.accept(world);
        return new Rules(world.scene());
    }

    private record Rules(Scene scene) implements SceneGame, PersistentGame {
        @Override
        public void onJoin(Player player, byte[] saved) {
            Entity avatar = scene.spawn(PAWN, 0, 0);
            avatar.set(GOLD, saved.length == 0 ? FIRST_GOLD : Long.parseLong(new String(saved, UTF_8)));
            scene.setAvatar(player, avatar);
        }

        @Override
        public void onCross(Player player, byte[] saved) {}

        @Override
        public byte[] onSave(Player player) {
            return Long.toString(scene.avatarOf(player).get(GOLD)).getBytes(UTF_8);
        }
    }
}
