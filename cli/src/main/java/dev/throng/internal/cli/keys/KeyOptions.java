package dev.throng.internal.cli.keys;

import dev.throng.internal.base.SetupException;
import dev.throng.internal.cli.settings.ValueParsers;
import dev.throng.internal.protocol.wire.NetcodeConstants;
import dev.throng.token.ServerKey;
import dev.throng.token.TokenMinter;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that must agree between the command that mints tokens and the server that checks them. */
public final class KeyOptions {
    @Option(
            names = "--key-file",
            paramLabel = "FILE",
            description = "64 hex digits. Default: on loopback, a generated key that all of your commands share.")
    public @Nullable Path keyFile;

    @Option(
            names = "--protocol-id",
            paramLabel = "N",
            converter = ValueParsers.IdConverter.class,
            description = "Tells your games apart, in decimal or 0x hex. Default: ${DEFAULT-VALUE}.")
    long protocolId;

    @Option(
            names = "--token-lifetime",
            paramLabel = "TIME",
            defaultValue = "30s",
            description = "How long a token lives. Default: ${DEFAULT-VALUE}.")
    private Duration tokenLifetime = Duration.ZERO;

    /** The key for a server at these addresses. */
    public ServerKey key(List<InetSocketAddress> addresses) {
        if (keyFile != null) {
            return KeyFiles.read("--key-file", keyFile).getFirst();
        }
        for (InetSocketAddress address : addresses) {
            if (!address.getAddress().isLoopbackAddress()) {
                throw new SetupException(address.getAddress().getHostAddress()
                        + " is not loopback, so it needs --key-file; throng token --new-key FILE makes one");
            }
        }
        return KeyFiles.shared();
    }

    int tokenLifetimeSeconds() {
        return ValueParsers.wholeSeconds("--token-lifetime", tokenLifetime, 1);
    }

    public TokenMinter minter(ServerKey key, List<InetSocketAddress> addresses) {
        if (addresses.size() > NetcodeConstants.ADDRESSES_MAX) {
            throw new SetupException("a token lists at most " + NetcodeConstants.ADDRESSES_MAX + " addresses");
        }
        addresses.forEach(ValueParsers::requireDiallable);
        return new TokenMinter(key, protocolId, addresses).withLifetime(Duration.ofSeconds(tokenLifetimeSeconds()));
    }
}
