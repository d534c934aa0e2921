package dev.throng.internal.cli;

import dev.throng.client.Mirror;
import dev.throng.client.RemoteEntity;
import dev.throng.examples.realm.RealmSchema;
import dev.throng.internal.server.spi.ClusterStatus;
import dev.throng.world.Pose;
import java.util.Comparator;
import java.util.List;

/** Steers a hero to and fro over the nearest frontier, wherever the servers have put it. */
final class FrontierWalker {
    /** Within this distance of a hexagon's centre, a hero is far enough past the frontier to change servers. */
    private static final double ARRIVED = RealmServers.TILE_SIZE * (1.0 / 2 - 1.0 / 16) - 4;

    /** A frontier may have moved, or the hero may have died and risen elsewhere. */
    private static final int GOAL_SECONDS = 6;

    record Centre(double x, double y, int owner) {
        static Centre of(ClusterStatus.Tile tile) {
            double[] sums = new double[2];
            for (int i = 0; i < tile.outline().size(); i++) {
                sums[i % 2] += tile.outline().get(i);
            }
            int cornerCount = tile.outline().size() / 2;
            return new Centre(sums[0] / cornerCount, sums[1] / cornerCount, tile.owner());
        }

        double distanceTo(Pose hero) {
            return Math.hypot(x - hero.x(), y - hero.y());
        }
    }

    private int ticksToChoose;
    private Centre goal;

    void steer(Mirror world, RemoteEntity hero, List<Centre> map) {
        if (--ticksToChoose <= 0 || (goal != null && goal.distanceTo(hero) < ARRIVED)) {
            ticksToChoose = (goal == null ? 1 : GOAL_SECONDS) * world.tickRate();
            Comparator<Centre> byDistance = Comparator.comparingDouble(centre -> centre.distanceTo(hero));
            int owner = map.stream().min(byDistance).map(Centre::owner).orElse(0);
            goal = map.stream()
                    .filter(centre -> centre.owner != owner)
                    .min(byDistance)
                    .orElse(null);
        }
        if (goal != null) {
            world.input()
                    .set(RealmSchema.COURSE, Math.atan2(goal.y - hero.y(), goal.x - hero.x()))
                    .set(RealmSchema.WALKS, true);
        }
    }
}
