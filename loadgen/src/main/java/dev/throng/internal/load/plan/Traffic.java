package dev.throng.internal.load.plan;

/**
 * What the clients send.
 *
 * @param rate messages a second from each client
 * @param churn how many clients leave each second, for as many new ones to join
 */
public record Traffic(double rate, Sizes sizes, Shape shape, double churn, long seed) {
    public static Traffic constant(double rate) {
        return new Traffic(rate, new Sizes(64, 64), new Shape.Constant(), 0, 1);
    }
}
