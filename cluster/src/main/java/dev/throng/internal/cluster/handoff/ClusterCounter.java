package dev.throng.internal.cluster.handoff;

/** The events that a server counts in its exchanges with other servers. */
public enum ClusterCounter {
    PLAYER_SENT,
    PLAYER_RECEIVED,
    ENTITY_SENT,
    ENTITY_RECEIVED,
    /** A player was removed, because their crossing could not be finished. */
    CROSSING_FAILED,
    /** The target's server could not be reached, has no such effect, or had too many effects waiting. */
    EFFECT_LOST,
    /** Another server's message could not be read, and its connection was ended. */
    MESSAGE_REJECTED,
    LEASE_LOST
}
