package dev.throng.internal.cli.keys;

import dev.throng.internal.base.SetupException;
import dev.throng.internal.cli.settings.ValueParsers;
import dev.throng.internal.protocol.cipher.CipherKind;
import dev.throng.internal.protocol.server.KeyRing;
import dev.throng.internal.protocol.server.WallClockStepMeter;
import dev.throng.internal.server.SecurityConfig;
import dev.throng.internal.server.admin.KeySource;
import dev.throng.internal.server.io.session.TokenJournalFiles;
import dev.throng.token.ServerKey;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The flags that say which tokens a server admits. */
public final class SecurityOptions {
    @Mixin
    public final KeyOptions keys = new KeyOptions();

    @Option(
            names = "--old-key-file",
            paramLabel = "FILE",
            description = "A second key that is valid, during a rotation.")
    private @Nullable Path oldKeyFile;

    @Option(
            names = "--public-address",
            paramLabel = "HOST:PORT",
            description = "What tokens call this server, behind a relay or port mapping. Repeat it for each."
                    + " Default: what it is bound to.")
    private List<String> publicAddresses = new ArrayList<>();

    @Option(
            names = "--clock-skew",
            paramLabel = "TIME",
            description = "How far the clock that mints tokens may be from this one. The start takes twice as long."
                    + " Default: 1s, or 0s with the generated key.")
    private @Nullable Duration clockSkew;

    @Option(
            names = "--cipher",
            paramLabel = "NAME",
            description = "libsodium, libcrypto or jdk. Default: auto, the first of these that is there.")
    private String cipher = "auto";

    public SecurityConfig toSecurity(InetSocketAddress bound, Path tokenFolder) {
        CipherKind kind = cipherKind();
        List<InetSocketAddress> addresses =
                publicAddresses.stream().map(ValueParsers::endpoint).toList();
        addresses.forEach(ValueParsers::requireDiallable);
        int skewSeconds = clockSkew != null
                ? ValueParsers.wholeSeconds("--clock-skew", clockSkew, 0)
                : keys.keyFile == null ? 0 : 1;
        int lifetimeSeconds = keys.tokenLifetimeSeconds();
        if (oldKeyFile != null && keys.keyFile == null) {
            throw new SetupException("--old-key-file needs --key-file, with the new key");
        }
        List<ServerKey> valid = keys.keyFile == null
                ? List.of(keys.key(List.of(bound)))
                : keyFiles().read();
        return new SecurityConfig(
                new KeyRing(valid),
                keys.protocolId,
                addresses,
                lifetimeSeconds,
                skewSeconds,
                kind,
                InstantSource.system(),
                new WallClockStepMeter(System::currentTimeMillis, System::nanoTime)::steppedSeconds,
                new TokenJournalFiles(tokenFolder));
    }

    public KeySource keySource() {
        return keys.keyFile == null ? KeySource.GENERATED : KeySource.KEY_FILE;
    }

    /** The files of the players' keys. There are none with the generated key. */
    public KeyFileSet keyFiles() {
        return KeyFileSet.NONE.with("--key-file", keys.keyFile).with("--old-key-file", oldKeyFile);
    }

    public CipherKind cipherKind() {
        CipherKind kind = switch (cipher.toLowerCase(Locale.ROOT)) {
            case "auto" -> CipherKind.best();
            case "libsodium" -> CipherKind.LIBSODIUM;
            case "libcrypto" -> CipherKind.LIBCRYPTO;
            case "jdk" -> CipherKind.JDK;
            default ->
                throw new SetupException("--cipher must be auto, libsodium, libcrypto or jdk, not '" + cipher + "'");
        };
        if (!kind.isAvailable()) {
            throw new SetupException("no working " + kind + " was found; install it, or use --cipher auto");
        }
        return kind;
    }
}
