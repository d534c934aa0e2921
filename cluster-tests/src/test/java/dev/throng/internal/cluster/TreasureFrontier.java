package dev.throng.internal.cluster;

import static dev.throng.internal.cluster.TreasureGame.CHEST;
import static dev.throng.internal.cluster.TreasureGame.GOLD;

import dev.throng.game.Entity;
import dev.throng.internal.cluster.map.TileGrid;
import dev.throng.internal.cluster.map.TileShape;
import dev.throng.world.EntityType;
import java.util.ArrayList;
import java.util.List;

/**
 * Two servers of a {@link TreasureGame}, each with a player by their frontier. The first has a chest of 50 gold there.
 */
final class TreasureFrontier implements AutoCloseable {
    final TreasureGame game = new TreasureGame();
    final SimulatedCluster cluster;
    final SimulatedNode west;
    final SimulatedNode east;
    final List<SimulatedPlayer> rovers = new ArrayList<>();
    final long chestId;
    private final double[] frontier;

    TreasureFrontier(long seed) {
        cluster = new SimulatedCluster(game, TileShape.HEXAGONS, 2, seed);
        boolean firstIsWest = cluster.frontierBetween(cluster.machines.get(0), cluster.machines.get(1)) != null;
        west = cluster.machines.get(firstIsWest ? 0 : 1);
        east = cluster.machines.get(firstIsWest ? 1 : 0);
        frontier = cluster.frontierBetween(west, east);
        for (SimulatedNode side : List.of(west, east)) {
            SimulatedPlayer rover = cluster.join(rovers.size() + 1L, side);
            rover.moveTo(frontier[0] + (rovers.isEmpty() ? -9 : 9), frontier[1], side);
            rovers.add(rover);
        }
        chestId = spawn(CHEST, 50).id();
        cluster.runTicks(10);
    }

    /** Spawns an entity just west of the frontier. */
    Entity spawn(EntityType type, long gold) {
        Entity entity = west.world().scene().spawn(type, frontier[0] - 8, frontier[1]);
        entity.set(GOLD, gold);
        return entity;
    }

    void moveEast(Entity entity) {
        entity.moveTo(frontier[0] + 8, frontier[1]);
    }

    /** Moves an entity to a place of the west server's of which the east one has no ghosts. */
    void moveFarWest(Entity entity) {
        TileGrid grid = west.node.tileGrid();
        int[] owners = west.node.view().map().owners();
        double bestGap = 0;
        for (int y = -100; y <= 100; y += 10) {
            for (int x = -100; x <= 100; x += 10) {
                double gap = Double.POSITIVE_INFINITY;
                for (int tile = 0; tile < owners.length; tile++) {
                    gap = owners[tile] == east.node.number() ? Math.min(gap, grid.beyond(tile, x, y)) : gap;
                }
                if (gap > bestGap) {
                    bestGap = gap;
                    entity.moveTo(x, y);
                }
            }
        }
    }

    List<Long> goldInChests() {
        return TreasureGame.chestsOf(cluster).stream()
                .map(chest -> chest.get(GOLD))
                .toList();
    }

    long goldOfPlayers() {
        return rovers.stream().mapToLong(rover -> rover.avatar().get(GOLD)).sum();
    }

    @Override
    public void close() {
        cluster.close();
    }
}
