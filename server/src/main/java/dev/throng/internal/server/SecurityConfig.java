package dev.throng.internal.server;

import dev.throng.game.GameProvider;
import dev.throng.internal.protocol.cipher.CipherKind;
import dev.throng.internal.protocol.server.ClientRateLimits;
import dev.throng.internal.protocol.server.GameConnectionTerms;
import dev.throng.internal.protocol.server.KeyRing;
import dev.throng.internal.protocol.server.LoginPolicy;
import dev.throng.internal.protocol.server.TokenJournal;
import dev.throng.internal.protocol.wire.ChannelTable;
import dev.throng.internal.protocol.world.WorldProtocol;
import dev.throng.internal.server.spi.TokenSettings;
import dev.throng.net.Channel;
import dev.throng.token.ServerKey;
import java.net.Inet4Address;
import java.net.Inet6Address;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.time.InstantSource;
import java.util.List;
import java.util.function.LongSupplier;
import java.util.stream.Stream;

/**
 * What a server needs for a game that is not plain.
 *
 * @param keys those that tokens may be sealed with
 * @param publicAddresses the addresses that tokens may list. If empty, tokens may list the bound address.
 * @param clock the time that tokens expire by
 * @param steppedSeconds how far that clock has been set forward in total
 * @param journal tells the next process at this address which tokens this one has admitted
 */
public record SecurityConfig(
        KeyRing keys,
        long protocolId,
        List<InetSocketAddress> publicAddresses,
        int tokenLifetimeSeconds,
        int clockSkewSeconds,
        CipherKind cipher,
        InstantSource clock,
        LongSupplier steppedSeconds,
        TokenJournal journal)
        implements TokenSettings {
    public LoginPolicy toPolicy(GameProvider.Ticked game, int clientsMax) {
        GameConnectionTerms declaration = GameLoader.create(
                game,
                () -> new GameConnectionTerms(
                        game.version(),
                        game.oldestClientVersion(),
                        game.newestClientVersion(),
                        new ChannelTable(channelsOf(game)),
                        game.clientMessageBytesMax(),
                        ratesOf(game)));
        return new LoginPolicy(
                keys::currentBytes,
                protocolId,
                tokenLifetimeSeconds,
                clockSkewSeconds,
                () -> clock.instant().getEpochSecond(),
                steppedSeconds,
                journal,
                clientsMax,
                declaration);
    }

    static ClientRateLimits ratesOf(GameProvider.Ticked game) {
        return new ClientRateLimits(game.clientCallsPerSecond(), game.clientBytesPerSecond());
    }

    List<InetSocketAddress> tokenAddresses(InetSocketAddress bound) throws SocketException {
        if (!publicAddresses.isEmpty()) {
            return publicAddresses;
        }
        if (!bound.getAddress().isAnyLocalAddress()) {
            return List.of(bound);
        }
        return NetworkInterface.networkInterfaces()
                .flatMap(NetworkInterface::inetAddresses)
                .filter(address -> bound.getAddress() instanceof Inet6Address || address instanceof Inet4Address)
                .map(address -> new InetSocketAddress(address, bound.getPort()))
                .toList();
    }

    private static List<Channel> channelsOf(GameProvider.Ticked game) {
        game.channels().forEach(WorldProtocol::requireNotReserved);
        return game.schema() == null
                ? game.channels()
                : Stream.concat(game.channels().stream(), Stream.of(WorldProtocol.ORDERED, WorldProtocol.UNRELIABLE))
                        .toList();
    }

    /**
     * For tokens that are minted on this machine with a {@code TokenMinter}'s defaults, and a key that dies with the
     * process. So the result keeps no journal, and does not measure the clock's steps.
     */
    public static SecurityConfig local(ServerKey key, InstantSource clock) {
        return new SecurityConfig(
                new KeyRing(key), 0, List.of(), 30, 0, CipherKind.best(), clock, () -> 0, TokenJournal.NONE);
    }
}
