package dev.throng.internal.server.tick.save;

import dev.throng.game.Storage;
import dev.throng.internal.server.db.DatabaseJob;
import dev.throng.internal.server.db.FencingToken;
import dev.throng.internal.server.db.HeldSaves;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The state of one player's character, from its load to its last save. It belongs to the world's thread. */
final class CharacterState {
    final HeldSaves.Hold hold;
    CharacterPhase phase;

    /** Null until this server owns the character, and again once the character must not be written. */
    @Nullable
    FencingToken token;

    /** The answer to the latest claim, until the game has the character. Null while a claim is under way. */
    DatabaseJob.@Nullable Claimed claimed;

    long firstClaimNs;
    long latestClaimNs;

    /** The job that is to make this server the owner, during {@link CharacterPhase#INHERITING}. */
    DatabaseJob.@Nullable Inherit inherit;

    /** The number of saves that the database has yet to answer. */
    int openSaveCount;

    /**
     * Until this tick the character is about to go to another server, and no job in the database's queue concerns it. So
     * it gets no periodic save, and may go even if the database fails meanwhile.
     */
    long leavingUntilTick;

    /** The callbacks of saves that the game asked for while the character was not settled. */
    final List<Consumer<Storage.Outcome>> deferred = new ArrayList<>();

    CharacterState(HeldSaves.Hold hold, CharacterPhase phase) {
        this.hold = hold;
        this.phase = phase;
    }
}
