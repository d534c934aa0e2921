package dev.throng.internal.cluster;

import static dev.throng.internal.cluster.SimulatedCluster.TICK_RATE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.throng.game.Entity;
import dev.throng.game.Scene;
import dev.throng.game.World;
import dev.throng.internal.cluster.map.TileShape;
import dev.throng.world.EntityType;
import dev.throng.world.Field;
import dev.throng.world.Replication;
import dev.throng.world.Schema;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** A cluster whose scenery is numbered trees, and wolves that roam the whole world, each with a collar attached. */
final class Woodland implements AutoCloseable {
    static final double EXTENT = 100;
    static final Field.Whole NUMBER = new Field.Whole("number", 0, 999_999);
    static final Field.Flag IS_FELLED = new Field.Flag("felled");
    static final EntityType TREE =
            new EntityType("tree", new Replication.DeadReckoning(1, 0.5)).withFields(NUMBER, IS_FELLED);
    static final EntityType WOLF = new EntityType("wolf", new Replication.Goals(1)).withFields(NUMBER);
    static final EntityType COLLAR =
            new EntityType("collar", new Replication.Goals(1)).attachable().withFields(NUMBER);

    /** Longer than a lease, a pipe's time-out, and a new owner's patience. */
    private static final int RECOVERY_SECONDS = 16;

    final ZonedGame game = new ZonedGame();
    final SimulatedCluster cluster;
    boolean areWolvesRoaming = true;

    Woodland(int serverCount, long seed, Consumer<World> release) {
        game.saveVersion = 0;
        game.schema = new Schema(EXTENT, 0.25).withEntities(ZonedGame.PAWN, TREE, WOLF, COLLAR);
        game.onCreate = release;
        var random = new SplittableRandom(seed);
        game.onTick = world -> {
            for (Entity wolf : world.scene().all(WOLF)) {
                if (areWolvesRoaming && !wolf.hasGoal()) {
                    wolf.travelTo(random.nextDouble(-EXTENT, EXTENT), random.nextDouble(-EXTENT, EXTENT), 0, 20);
                }
            }
        };
        cluster = new SimulatedCluster(game, TileShape.HEXAGONS, serverCount, seed);
    }

    /** A release with more of either has the same first ones. */
    static Consumer<World> release(int treeCount, int wolfCount) {
        return world -> {
            if (world.atlas().zone().equals("plains")) {
                scatter(world.scene(), TREE, treeCount);
                scatter(world.scene(), WOLF, wolfCount);
                for (Entity wolf : world.scene().all(WOLF)) {
                    Entity collar = world.scene().spawn(COLLAR, 0, 0);
                    collar.set(NUMBER, wolf.get(NUMBER));
                    collar.attachTo(wolf, 0.5, 0, 0);
                }
            }
        };
    }

    List<SimulatedNode> servers() {
        return cluster.machines.stream().filter(machine -> !machine.isDead).toList();
    }

    SimulatedNode start(Consumer<World> release) {
        game.onCreate = release;
        SimulatedNode server = cluster.start("1", game.zones());
        cluster.runUntil(() -> server.node.unreadiness() == null);
        return server;
    }

    /** Replaces each server in turn, and stops the old one a second after it has lost its last tile. */
    void rollTo(Consumer<World> release) {
        for (SimulatedNode old : servers()) {
            start(release);
            old.isDraining = true;
            cluster.runUntil(
                    () -> IntStream.of(old.node.view().map().owners()).noneMatch(owner -> owner == old.node.number()));
            cluster.runTicks(TICK_RATE);
            old.isDead = true;
        }
    }

    void giveAllTilesTo(SimulatedNode server) {
        int[] owners = new int[server.node.tileGrid().count()];
        Arrays.fill(owners, server.node.number());
        cluster.register.assignTiles(server.shard, owners);
    }

    /** Runs until every fault has been noticed, and then until no wolf is between two servers. */
    void comeToRest() {
        cluster.runTicks(RECOVERY_SECONDS * TICK_RATE);
        stopWolves();
    }

    void stopWolves() {
        areWolvesRoaming = false;
        for (int tick = 0; tick < TICK_RATE / 2; tick++) {
            all(WOLF).forEach(Entity::stop);
            cluster.runTicks(1);
        }
        areWolvesRoaming = true;
    }

    /** On all the live servers, without ghosts. */
    List<Entity> all(EntityType type) {
        return servers().stream()
                .flatMap(server -> server.world().scene().all(type).stream())
                .toList();
    }

    Entity find(EntityType type, int number) {
        List<Entity> found =
                all(type).stream().filter(each -> each.get(NUMBER) == number).toList();
        assertThat(found).as("copies of " + type + " " + number).hasSize(1);
        return found.getFirst();
    }

    List<Long> idsOf(EntityType type) {
        return all(type).stream().map(Entity::id).sorted().toList();
    }

    void assertEachExistsOnce(int treeCount, int wolfCount) {
        assertEachExistsOnce(TREE, treeCount);
        assertEachExistsOnce(WOLF, wolfCount);
        assertEachExistsOnce(COLLAR, wolfCount);
    }

    @Override
    public void close() {
        cluster.close();
    }

    private void assertEachExistsOnce(EntityType type, int count) {
        List<Entity> entities = all(type);
        assertThat(entities.size()).as(type + "s").isEqualTo(count);
        assertThat(entities.stream()
                        .mapToLong(entity -> entity.get(NUMBER))
                        .filter(number -> number < count)
                        .distinct()
                        .count())
                .as("different " + type + "s")
                .isEqualTo(count);
    }

    private static void scatter(Scene scene, EntityType type, int count) {
        var random = new SplittableRandom(type.name().hashCode());
        for (int i = 0; i < count; i++) {
            scene.spawn(type, random.nextDouble(-EXTENT, EXTENT), random.nextDouble(-EXTENT, EXTENT))
                    .set(NUMBER, i);
        }
    }
}
