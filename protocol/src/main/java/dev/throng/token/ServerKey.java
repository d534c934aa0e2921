package dev.throng.token;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.throng.internal.protocol.cipher.Aead;
import dev.throng.internal.protocol.files.SecretFiles;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The secret that a backend shares with its game servers. Whoever has it can log in as anyone. It is immutable. */
public final class ServerKey {
    private static final int FILE_BYTES_MAX = 1024;
    private static final int KEYS_PER_FILE_MAX = 4;
    private static final int FINGERPRINT_BYTES = 8;

    private final byte[] bytes;

    private ServerKey(byte[] bytes) {
        this.bytes = bytes;
    }

    public static ServerKey generate() {
        byte[] bytes = new byte[Aead.KEY_BYTES];
        new SecureRandom().nextBytes(bytes);
        return new ServerKey(bytes);
    }

    /**
     * Reads 64 hex digits, which white space may surround.
     *
     * @throws IllegalArgumentException if the text is anything else. The message does not quote the text.
     */
    public static ServerKey fromHex(String text) {
        String digits = text.strip();
        if (!digits.chars().allMatch(HexFormat::isHexDigit)) {
            throw new IllegalArgumentException(
                    "a key is 64 hex digits in ASCII and nothing else, but this has other characters");
        }
        if (digits.length() != 2 * Aead.KEY_BYTES) {
            throw new IllegalArgumentException("a key is 64 hex digits, but this has " + digits.length());
        }
        return new ServerKey(HexFormat.of().parseHex(digits));
    }

    /** Reads the first key of a file that {@link #readAll} takes. That is the key to mint tokens with. */
    public static ServerKey read(Path file) throws IOException {
        return readAll(file).getFirst();
    }

    /**
     * Reads a file of one key or, during a rotation, of up to four. Each has a line that {@link #fromHex} takes. The
     * file is in UTF-8, with or without a byte order mark.
     */
    public static List<ServerKey> readAll(Path file) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            String text = new String(in.readNBytes(FILE_BYTES_MAX), UTF_8).replaceFirst("^\uFEFF", "");
            List<ServerKey> keys = Stream.of(text.strip().split("\\s*\\R\\s*", -1))
                    .map(ServerKey::fromHex)
                    .toList();
            if (keys.size() > KEYS_PER_FILE_MAX) {
                throw new IOException("a file holds at most " + KEYS_PER_FILE_MAX + " keys");
            }
            return keys;
        } catch (IllegalArgumentException wrong) {
            throw new IOException(wrong.getMessage(), wrong);
        }
    }

    /**
     * Writes a file that only its owner can read. It appears whole or not at all.
     *
     * @throws java.nio.file.FileAlreadyExistsException rather than replace a file
     */
    public void writeNew(Path file) throws IOException {
        SecretFiles.writeNew(file, (HexFormat.of().formatHex(bytes) + "\n").getBytes(US_ASCII));
    }

    /** The 32 bytes that libsodium takes. */
    public byte[] toBytes() {
        return bytes.clone();
    }

    /** Names the key without giving it away: the first 16 hex digits of the SHA-256 of its 64 digits in lower case. */
    public String fingerprint() {
        try {
            byte[] digits = HexFormat.of().formatHex(bytes).getBytes(US_ASCII);
            return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(digits), 0, FINGERPRINT_BYTES);
        } catch (NoSuchAlgorithmException impossible) {
            throw new IllegalStateException("every JDK has SHA-256", impossible);
        }
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof ServerKey key && MessageDigest.isEqual(bytes, key.bytes);
    }

    @Override
    public int hashCode() {
        return fingerprint().hashCode();
    }

    @Override
    public String toString() {
        return "a server key";
    }
}
