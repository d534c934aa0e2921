package dev.throng.internal.cluster;

import static dev.throng.internal.cluster.SimulatedCluster.TICK_RATE;
import static dev.throng.internal.cluster.ZonedGame.BEAST;
import static dev.throng.internal.cluster.ZonedGame.COLOUR;
import static dev.throng.internal.cluster.ZonedGame.CRATE;
import static dev.throng.internal.cluster.ZonedGame.SECRET;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.throng.game.Entity;
import dev.throng.game.Scene;
import dev.throng.internal.cluster.handoff.ClusterCounter;
import dev.throng.internal.cluster.map.TileGrid;
import dev.throng.internal.cluster.map.TileShape;
import dev.throng.internal.protocol.world.Kinematics;
import dev.throng.internal.server.spi.ClusteredScene;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Changes a world at random, lets it come to rest, and compares each server's ghosts with a brute-force answer. */
class GhostPropertyTest {
    private static final double REACH = 99;

    // In apothems: how far past its tiles a server may have a player, and how far an entity.
    private static final double PLAYER_MARGIN = 0.45;
    private static final double ENTITY_MARGIN = 0.125;

    private final ZonedGame game = new ZonedGame();
    private final Set<Long> liveIds = new HashSet<>();

    @AutoClose
    private SimulatedCluster cluster;

    private SplittableRandom random;

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3, 4})
    void eachServerHasExactlyTheGhostsInItsBand(long seed) {
        random = new SplittableRandom(seed);
        cluster = new SimulatedCluster(game, seed % 2 == 0 ? TileShape.HEXAGONS : TileShape.RECTANGLES, 3, seed);
        moveTiles(0);
        IntStream.range(0, 200).forEach(_ -> spawn(anyMachine().world().scene()));

        for (int round = 0; round < 12; round++) {
            // Both of these lead to a full pass, which would hide a missed change, so most rounds have neither.
            boolean movesTiles = round % 4 == 3;
            anyMachine().isBacklogged = round % 3 == 2;
            if (movesTiles) {
                moveTiles(10);
            }
            changeAtRandom();
            cluster.machines.forEach(machine -> machine.isBacklogged = false);
            cluster.runTicks((movesTiles || round == 0 ? 4 : 2) * TICK_RATE);

            assertMatchesBruteForce("seed " + seed + ", round " + round);
        }

        assertThat(cluster.machines).allMatch(machine -> machine.countOf(ClusterCounter.ENTITY_SENT) > 50);
    }

    private void moveTiles(int count) {
        SimulatedNode machine = anyMachine();
        int[] owners = machine.node.view().map().owners().clone();
        random.ints(count, 0, owners.length)
                .forEach(tile -> owners[tile] = anyMachine().node.number());
        cluster.register.assignTiles(machine.shard, owners);
    }

    private void changeAtRandom() {
        game.onTick = world -> {
            if (world.atlas().zone().equals(game.zones().getFirst())) {
                change(world.scene());
            }
        };
        for (int tick = 0; tick < 30; tick++) {
            cluster.runTicks(1);
            change(anyMachine().world().scene());
        }
        game.onTick = _ -> {};
    }

    private void change(Scene scene) {
        List<Entity> own = ownEntities(scene).toList();
        if (own.isEmpty() || random.nextInt(8) == 0) {
            spawn(scene);
            return;
        }
        // The first few are picked often, so that changes to one entity follow closely.
        Entity entity = own.get(random.nextInt(random.nextBoolean() ? own.size() : Math.min(3, own.size())));
        switch (random.nextInt(7)) {
            case 0 -> entity.set(COLOUR, random.nextInt(1000));
            case 1 -> entity.set(SECRET, random.nextInt(1000));
            case 2 -> entity.setHeading(random.nextDouble(Kinematics.TURN));
            case 3 -> entity.moveTo(near(entity.x(), 0.5), near(entity.y(), 0.5));
            case 4 -> entity.moveTo(near(0, REACH), near(0, REACH));
            case 5 -> entity.travelTo(near(entity.x(), 25), near(entity.y(), 25), 0, 400);
            default -> {
                liveIds.remove(entity.id());
                entity.despawn();
            }
        }
    }

    private void spawn(Scene scene) {
        Entity entity = scene.spawn(random.nextBoolean() ? CRATE : BEAST, near(0, REACH), near(0, REACH));
        entity.set(COLOUR, random.nextInt(1000));
        liveIds.add(entity.id());
    }

    private void assertMatchesBruteForce(String when) {
        List<Entity> all = cluster.machines.stream()
                .flatMap(machine -> ownEntities(machine.world().scene()))
                .toList();
        assertThat(all.stream().map(Entity::id).sorted())
                .as(when)
                .isEqualTo(liveIds.stream().sorted().toList());
        for (SimulatedNode machine : cluster.machines) {
            Scene scene = machine.world().scene();
            double apothem = machine.node.tileGrid().apothem;
            double band = ((ClusteredScene) scene).sightRadius() + PLAYER_MARGIN * apothem;
            List<Entity> inBand = all.stream()
                    .filter(entity -> machine.own(entity.id()) == null && isWithin(band, machine, entity))
                    .toList();

            assertThat(ownEntities(scene)).as(when).allMatch(own -> isWithin(ENTITY_MARGIN * apothem, machine, own));
            assertThat(scene.near(0, 0, 0, 2 * REACH, new ArrayList<>()).stream()
                            .filter(Entity::isGhost)
                            .map(Entity::id))
                    .as(when)
                    .isNotEmpty()
                    .containsExactlyInAnyOrderElementsOf(
                            inBand.stream().map(Entity::id).toList());
            inBand.forEach(entity -> assertIsCopy(scene.get(entity.id()), entity, when));
        }
    }

    private static void assertIsCopy(Entity ghost, Entity entity, String when) {
        assertThat(List.of(ghost.get(COLOUR), ghost.get(SECRET)))
                .as(when)
                .containsExactly(entity.get(COLOUR), entity.get(SECRET));
        assertThat(ghost.x()).as(when).isCloseTo(entity.x(), within(0.13));
        assertThat(ghost.y()).as(when).isCloseTo(entity.y(), within(0.13));
        assertThat(Kinematics.angleBetween(ghost.heading(), entity.heading()))
                .as(when)
                .isCloseTo(0, within(0.01));
    }

    private static boolean isWithin(double margin, SimulatedNode machine, Entity entity) {
        TileGrid grid = machine.node.tileGrid();
        int[] owners = machine.node.view().map().owners();
        return IntStream.range(0, owners.length)
                .anyMatch(tile ->
                        owners[tile] == machine.node.number() && grid.beyond(tile, entity.x(), entity.y()) <= margin);
    }

    private static Stream<Entity> ownEntities(Scene scene) {
        return Stream.concat(scene.all(CRATE).stream(), scene.all(BEAST).stream());
    }

    private double near(double centre, double distance) {
        return Math.clamp(centre + random.nextDouble(-distance, distance), -REACH, REACH);
    }

    private SimulatedNode anyMachine() {
        return cluster.machines.get(random.nextInt(cluster.machines.size()));
    }
}
