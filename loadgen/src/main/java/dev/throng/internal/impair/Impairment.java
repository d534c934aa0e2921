package dev.throng.internal.impair;

import dev.throng.internal.protocol.network.LinkConditions;
import java.time.Duration;

/**
 * What a relay does to each client. The times and shares are those of a round trip, as a player or a load measures
 * them, and are divided between the impaired directions. Each of those has the whole bandwidth and queue.
 *
 * @param jitter the most that is added to the delay
 * @param burst the share that is lost in bursts, which last {@code burstLength} on average
 * @param bitsPerSecond or {@link LinkConditions#UNLIMITED}
 */
public record Impairment(
        Duration delay,
        Duration jitter,
        double loss,
        double burst,
        Duration burstLength,
        double reorder,
        double duplicate,
        long bitsPerSecond,
        Duration queue,
        ImpairedDirection direction) {
    /** A round trip is spared only if both directions are, so half of the share for each would be too little. */
    public static double shareEachWay(double roundTripShare) {
        return 1 - Math.sqrt(1 - roundTripShare);
    }

    /** The share of round trips that fail, singly or in bursts. A full queue loses more. */
    public double totalLoss() {
        return 1 - (1 - loss) * (1 - burst);
    }

    public LinkConditions up() {
        return direction == ImpairedDirection.DOWN ? new LinkConditions() : oneWay();
    }

    public LinkConditions down() {
        return direction == ImpairedDirection.UP ? new LinkConditions() : oneWay();
    }

    private LinkConditions oneWay() {
        int wayCount = direction == ImpairedDirection.BOTH ? 2 : 1;
        var way = new LinkConditions();
        way.delayNs = delay.toNanos() / wayCount;
        way.jitterNs = jitter.toNanos() / wayCount;
        way.keepsOrder = true;
        way.loss = oneWayShare(loss);
        way.bursts = oneWayShare(burst);
        way.burstNs = burstLength.toNanos();
        way.stragglers = oneWayShare(reorder);
        way.duplicates = oneWayShare(duplicate);
        way.bitsPerSecond = bitsPerSecond;
        way.queueNs = queue.toNanos();
        return way;
    }

    private double oneWayShare(double share) {
        return direction == ImpairedDirection.BOTH ? shareEachWay(share) : share;
    }
}
