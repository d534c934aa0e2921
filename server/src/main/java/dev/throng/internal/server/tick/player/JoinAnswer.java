package dev.throng.internal.server.tick.player;

import dev.throng.net.EndReason;
import dev.throng.net.Ending;
import org.jspecify.annotations.Nullable;

/**
 * Whether a player may join.
 *
 * @param refusal null if the player may join
 */
public record JoinAnswer(@Nullable Ending refusal) {
    public static final JoinAnswer ACCEPTED = new JoinAnswer(null);

    /** A server of a newer release may still take the player. */
    public static final JoinAnswer NEWER = new JoinAnswer(new Ending(
            EndReason.REFUSED, "your character was saved by a newer version of the game than this server's"));
}
