package dev.throng.internal.load.plan;

/** What a run draws at random, each from a stream of its own. */
public enum RandomStream {
    BOT,
    PAYLOADS,
    ARRIVALS,
    CHURN,
    PACKET_LOSS,
    CLIENT_IDS
}
