package dev.throng.testkit;

import dev.throng.internal.cluster.map.TileGrid;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Finds where two servers' tiles meet. */
final class FrontierSearch {
    private FrontierSearch() {}

    /** The middle of the common side that is nearest to the origin, or nothing if the two share no side in the world. */
    static Optional<Frontier> between(int first, int second, int[] owners, TileGrid grid, double extent) {
        List<Frontier> found = new ArrayList<>();
        for (int tile = 0; tile < owners.length; tile++) {
            List<Float> corners = owners[tile] == first ? grid.outlineOf(tile) : List.of();
            for (int i = 0; i < corners.size(); i += 2) {
                Frontier side = sideFrom(i, corners);
                if (grid.beyond(tile, side.xAt(grid.apothem), side.yAt(grid.apothem)) < 0) {
                    side = new Frontier(side.x(), side.y(), -side.acrossX(), -side.acrossY());
                }
                if (Math.max(Math.abs(side.x()), Math.abs(side.y())) + grid.apothem <= extent
                        && owners[grid.tileAt(side.xAt(grid.apothem), side.yAt(grid.apothem))] == second) {
                    found.add(side);
                }
            }
        }
        return found.stream().min(Comparator.comparingDouble(side -> Math.hypot(side.x(), side.y())));
    }

    /** The middle of the side that starts at this index of an outline, with either of its two normals. */
    private static Frontier sideFrom(int index, List<Float> corners) {
        double x = corners.get(index);
        double y = corners.get(index + 1);
        double alongX = corners.get((index + 2) % corners.size()) - x;
        double alongY = corners.get((index + 3) % corners.size()) - y;
        double length = Math.hypot(alongX, alongY);
        return new Frontier(x + alongX / 2, y + alongY / 2, alongY / length, -alongX / length);
    }
}
