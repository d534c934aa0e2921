package dev.throng.internal.cluster.map;

import java.util.stream.IntStream;
import org.agrona.collections.IntArrayList;
import org.jspecify.annotations.Nullable;

/**
 * Answers, for one map and one server, where an entity belongs, which servers need its ghost, and which standby
 * connections a player needs. It belongs to the tick thread.
 */
public final class TileRouter {
    // In apothems. With a margin below 0.5, no point is within the margin of more tiles than meet at a corner.
    private static final double HYSTERESIS = 0.125;
    private static final double STANDBY_MARGIN = 0.3;
    private static final double KEEP_MARGIN = 0.45;

    private final TileGrid grid;
    private final int self;
    private final int[] owners;
    private final int[] formerOwners;
    private final TileSubscribers subscribers;
    private final int[] otherServers;
    private final double band;

    /**
     * For each tile, built on first use: pairs of a tile within the band and another server that owns it, has just
     * owned it, or subscribes to it.
     */
    private final int[] @Nullable [] foreign;

    /** Creates the router for a map that has no subscribers. */
    public TileRouter(TileGrid grid, int self, int[] owners, int[] formerOwners, double sight) {
        this(grid, self, owners, formerOwners, new TileSubscribers(), sight);
    }

    /**
     * Creates the router for one map.
     *
     * @param formerOwners of the tiles that have just moved, whose players have yet to follow and still need ghosts
     * @param sight how far a player can see
     */
    public TileRouter(
            TileGrid grid, int self, int[] owners, int[] formerOwners, TileSubscribers subscribers, double sight) {
        this.grid = grid;
        this.subscribers = subscribers;
        this.self = self;
        this.owners = owners;
        this.formerOwners = formerOwners;
        otherServers = IntStream.concat(IntStream.of(owners), IntStream.of(formerOwners))
                .filter(this::isOther)
                .distinct()
                .toArray();
        band = sight + KEEP_MARGIN * grid.apothem;
        foreign = new int[grid.count()][];
    }

    /** The present and former owners of tiles. The caller must not change the array. */
    public int[] otherServers() {
        return otherServers;
    }

    /** Call it when a tile gains or loses a subscriber. Returns the tiles in which an audience may have changed. */
    public int[] onSubscribersChanged(int tile) {
        int[] affected = grid.around(tile, band);
        for (int near : affected) {
            foreign[near] = null;
        }
        return affected;
    }

    /** The server to hand a point's entity to, or {@link TileOwners#NOBODY} in or just outside our own tiles. */
    public int destinationOf(double x, double y) {
        int tile = grid.tileAt(x, y);
        return owners[tile] == self || isNear(self, tile, x, y, HYSTERESIS) ? TileOwners.NOBODY : owners[tile];
    }

    /** Clears a list, and fills it with the other servers whose players may be within sight of a point. */
    public void findAudience(double x, double y, IntArrayList found) {
        int[] pairs = foreignAround(grid.tileAt(x, y));
        found.clear();
        for (int i = 0; i < pairs.length; i += 2) {
            if (!found.containsInt(pairs[i + 1]) && grid.beyond(pairs[i], x, y) <= band) {
                found.addInt(pairs[i + 1]);
            }
        }
    }

    /** As {@link #findAudience}, for the servers whose players may be within any given distance of the point. */
    public void findWithin(double x, double y, double radius, IntArrayList found) {
        found.clear();
        for (int tile : grid.around(grid.tileAt(x, y), radius + grid.apothem)) {
            if (grid.beyond(tile, x, y) <= radius + grid.apothem) {
                addOther(owners[tile], found);
                if (!subscribers.isEmpty()) {
                    subscribers.serversOf(tile).forEach(server -> addOther(server, found));
                }
            }
        }
    }

    /**
     * Updates the list of servers that a player has standby connections to, for the player's position. With the
     * player's own server, the result never has more servers than meet at a corner.
     */
    public void chooseStandbys(double x, double y, IntArrayList standbys) {
        int tile = grid.tileAt(x, y);
        for (int i = standbys.size() - 1; i >= 0; i--) {
            if (!isNear(standbys.getInt(i), tile, x, y, KEEP_MARGIN)) {
                standbys.removeAt(i);
            }
        }
        // Far from our own tiles there may be one server too many, so the owner of the player's tile comes first.
        int standbysMax = grid.shape.cornerCount - 1;
        if (isOther(owners[tile]) && !standbys.containsInt(owners[tile])) {
            standbys.addInt(0, owners[tile]);
        }
        for (int neighbour : grid.neighboursOf(tile)) {
            if (isOther(owners[neighbour])
                    && !standbys.containsInt(owners[neighbour])
                    && grid.beyond(neighbour, x, y) <= STANDBY_MARGIN * grid.apothem) {
                standbys.addInt(owners[neighbour]);
            }
        }
        for (int i = standbys.size() - 1; standbys.size() > standbysMax; i--) {
            if (standbys.getInt(i) != owners[tile]) {
                standbys.removeAt(i);
            }
        }
    }

    private boolean isNear(int server, int tile, double x, double y, double margin) {
        for (int neighbour : grid.neighboursOf(tile)) {
            if (owners[neighbour] == server && grid.beyond(neighbour, x, y) <= margin * grid.apothem) {
                return true;
            }
        }
        return owners[tile] == server;
    }

    private void addOther(int server, IntArrayList found) {
        if (isOther(server) && !found.containsInt(server)) {
            found.addInt(server);
        }
    }

    private boolean isOther(int server) {
        return server != self && server != TileOwners.NOBODY;
    }

    private int[] foreignAround(int tile) {
        int[] pairs = foreign[tile];
        if (pairs == null) {
            pairs = IntStream.of(grid.around(tile, band))
                    .flatMap(near -> IntStream.concat(
                                    IntStream.of(owners[near], formerOwners[near]), subscribers.serversOf(near))
                            .filter(this::isOther)
                            .flatMap(server -> IntStream.of(near, server)))
                    .toArray();
            foreign[tile] = pairs;
        }
        return pairs;
    }
}
