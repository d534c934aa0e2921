package dev.throng.internal.cluster;

import dev.throng.internal.cluster.map.TileGrid;
import java.util.List;
import java.util.stream.IntStream;

/** A map on which each server has one stripe of the world, from west to east. */
final class Stripes {
    private Stripes() {}

    /** Returns once the former owners get no more ghosts. No tile moves by itself from then on. */
    static void assign(SimulatedCluster cluster, List<SimulatedNode> machines) {
        TileGrid grid = machines.getFirst().node.tileGrid();
        double extent = cluster.game.schema().extent();
        int[] owners = IntStream.range(0, grid.count())
                .map(tile -> {
                    List<Float> outline = grid.outlineOf(tile);
                    double x = outline.getFirst() - grid.apothem;
                    long stripe = (long) Math.floor((x + extent - 1) / (2 * extent) * machines.size());
                    return machines.get(Math.clamp(stripe, 0, machines.size() - 1))
                            .node
                            .number();
                })
                .toArray();
        cluster.register.assignTiles(machines.getFirst().shard, owners);
        cluster.runTicks(4 * SimulatedCluster.TICK_RATE);
    }
}
