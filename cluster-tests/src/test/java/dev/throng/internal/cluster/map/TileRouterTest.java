package dev.throng.internal.cluster.map;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;

import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.agrona.collections.IntArrayList;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Properties of random worlds, maps and walks. A failure names its seed. */
class TileRouterTest {
    private static final double EXTENT = 100;
    private static final int SEED_COUNT = 200;

    private static TileGrid anyTileGrid(TileShape shape, SplittableRandom random) {
        return new TileGrid(shape, random.nextDouble(8, 120), EXTENT);
    }

    /** In half of the maps every tile has a server of its own, which is the worst case. */
    private static int[] anyOwners(TileGrid tileGrid, SplittableRandom random) {
        return random.nextBoolean()
                ? IntStream.rangeClosed(1, tileGrid.count()).toArray()
                : random.ints(tileGrid.count(), 1, random.nextInt(3, 9)).toArray();
    }

    @ParameterizedTest
    @EnumSource(TileShape.class)
    void aWalkerNeedsNoMoreConnectionsThanTilesMeetAtACornerAndHasEachBeforeCrossing(TileShape shape) {
        int mostConnections = 0;
        for (int seed = 0; seed < SEED_COUNT; seed++) {
            var random = new SplittableRandom(seed);
            TileGrid tileGrid = anyTileGrid(shape, random);
            int[] owners = anyOwners(tileGrid, random);
            int server = owners[tileGrid.tileAt(0, 0)];
            var tileRouter = new TileRouter(tileGrid, server, owners, owners, 10);
            var standbys = new IntArrayList();
            double x = 0;
            double y = 0;
            double heading = 0;
            for (int step = 0; step < 2000; step++) {
                heading += random.nextDouble(-0.5, 0.5);
                x = Math.clamp(x + Math.cos(heading) * tileGrid.apothem / 10, -EXTENT, EXTENT);
                y = Math.clamp(y + Math.sin(heading) * tileGrid.apothem / 10, -EXTENT, EXTENT);
                int next = tileRouter.destinationOf(x, y);
                if (next != TileOwners.NOBODY) {
                    assertThat(standbys.removeInt(next))
                            .as("the standby connection was there, with seed %d", seed)
                            .isTrue();
                    server = next;
                    tileRouter = new TileRouter(tileGrid, server, owners, owners, 10);
                }
                tileRouter.chooseStandbys(x, y, standbys);
                mostConnections = Math.max(mostConnections, 1 + standbys.size());
                if (mostConnections > shape.cornerCount || standbys.containsInt(server)) {
                    fail("with seed " + seed + ", server " + server + " gave standby connections to " + standbys);
                }
            }
        }

        assertThat(mostConnections).isEqualTo(shape == TileShape.HEXAGONS ? 3 : 4);
    }

    @ParameterizedTest
    @EnumSource(TileShape.class)
    void everyPointHasATileAndIsShownToEveryServerWithinSight(TileShape shape) {
        var audience = new IntArrayList();
        for (int seed = 0; seed < SEED_COUNT; seed++) {
            var random = new SplittableRandom(seed);
            TileGrid tileGrid = anyTileGrid(shape, random);
            int[] owners = anyOwners(tileGrid, random);
            double sight = random.nextDouble(1, 100);
            var tileRouter = new TileRouter(tileGrid, -1, owners, owners, sight);
            for (int i = 0; i < 200; i++) {
                double[] points = random.doubles(4, -EXTENT, EXTENT).toArray();
                tileRouter.findAudience(points[0], points[1], audience);
                int seersTile = tileGrid.tileAt(points[2], points[3]);
                assertThat(tileGrid.beyond(seersTile, points[2], points[3]))
                        .as("seed %d", seed)
                        .isLessThan(1e-9);
                if (Math.hypot(points[0] - points[2], points[1] - points[3]) <= sight) {
                    assertThat(audience.containsInt(owners[seersTile]))
                            .as("seed %d", seed)
                            .isTrue();
                }
            }
        }
    }
}
