package dev.throng.internal.cluster;

import dev.throng.game.Entity;
import dev.throng.internal.cluster.handoff.ClusterCounter;
import dev.throng.internal.simulator.NodeSimulator;
import java.util.Locale;

/** One server of a {@link SimulatedCluster}. */
final class SimulatedNode extends NodeSimulator {
    SimulatedNode(SimulatedCluster cluster, Options options) {
        super(cluster, options);
    }

    /** Null if it has only a ghost. */
    Entity own(long entityId) {
        Entity entity = world().scene().find(entityId);
        return entity == null || entity.isGhost() ? null : entity;
    }

    long countOf(ClusterCounter counter) {
        return node.status().counts().get(counter.name().toLowerCase(Locale.ROOT));
    }

    /** What the game throws fails the test, unless the test has asked for it. */
    @Override
    protected void runGame(Runnable work) {
        try {
            work.run();
        } catch (IllegalStateException thrown) {
            if (!String.valueOf(thrown.getMessage()).contains("as the test asked")) {
                throw thrown;
            }
        }
    }
}
