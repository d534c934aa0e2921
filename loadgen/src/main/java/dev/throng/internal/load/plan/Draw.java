package dev.throng.internal.load.plan;

/** What a run draws at random, each from a stream of its own. */
public enum Draw {
    BOT,
    PAYLOADS,
    ARRIVALS,
    CHURN,
    CLIENT_IDS
}
