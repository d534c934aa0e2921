package dev.throng.testkit;

/**
 * A point on the edge between two servers' tiles, and the direction across it. It is immutable.
 *
 * @param acrossX with {@code acrossY}, a unit vector from the first server's tile into the second's
 */
public record Frontier(double x, double y, double acrossX, double acrossY) {
    /** The x of the place this far into the second server's tile, or if negative, into the first's. */
    public double xAt(double distance) {
        return x + distance * acrossX;
    }

    /** The y of the place whose x is {@link #xAt}. */
    public double yAt(double distance) {
        return y + distance * acrossY;
    }
}
