package dev.throng.internal.server.shared.frame;

import dev.throng.internal.protocol.world.ClientSchema;

/** Locates one player in a world's frames, and holds the world number, the epoch and the schema of their snapshots. */
public record ViewpointLocator(
        FramePublisher publisher, int slot, long playerId, long world, long epoch, ClientSchema schema) {}
