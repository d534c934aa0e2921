package dev.throng.internal.protocol.cipher;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.throng.internal.crypto.LibCrypto;
import dev.throng.internal.crypto.LibSodium;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** Where ChaCha20-Poly1305 comes from, best first. */
public enum CipherKind {
    LIBSODIUM,
    LIBCRYPTO,
    JDK;

    private static final Map<CipherKind, Boolean> AVAILABLE = new ConcurrentHashMap<>();

    public static CipherKind best() {
        return Stream.of(values()).filter(CipherKind::isAvailable).findFirst().orElseThrow();
    }

    /** A library is loaded and checked once, when it is first asked about. */
    public boolean isAvailable() {
        return AVAILABLE.computeIfAbsent(this, CipherKind::works);
    }

    private boolean works() {
        return switch (this) {
            case LIBSODIUM -> LibSodium.isPresent() && passesKnownAnswer();
            case LIBCRYPTO -> LibCrypto.isPresent() && passesKnownAnswer();
            case JDK -> true;
        };
    }

    public Aead create() {
        return switch (this) {
            case LIBSODIUM -> new LibSodiumAead();
            case LIBCRYPTO -> new LibCryptoAead();
            case JDK -> new JdkAead();
        };
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** The example of RFC 8439, section 2.8.2. A build in FIPS mode has the calls, but refuses the cipher. */
    private boolean passesKnownAnswer() {
        HexFormat hex = HexFormat.of();
        byte[] key = hex.parseHex("808182838485868788898a8b8c8d8e8f909192939495969798999a9b9c9d9e9f");
        byte[] nonce = hex.parseHex("070000004041424344454647");
        byte[] aad = hex.parseHex("50515253c0c1c2c3c4c5c6c7");
        byte[] plain = ("Ladies and Gentlemen of the class of '99: If I could offer you only one tip for the future,"
                        + " sunscreen would be it.")
                .getBytes(US_ASCII);
        byte[] sealed = Arrays.copyOf(plain, plain.length + Aead.TAG_BYTES);
        byte[] opened = new byte[plain.length];
        try {
            Aead aead = create();
            aead.seal(key, nonce, aad, aad.length, sealed, 0, plain.length);
            return hex.formatHex(sealed).endsWith("1ae10b594f09e26a7e902ecbd0600691")
                    && aead.open(key, nonce, aad, aad.length, sealed, 0, plain.length, opened)
                    && Arrays.equals(opened, plain)
                    && !aead.open(key, nonce, aad, 1, sealed, 0, plain.length, opened);
        } catch (RuntimeException | LinkageError _) {
            return false;
        }
    }
}
