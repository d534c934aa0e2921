package dev.throng.internal.server.spi;

import dev.throng.internal.protocol.cipher.CipherKind;
import dev.throng.internal.protocol.server.KeyRing;
import java.net.InetSocketAddress;
import java.time.InstantSource;
import java.util.List;
import java.util.function.LongSupplier;

/** The security settings that the cluster needs to mint and check tokens. Only the keys change. */
public interface TokenSettings {
    /** The players' keys. */
    KeyRing keys();

    long protocolId();

    /** Empty if tokens list the address that the server is bound to. */
    List<InetSocketAddress> publicAddresses();

    int tokenLifetimeSeconds();

    int clockSkewSeconds();

    CipherKind cipher();

    InstantSource clock();

    /** By how much {@link #clock} has been set forward in all. */
    LongSupplier steppedSeconds();
}
