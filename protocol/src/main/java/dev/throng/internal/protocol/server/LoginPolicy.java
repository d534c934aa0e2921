package dev.throng.internal.protocol.server;

import dev.throng.internal.protocol.wire.ProtocolFault;
import dev.throng.internal.protocol.wire.WelcomePacket;
import dev.throng.net.EndReason;
import dev.throng.net.Ending;
import java.util.List;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Whom a server lets in, and on what terms.
 *
 * @param keys a token may be sealed with any of these, which change in a rotation
 * @param tokenLifetimeSeconds the longest that a backend lets a token live
 * @param clockSkewSeconds how far the backend's clock may be from ours
 * @param unixSeconds the time that tokens expire by
 * @param steppedSeconds how far that time has been set forward in all, as {@link WallClockStepMeter} measures it
 */
public record LoginPolicy(
        Supplier<List<byte[]>> keys,
        long protocolId,
        int tokenLifetimeSeconds,
        int clockSkewSeconds,
        LongSupplier unixSeconds,
        LongSupplier steppedSeconds,
        TokenJournal journal,
        int clientsMax,
        GameConnectionTerms game) {
    /** With fixed keys, no journal, and a clock whose steps are not measured. */
    public LoginPolicy(
            List<byte[]> keys,
            long protocolId,
            int lifetimeSeconds,
            int skewSeconds,
            LongSupplier unixSeconds,
            int clientsMax,
            GameConnectionTerms game) {
        this(
                () -> keys,
                protocolId,
                lifetimeSeconds,
                skewSeconds,
                unixSeconds,
                () -> 0,
                TokenJournal.NONE,
                clientsMax,
                game);
    }

    /** What a client with a genuine token is told of a fault, or null. The answer is shorter than any request. */
    @Nullable
    Ending refusalFor(ProtocolFault fault) {
        return switch (fault) {
            case SERVER_FULL -> new Ending(EndReason.SERVER_FULL);
            case TOKEN_HISTORY_FULL -> new Ending(EndReason.OVERLOADED, "too many have logged in lately");
            case TOKEN_ACCOUNT_QUOTA -> new Ending(EndReason.OVERLOADED, "this account has logged in too often lately");
            case CLIENT_VERSION ->
                new Ending(
                        EndReason.UPDATE_REQUIRED,
                        "the server runs version " + game.version() + ", and accepts clients from "
                                + game.oldestClientVersion() + " to " + game.newestClientVersion());
            case WIRE_VERSION ->
                new Ending(EndReason.UPDATE_REQUIRED, "the server speaks wire version " + WelcomePacket.WIRE_VERSION);
            case TOKEN_EXPIRED -> tokenRefusal("has expired");
            case TOKEN_CLOCK_SET_BACK ->
                tokenRefusal("cannot be told from a used one, since the server's clock was set back");
            case TOKEN_USED -> tokenRefusal("has been used");
            case TOKEN_WRONG_ADDRESS ->
                tokenRefusal("lists an address that is not this server's; see its --public-address");
            case TOKEN_TOO_LONG_LIVED ->
                tokenRefusal("expires more than " + tokenLifetimeSeconds
                        + " s from now; check the clocks, and the server's --token-lifetime");
            case TOKEN_PREDATES_START ->
                tokenRefusal(
                        "was minted before the server started, or lives less than its " + tokenLifetimeSeconds + " s");
            default -> null;
        };
    }

    private static Ending tokenRefusal(String predicate) {
        return new Ending(EndReason.TOKEN_REFUSED, "the token " + predicate);
    }
}
