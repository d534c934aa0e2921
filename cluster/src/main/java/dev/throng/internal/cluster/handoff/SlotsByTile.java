package dev.throng.internal.cluster.handoff;

import dev.throng.internal.cluster.map.TileGrid;
import java.util.Arrays;

/**
 * For each tile, a linked list of the slots whose entities were last seen in it. The scene's own grid cannot serve,
 * since a tile has no limit in height. It belongs to the tick thread.
 */
final class SlotsByTile {
    private static final int NONE = -1;

    // The three entries that each slot has in the links.
    private static final int TILE = 0;
    private static final int NEXT = 1;
    private static final int PREVIOUS = 2;
    private static final int STRIDE = 3;

    private final TileGrid grid;
    private final int[] firstInTile;
    private int[] links = {};

    SlotsByTile(TileGrid grid) {
        this.grid = grid;
        firstInTile = new int[grid.count()];
        Arrays.fill(firstInTile, NONE);
    }

    void place(int slot, double x, double y) {
        int length = links.length;
        if (STRIDE * slot >= length) {
            links = Arrays.copyOf(links, STRIDE * (slot + slot / 4 + 8));
            Arrays.fill(links, length, links.length, NONE);
        }
        int tile = grid.tileAt(x, y);
        if (links[STRIDE * slot + TILE] != tile) {
            unlink(slot);
            link(slot, tile);
        }
    }

    /** Some of the slots may be empty by now, or have ghosts. */
    void collect(int tile, SlotSet found) {
        for (int slot = firstInTile[tile]; slot != NONE; slot = links[STRIDE * slot + NEXT]) {
            found.add(slot);
        }
    }

    private void link(int slot, int tile) {
        int next = firstInTile[tile];
        links[STRIDE * slot + TILE] = tile;
        links[STRIDE * slot + NEXT] = next;
        links[STRIDE * slot + PREVIOUS] = NONE;
        if (next != NONE) {
            links[STRIDE * next + PREVIOUS] = slot;
        }
        firstInTile[tile] = slot;
    }

    private void unlink(int slot) {
        int tile = links[STRIDE * slot + TILE];
        int next = links[STRIDE * slot + NEXT];
        int previous = links[STRIDE * slot + PREVIOUS];
        if (previous != NONE) {
            links[STRIDE * previous + NEXT] = next;
        } else if (tile != NONE) {
            firstInTile[tile] = next;
        }
        if (next != NONE) {
            links[STRIDE * next + PREVIOUS] = previous;
        }
    }
}
