package dev.throng.internal.server.shared.transfer;

import dev.throng.internal.protocol.server.Login;
import dev.throng.internal.protocol.world.ClientSchema;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * All that goes with a player to another world or server, except their entities.
 *
 * @param groups for each, the {@linkplain GroupRouter number} of the last message received, or {@link #FROM_NOW}
 * @param avatarState null unless the player crosses a frontier within one world
 * @param debtsNs what the player owes to their budget of calls and bytes, if they leave this server
 */
@SuppressWarnings("ArrayRecordComponent")
public record TransferState(
        Login login,
        byte[] note,
        Map<String, Long> groups,
        MirrorProgress progress,
        Save character,
        @Nullable AvatarState avatarState,
        List<Long> debtsNs) {
    /** The number for a player from another server, whose own message numbers mean nothing here. */
    public static final long FROM_NOW = Long.MAX_VALUE;

    /**
     * How far the mirror of the player's client has got.
     *
     * @param viewFlags the flags of the client's {@code READY}, or -1
     * @param world how many times the player has changed worlds, this transfer included
     * @param epoch how many times the player has changed worlds or servers
     * @param input the number of the last input that was applied or given up
     * @param creditSinceNs the server time from which their unspent input credit counts
     * @param schema what the client was sent as it logged in, or null for the schema of the server that has this state
     */
    public record MirrorProgress(
            int viewFlags,
            long world,
            long epoch,
            long input,
            long appliedCount,
            long creditSinceNs,
            @Nullable ClientSchema schema) {
        public static final MirrorProgress START = new MirrorProgress(-1, 0, 0, 0, 0, 0, null);
    }

    /**
     * The character as it is now.
     *
     * @param epoch at which the server that the player leaves holds it
     * @param version the save version of that server's game
     */
    public record Save(long epoch, int version, byte[] saved) {
        /** In a game that saves nothing. */
        public static final Save NONE = new Save(0, 0, new byte[0]);
    }

    /** The player's viewpoint and entities. The avatar's id is 0 if the player has no avatar. */
    public record AvatarState(long avatarId, List<Long> ownedIds, double x, double y, double z, double focus) {}

    public TransferState with(@Nullable AvatarState taken) {
        return new TransferState(login, note, groups, progress, character, taken, debtsNs);
    }
}
