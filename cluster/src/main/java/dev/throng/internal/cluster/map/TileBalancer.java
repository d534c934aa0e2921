package dev.throng.internal.cluster.map;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Decides which server owns each tile, in rounds of about a second. The etcd thread of a shard's leader runs it.
 *
 * <p>Three rules keep tiles from flapping. Balancing starts only when the load has been clearly uneven for a few
 * rounds, and goes on until it is nearly even. A move must make its two servers more even. A moved tile stays for a
 * while.
 *
 * <p>A tile goes to a release that cannot take from its owner only if the owner drains, and no other release is open.
 */
public final class TileBalancer {
    // As multiples of the mean load.
    private static final double START_ABOVE = 1.3;
    private static final double START_BELOW = 0.6;
    private static final double STOP_ABOVE = 1.1;
    private static final double STOP_BELOW = 0.8;

    /** The newest release is preferred for a tile whose server is leaving, until all its servers have this load. */
    private static final double CROWDED = 2;

    /** The load of empty ground, for each server. It shares an empty world out, and lets no small crowd move a tile. */
    private static final double GROUND_PLAYERS = 16;

    private static final int PATIENCE_ROUNDS = 3;
    private static final int REST_ROUNDS = 10;
    private static final int MOVES_PER_SERVER_MAX = 8;

    private final TileGrid grid;
    private final double[] players;
    private final long[] restsUntil;
    private long round;
    private int unevenRounds;
    private boolean isUneven;

    public TileBalancer(TileGrid grid) {
        this.grid = grid;
        players = new double[grid.count()];
        restsUntil = new long[grid.count()];
    }

    /** Returns the view's own map if nothing is to change. */
    public TileOwners next(ClusterView view, String shard) {
        List<ClusterMember> open = view.openMembersOf(shard);
        List<ClusterMember> takers = open.isEmpty() ? view.membersOf(shard) : open;
        int[] counts = new int[grid.count()];
        view.membersOf(shard)
                .forEach(member -> member.tilePlayers()
                        .forEach((tile, count) -> counts[tile] += followsTile(member, tile, view) ? count : 0));
        Arrays.setAll(players, tile -> round == 0 ? counts[tile] : (players[tile] + counts[tile]) / 2);
        round++;
        if (takers.isEmpty()) {
            return view.map();
        }
        var plan = new Plan(view, takers);
        plan.adoptOrphans();
        unevenRounds = plan.isWithin(START_BELOW, START_ABOVE) ? 0 : unevenRounds + 1;
        isUneven = isUneven ? !plan.isWithin(STOP_BELOW, STOP_ABOVE) : unevenRounds >= PATIENCE_ROUNDS;
        int movesMax = MOVES_PER_SERVER_MAX * takers.size();
        int moveCount = isUneven ? plan.shed(movesMax) : 0;
        if (moveCount == 0) {
            isUneven = false;
            plan.mergeIslands(movesMax);
        }
        return Arrays.equals(plan.owners, view.map().owners())
                ? view.map()
                : new TileOwners(view.map().revision() + 1, plan.owners);
    }

    /** Players who cannot go to their tile's owner are their own server's load. */
    private static boolean followsTile(ClusterMember member, int tile, ClusterView view) {
        int owner = view.map().owners()[tile];
        return owner == member.number() || !view.isBehind(owner, member.number());
    }

    /** One round's map, as it changes. */
    private final class Plan {
        final int[] owners;
        private final Map<Integer, Double> loads = new LinkedHashMap<>();
        private final ClusterView view;

        /** The takers of the newest release or, if several releases extend each other, of the one that came last. */
        private final List<Integer> newest;

        private final double ground;
        private final double mean;

        Plan(ClusterView view, List<ClusterMember> takers) {
            this.view = view;
            owners = view.map().owners().clone();
            String release = view.newestOf(takers).getLast().release();
            newest = takers.stream()
                    .filter(member -> member.release().equals(release))
                    .map(ClusterMember::number)
                    .toList();
            ground = GROUND_PLAYERS * takers.size() / owners.length;
            double total = 0;
            for (ClusterMember member : takers) {
                int inTiles = member.tilePlayers().entrySet().stream()
                        .filter(each -> followsTile(member, each.getKey(), view))
                        .mapToInt(Map.Entry::getValue)
                        .sum();
                double elsewhere = Math.max(0, member.players() - inTiles);
                loads.put(member.number(), elsewhere);
                total += elsewhere;
            }
            for (int tile = 0; tile < owners.length; tile++) {
                double weight = weightOf(tile);
                loads.computeIfPresent(owners[tile], (_, load) -> load + weight);
                total += weight;
            }
            mean = total / takers.size();
        }

        /** Gives each tile of a departed or draining server to a neighbour with room, or else to the lightest. */
        void adoptOrphans() {
            for (int tile = 0; tile < owners.length; tile++) {
                if (!loads.containsKey(owners[tile])) {
                    Collection<Integer> heirs = heirsOf(owners[tile]);
                    double room = mean - weightOf(tile) / 2;
                    int taker = IntStream.of(grid.neighboursOf(tile))
                            .map(neighbour -> owners[neighbour])
                            .filter(server -> heirs.contains(server) && loadOf(server) <= room)
                            .boxed()
                            .min(Comparator.comparingDouble(this::loadOf))
                            .orElseGet(() -> lightestOf(heirs));
                    move(tile, taker);
                }
            }
        }

        boolean isWithin(double low, double high) {
            return loads.values().stream().allMatch(load -> load >= low * mean && load <= high * mean);
        }

        /** Moves tiles off the heaviest server that can give any, and returns how many tiles moved. */
        int shed(int movesMax) {
            Set<Integer> givers = new LinkedHashSet<>(loads.keySet());
            int count = 0;
            while (count < movesMax && !givers.isEmpty() && !isWithin(STOP_BELOW, STOP_ABOVE)) {
                int heaviest = Collections.max(givers, Comparator.comparingDouble(this::loadOf));
                boolean isWorthIt = loadOf(heaviest) > STOP_ABOVE * mean
                        || (loadOf(heaviest) > mean && loadOf(lightestOf(loads.keySet())) < STOP_BELOW * mean);
                if (isWorthIt && tryShedOne(heaviest)) {
                    count++;
                } else {
                    givers.remove(heaviest);
                }
            }
            return count;
        }

        /** Gives tiles to the servers that surround them. Each move shortens the frontier, so the moves end. */
        void mergeIslands(int movesMax) {
            for (int tile = 0, count = 0; tile < owners.length && count < movesMax; tile++) {
                for (int neighbour : grid.neighboursOf(tile)) {
                    int taker = owners[neighbour];
                    if (round >= restsUntil[tile]
                            && sidesWith(tile, taker) > sidesWith(tile, owners[tile])
                            && !view.isBehind(taker, owners[tile])
                            && loadOf(taker) + weightOf(tile) <= STOP_ABOVE * mean
                            && loadOf(owners[tile]) - weightOf(tile) >= STOP_BELOW * mean) {
                        move(tile, taker);
                        count++;
                    }
                }
            }
        }

        /** Makes the move that most lowers the sum of squared loads, favouring moves that keep tiles together. */
        private boolean tryShedOne(int giver) {
            Set<Integer> takers = takersFrom(giver);
            int lightest = lightestOf(takers);
            int bestTile = -1;
            int bestTaker = lightest;
            double bestScore = 0;
            for (int tile = 0; tile < owners.length; tile++) {
                int[] neighbours = grid.neighboursOf(tile);
                for (int i = 0; owners[tile] == giver && round >= restsUntil[tile] && i <= neighbours.length; i++) {
                    int taker = i < neighbours.length ? owners[neighbours[i]] : lightest;
                    double gain = loadOf(taker) >= mean || !takers.contains(taker)
                            ? 0
                            : weightOf(tile) * (loadOf(giver) - loadOf(taker) - 1.25 * weightOf(tile));
                    double score =
                            gain <= 0 ? 0 : gain * (1 + 4 * sidesWith(tile, taker)) / (4 + sidesWith(tile, giver));
                    if (score > bestScore) {
                        bestScore = score;
                        bestTile = tile;
                        bestTaker = taker;
                    }
                }
            }
            if (bestTile >= 0) {
                move(bestTile, bestTaker);
            }
            return bestTile >= 0;
        }

        private void move(int tile, int taker) {
            loads.computeIfPresent(owners[tile], (_, load) -> load - weightOf(tile));
            loads.merge(taker, weightOf(tile), Double::sum);
            owners[tile] = taker;
            restsUntil[tile] = round + REST_ROUNDS;
        }

        private int sidesWith(int tile, int server) {
            int count = 0;
            for (int neighbour : grid.neighboursOf(tile)) {
                count += owners[neighbour] == server ? 1 : 0;
            }
            return count;
        }

        /** The servers among which to find a tile's next owner. A dead server may have stored entities of any release. */
        private Collection<Integer> heirsOf(int owner) {
            if (newest.size() == loads.size() || owner == TileOwners.NOBODY) {
                return loads.keySet();
            }
            if (loadOf(lightestOf(newest)) < CROWDED * mean) {
                return newest;
            }
            Set<Integer> able = takersFrom(owner);
            return able.isEmpty() ? loads.keySet() : able;
        }

        private Set<Integer> takersFrom(int giver) {
            Set<Integer> takers = new LinkedHashSet<>(loads.keySet());
            takers.removeIf(server -> view.isBehind(server, giver));
            return takers;
        }

        private int lightestOf(Collection<Integer> servers) {
            return Collections.min(servers, Comparator.comparingDouble(this::loadOf));
        }

        private double loadOf(int server) {
            return requireNonNull(loads.get(server));
        }

        private double weightOf(int tile) {
            return ground + players[tile];
        }
    }
}
