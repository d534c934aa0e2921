package dev.throng.internal.cluster.map;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Sixty-four servers and a million players, in rounds that stand for seconds. */
class TileBalancerTest {
    private static final int SERVER_COUNT = 64;
    private static final int PLAYER_COUNT = 1_000_000;
    private static final double EXTENT = 1000;

    private final SplittableRandom random = new SplittableRandom(1);
    private final SortedMap<Integer, Boolean> isDraining = new TreeMap<>();
    private TileGrid tileGrid;
    private TileBalancer balancer;
    private TileOwners map;
    private int[] players;

    private void start(TileShape shape) {
        tileGrid = new TileGrid(shape, 32, EXTENT);
        balancer = new TileBalancer(tileGrid);
        map = TileOwners.empty(tileGrid);
        IntStream.rangeClosed(1, SERVER_COUNT).forEach(number -> isDraining.put(number, false));
        scatter(0);
        run(1);
    }

    /** This share of the players stand in a crowd, and the rest are anywhere. */
    private void scatter(double crowdShare) {
        players = new int[tileGrid.count()];
        for (int i = 0; i < PLAYER_COUNT; i++) {
            players[
                    random.nextDouble() < crowdShare
                            ? tileGrid.tileAt(random.nextGaussian(300, 120), random.nextGaussian(-200, 120))
                            : tileGrid.tileAt(
                                    random.nextDouble(-EXTENT, EXTENT), random.nextDouble(-EXTENT, EXTENT))]++;
        }
    }

    /** Each count is off by up to a tenth in each round, as players come and go. Returns the tiles that moved. */
    private List<Integer> run(int roundCount) {
        List<Integer> moves = new ArrayList<>();
        for (int round = 0; round < roundCount; round++) {
            Map<Integer, Map<Integer, Integer>> reports = new HashMap<>();
            for (int tile = 0; tile < players.length; tile++) {
                reports.computeIfAbsent(map.owners()[tile], _ -> new HashMap<>())
                        .put(tile, (int) (players[tile] * random.nextDouble(0.9, 1.1)));
            }
            SortedMap<Integer, ClusterMember> members = new TreeMap<>();
            isDraining.forEach((number, drains) -> members.put(
                    number,
                    new ClusterMember(
                            number,
                            "1",
                            "",
                            MemberKeys.NONE,
                            List.of(),
                            null,
                            List.of(),
                            drains,
                            0,
                            reports.getOrDefault(number, Map.of()))));
            int[] before = map.owners();
            map = balancer.next(new ClusterView(1, Long.MAX_VALUE, isDraining.lastKey(), members, map, Map.of()), "1");
            IntStream.range(0, before.length)
                    .filter(tile -> before[tile] != map.owners()[tile])
                    .forEach(moves::add);
        }
        return moves;
    }

    private double shareOf(int server) {
        return IntStream.range(0, players.length)
                        .filter(tile -> map.owners()[tile] == server)
                        .map(tile -> players[tile])
                        .sum()
                / ((double) PLAYER_COUNT / SERVER_COUNT);
    }

    private double heaviestShare() {
        return isDraining.keySet().stream().mapToDouble(this::shareOf).max().orElseThrow();
    }

    /** Of all the sides between two tiles. */
    private double frontierShare() {
        return IntStream.range(0, players.length)
                .flatMap(tile -> IntStream.of(tileGrid.neighboursOf(tile))
                        .map(other -> map.owners()[other] == map.owners()[tile] ? 0 : 1))
                .average()
                .orElseThrow();
    }

    @ParameterizedTest
    @EnumSource(TileShape.class)
    void aCrowdIsSplitAndMergedAgainWithoutFlapping(TileShape shape) {
        start(shape);
        run(40);
        double frontierAtFirst = frontierShare();
        assertThat(heaviestShare()).isLessThan(1.35);

        scatter(0.7);
        double worst = heaviestShare();
        int roundCount = 0;
        for (; heaviestShare() > 1.5 && roundCount < 60; roundCount++) {
            run(1);
        }
        run(60);
        double settled = heaviestShare();
        List<Integer> idleMoves = run(120);
        double movedShare = idleMoves.stream().mapToInt(tile -> players[tile]).sum() / (double) PLAYER_COUNT;
        scatter(0);
        run(90);

        System.out.printf(
                Locale.ROOT,
                "%s: from %.1f times the mean to 1.5 in %d rounds, settling at %.2f; then %d moves of %d tiles took %.1f%% of players in 120 rounds%n",
                shape,
                worst,
                roundCount,
                settled,
                idleMoves.size(),
                Set.copyOf(idleMoves).size(),
                100 * movedShare);
        assertThat(worst).isGreaterThan(5);
        assertThat(roundCount).isLessThan(30);
        assertThat(List.of(settled, heaviestShare())).allMatch(share -> share < 1.35);
        assertThat(movedShare).isLessThan(0.02);
        assertThat(idleMoves.size() - Set.copyOf(idleMoves).size())
                .as("tiles that moved again")
                .isLessThan(3);
        assertThat(frontierShare()).isLessThan(2 * frontierAtFirst);
    }

    @Test
    void deadAndDrainingServersLoseTheirTilesAndANewServerTakesItsShare() {
        start(TileShape.HEXAGONS);
        run(20);

        isDraining.remove(7);
        isDraining.put(8, true);
        run(1);
        assertThat(map.owners()).doesNotContain(0, 7, 8);
        isDraining.put(65, false);
        run(20);

        assertThat(shareOf(65)).isBetween(0.6, 1.3);
    }
}
