package dev.throng.internal.server.tick.save;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.throng.internal.server.db.DatabaseJob;
import dev.throng.internal.server.db.FencingToken;
import dev.throng.internal.server.db.StoredRow;
import dev.throng.internal.server.tick.player.HostedPlayer;
import dev.throng.internal.server.tick.player.JoinAnswer;
import dev.throng.net.EndReason;
import dev.throng.net.Ending;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Claims the characters of joining players, on the tick thread. If a live server holds a character, the claim is
 * repeated until that server has saved and released it.
 */
record CharacterLoader(SaveQueue saveQueue, CharacterSaves characters) {
    static final long CLAIM_PAUSE_NS = MILLISECONDS.toNanos(200);

    /** Less than a join may take, so that the client hears the reason and tries again. */
    private static final long HOLDER_WAIT_NS = SECONDS.toNanos(5);

    private static final Ending UNAVAILABLE =
            new Ending(EndReason.OVERLOADED, "the server cannot load characters now; try again later");
    private static final Ending IN_USE =
            new Ending(EndReason.OVERLOADED, "another server has yet to save your character; try again in a moment");

    /** Called at each tick for a player whom the game has accepted. Returns null while the player must wait. */
    @Nullable
    JoinAnswer load(HostedPlayer player, long nowNs) {
        CharacterState state = characters.find(player);
        if (state != null && state.token != null) {
            return JoinAnswer.ACCEPTED;
        }
        if (saveQueue.database.trouble() != null) {
            return new JoinAnswer(UNAVAILABLE);
        }
        if (state == null) {
            characters.hold(player, CharacterPhase.LOADING).firstClaimNs = nowNs;
            claim(player, nowNs);
            return null;
        }
        return switch (state.claimed) {
            case DatabaseJob.Claimed.Newer _ -> JoinAnswer.NEWER;
            case DatabaseJob.Claimed.Unavailable _ -> new JoinAnswer(UNAVAILABLE);
            case DatabaseJob.Claimed.Held _ -> {
                if (nowNs - state.firstClaimNs >= HOLDER_WAIT_NS) {
                    yield new JoinAnswer(IN_USE);
                }
                if (nowNs - state.latestClaimNs >= CLAIM_PAUSE_NS) {
                    claim(player, nowNs);
                }
                yield null;
            }
            case null, default -> null;
        };
    }

    /** A player whose shard cannot be read is refused, or they would be dealt another and stay there. */
    void readShard(HostedPlayer player, Consumer<Optional<String>> onRead, Consumer<Ending> onFailure) {
        if (saveQueue.database.trouble() != null) {
            onFailure.accept(UNAVAILABLE);
            return;
        }
        saveQueue.read(new DatabaseJob.Read.OfShard(CharacterSaves.nameOf(player)), found -> {
            if (found instanceof DatabaseJob.Found.Rows(List<StoredRow> rows)) {
                onRead.accept(rows.stream().findAny().map(row -> new String(row.bytes(), UTF_8)));
            } else {
                onFailure.accept(UNAVAILABLE);
            }
        });
    }

    private void claim(HostedPlayer player, long nowNs) {
        CharacterState state = characters.stateOf(player);
        state.claimed = null;
        state.latestClaimNs = nowNs;
        var claim = new DatabaseJob.Claim(FencingToken.Kind.CHARACTER, CharacterSaves.nameOf(player), false);
        saveQueue.claim(claim, claimed -> {
            state.claimed = claimed;
            state.token = claimed instanceof DatabaseJob.Claimed.Granted granted ? granted.token() : null;
            if (state.phase == CharacterPhase.GONE) {
                characters.disown(state);
            }
        });
    }
}
