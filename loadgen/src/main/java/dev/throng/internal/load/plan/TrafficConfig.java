package dev.throng.internal.load.plan;

/**
 * What the clients send.
 *
 * @param rate messages a second from each client
 * @param isRateDefault whether bots are to send at the server's tick rate, should that be another
 * @param churn how many clients leave each second, for as many new ones to join
 * @param packetLoss the share of round trips that the clients' own sockets drop
 */
public record TrafficConfig(
        double rate,
        boolean isRateDefault,
        MessageSizes sizes,
        LoadShape shape,
        double churn,
        double packetLoss,
        long seed) {
    public static TrafficConfig constant(double rate) {
        return new TrafficConfig(rate, false, new MessageSizes(64, 64), new LoadShape.Constant(), 0, 0, 1);
    }

    public TrafficConfig withPacketLoss(double share) {
        return new TrafficConfig(rate, isRateDefault, sizes, shape, churn, share, seed);
    }
}
