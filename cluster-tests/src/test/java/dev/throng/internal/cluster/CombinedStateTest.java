package dev.throng.internal.cluster;

import static dev.throng.internal.cluster.SimulatedCluster.TICK_RATE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.throng.client.RemoteEntity;
import dev.throng.game.Effect;
import dev.throng.game.Entity;
import dev.throng.game.Game;
import dev.throng.game.GameProvider;
import dev.throng.game.Player;
import dev.throng.game.Scene;
import dev.throng.game.SceneGame;
import dev.throng.game.Views;
import dev.throng.game.World;
import dev.throng.internal.cluster.map.TileShape;
import dev.throng.internal.protocol.world.Quaternion;
import dev.throng.world.Draft;
import dev.throng.world.EffectType;
import dev.throng.world.EntityType;
import dev.throng.world.Field;
import dev.throng.world.Replication;
import dev.throng.world.Schema;
import dev.throng.world.Values;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Entities that have every kind of state at once change at random beside a frontier, on lossy links. After each burst,
 * each player must have exactly what they may see.
 */
@Tag("slow")
class CombinedStateTest {
    private static final double FOCUS = 50;
    private static final String PARTY = "party";
    private static final Field.Whole ITEM = new Field.Whole("item", 0, 65_535);
    private static final Field.Whole MANA = new Field.Whole("mana", 0, 65_535);
    private static final Field.Flag HIDDEN = new Field.Flag("hidden");
    private static final Field.Flag IN_PARTY = new Field.Flag("in_party");
    private static final Field.Flag REVEALED = new Field.Flag("revealed");
    private static final Field.Rows WORN = new Field.Rows("worn", 10, ITEM);
    private static final Field.Rows QUESTS = new Field.Rows("quests", 200, ITEM);
    private static final Field.Rows BAG = new Field.Rows("bag", 300, ITEM);
    private static final Field.Rows LEDGER = new Field.Rows("ledger", 20, ITEM);
    private static final Field.Bytes NOTE = new Field.Bytes("note", 40);
    private static final List<Field.Rows> LISTS = List.of(WORN, QUESTS, BAG, LEDGER);
    private static final List<EntityType> TYPES = List.of(
            typeOf("walker", new Replication.DeadReckoning(0.5, 0.2)),
            typeOf("traveller", new Replication.Goals(0.5)).recycled(),
            typeOf("ball", new Replication.FullState()));
    private static final EffectType GIFT = new EffectType("gift", WORN, NOTE);

    private final List<SimulatedPlayer> players = new ArrayList<>();
    private final List<Long> ids = new ArrayList<>();
    private final Map<Long, String> notesById = new HashMap<>();

    @AutoClose
    private SimulatedCluster cluster;

    private SplittableRandom random;
    private SimulatedNode west;
    private double x;
    private double y;

    static LongStream seeds() {
        return LongStream.rangeClosed(1, Long.getLong("throng.seeds", 3));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void eachPlayerEndsUpWithExactlyWhatTheyMaySee(long seed) {
        start(seed);
        for (int clientId = 1; clientId <= 2; clientId++) {
            SimulatedPlayer player = cluster.join(clientId, west);
            player.moveTo(x - 8, y, west);
            players.add(player);
            ids.add(player.id());
        }
        west.world().atlas().subscribe(players.getFirst().avatar().owner(), PARTY);

        for (int burst = 0; burst < 8; burst++) {
            cluster.loss = 0.1;
            for (int tick = 0; tick < 30; tick++) {
                cluster.runTicks(1);
                IntStream.range(0, 3).forEach(_ -> changeAtRandom());
            }
            cluster.loss = 0;
            cluster.runTicks(4 * TICK_RATE);
            players.forEach(player -> ids.forEach(id -> check(player, own(id))));
        }
    }

    @Test
    void anEffectTakesItsRowsAndBytesToAnEntityHereAndOnAnotherServer() {
        start(1);
        SimulatedNode east = cluster.machines.get(1 - cluster.machines.indexOf(west));
        Scene scene = west.world().scene();
        Entity near = scene.spawn(TYPES.getFirst(), x - 8, y);
        Entity far = east.world().scene().spawn(TYPES.getFirst(), x + 8, y);
        cluster.runTicks(5);

        Scene.PendingEffect gift = scene.effect(GIFT);
        gift.fields().set(NOTE, new byte[] {'h', 'i'}).addRow(WORN).set(ITEM, 7);
        gift.sendTo(scene.get(far.id()));
        gift.fields().addRow(WORN).set(ITEM, 8);
        gift.sendTo(near);
        cluster.runTicks(5);

        assertThat(itemsOf(far, WORN)).containsExactly(7L);
        assertThat(itemsOf(near, WORN)).containsExactly(7L, 8L);
        assertThat(notesById).isEqualTo(Map.of(near.id(), "[104, 105]", far.id(), "[104, 105]"));
    }

    private static EntityType typeOf(String name, Replication replication) {
        return new EntityType(name, replication)
                .withOrientation()
                .attachable()
                .withFields(WORN)
                .withGroupFields(MANA, QUESTS)
                .withOwnerFields(BAG)
                .withServerFields(HIDDEN, IN_PARTY, REVEALED, LEDGER);
    }

    private void start(long seed) {
        random = new SplittableRandom(seed);
        cluster = new SimulatedCluster(new CombinedGame(), TileShape.HEXAGONS, 2, seed);
        boolean firstIsWest = cluster.frontierBetween(cluster.machines.get(0), cluster.machines.get(1)) != null;
        west = cluster.machines.get(firstIsWest ? 0 : 1);
        double[] frontier = cluster.frontierBetween(west, cluster.machines.get(firstIsWest ? 1 : 0));
        x = frontier[0];
        y = frontier[1];
    }

    private Entity own(long id) {
        return cluster.ownerOf(id).orElseThrow().own(id);
    }

    private void changeAtRandom() {
        if (ids.size() < 8) {
            Entity added = west.world().scene().spawn(TYPES.get(random.nextInt(3)), x - 8, y);
            LISTS.forEach(list -> fill(added, list));
            ids.add(added.id());
        }
        long id = ids.get(random.nextInt(ids.size()));
        cluster.ownerOf(id).ifPresent(node -> change(node.own(id), node.world()));
    }

    private void change(Entity entity, World world) {
        boolean isAvatar = ids.indexOf(entity.id()) < players.size();
        Field.Rows list = LISTS.get(random.nextInt(LISTS.size()));
        switch (random.nextInt(16)) {
            case 0 -> fill(entity, list);
            case 1, 2 -> entity.jumpTo(x + (random.nextBoolean() ? 10 : -10), y);
            case 3 -> entity.travelTo(x + (random.nextBoolean() ? 10 : -10), y, 0, 20);
            case 4 -> entity.setOrientation(random.nextDouble(), random.nextDouble(), random.nextDouble(), 1);
            case 5 -> attach(entity, world.scene().find(ids.get(random.nextInt(ids.size()))));
            case 6 -> entity.detach();
            case 7 -> entity.set(HIDDEN, !entity.get(HIDDEN) && random.nextBoolean());
            case 8 -> entity.setGroup(toggle(entity, IN_PARTY) ? PARTY : null);
            case 9 -> {
                if (toggle(entity, REVEALED)) {
                    entity.revealTo(PARTY);
                } else {
                    entity.stopRevealingTo(PARTY);
                }
            }
            case 10 -> {
                if (!isAvatar) {
                    entity.setOwner(
                            world.players().isEmpty() || entity.owner() != null
                                    ? null
                                    : world.players().getFirst());
                }
            }
            case 11 -> {
                if (!isAvatar && random.nextInt(3) == 0) {
                    ids.remove(entity.id());
                    entity.despawn();
                }
            }
            case 12 -> entity.set(MANA, random.nextInt(65_536));
            default -> {
                if (entity.size(list) > 0) {
                    entity.row(list, random.nextInt(entity.size(list))).set(ITEM, random.nextInt(65_536));
                }
            }
        }
    }

    /** A parent comes earlier among the ids, so that there is no cycle. */
    private void attach(Entity child, Entity parent) {
        if (parent != null && ids.indexOf(parent.id()) < ids.indexOf(child.id())) {
            child.attachTo(parent, 0.5, 0, 0.5);
        }
    }

    private static boolean toggle(Entity entity, Field.Flag flag) {
        return entity.set(flag, !entity.get(flag)).get(flag);
    }

    private void fill(Draft values, Field.Rows list) {
        values.resize(list, random.nextInt(list.countMax() + 1));
        for (int index = 0; index < values.size(list); index++) {
            values.row(list, index).set(ITEM, random.nextInt(65_536));
        }
    }

    private void check(SimulatedPlayer player, Entity entity) {
        boolean isOwner = entity.owner() != null && entity.owner().clientId() == player.clientId;
        boolean isMember = isOwner || (entity.get(IN_PARTY) && player.equals(players.getFirst()));
        RemoteEntity seen = player.world().find(entity.id());
        String what = entity + " for player " + player.clientId;
        assertThat(seen != null).as(what).isEqualTo(isOwner || !entity.get(HIDDEN));
        Entity here = player.machine().world().scene().get(entity.id());
        LISTS.forEach(list -> assertThat(itemsOf(here, list)).as(what).isEqualTo(itemsOf(entity, list)));
        if (seen == null) {
            return;
        }
        assertThat(itemsOf(seen, WORN)).as(what).isEqualTo(itemsOf(entity, WORN));
        assertThat(itemsOf(seen, QUESTS)).as(what).isEqualTo(isMember ? itemsOf(entity, QUESTS) : List.of());
        assertThat(itemsOf(seen, BAG)).as(what).isEqualTo(isOwner ? itemsOf(entity, BAG) : List.of());
        assertThat(seen.get(MANA)).as(what).isEqualTo(isMember ? entity.get(MANA) : 0);
        long parentId = entity.parent() == null ? 0 : entity.parent().id();
        assertThat(seen.parentId()).as(what).isEqualTo(player.world().find(parentId) == null ? 0 : parentId);
        assertThat(seen.distanceTo(entity)).as(what).isCloseTo(0, within(0.25));
        assertThat(Quaternion.angleBetween(seen, entity)).as(what).isCloseTo(0, within(0.1));
    }

    private static List<Long> itemsOf(Values values, Field.Rows list) {
        return IntStream.range(0, values.size(list))
                .mapToObj(index -> values.row(list, index).get(ITEM))
                .toList();
    }

    private final class CombinedGame implements GameProvider.Ticked {
        @Override
        public String name() {
            return "combined";
        }

        @Override
        public Schema schema() {
            return new Schema(200, 1.0 / 16)
                    .withEntities(TYPES.toArray(EntityType[]::new))
                    .withEffects(GIFT);
        }

        @Override
        public Views views() {
            return new Views(FOCUS).withFilter((_, _, entity) -> !entity.get(HIDDEN));
        }

        @Override
        public Game create(World world) {
            return new SceneGame() {
                @Override
                public void onJoin(Player player) {
                    world.scene().setAvatar(player, world.scene().spawn(TYPES.getFirst(), 0, 0));
                }

                @Override
                public void onEffect(Entity target, Effect effect) {
                    itemsOf(effect.fields(), WORN)
                            .forEach(item -> target.addRow(WORN).set(ITEM, item));
                    notesById.put(target.id(), Arrays.toString(effect.fields().get(NOTE)));
                }
            };
        }
    }
}
