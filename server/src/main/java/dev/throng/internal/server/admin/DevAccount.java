package dev.throng.internal.server.admin;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;

/** An account of the development login. Saves are kept by client id, so a name's id must never change. */
public record DevAccount(String name) {
    static final int NAME_BYTES_MAX = 24;

    /** The top byte of every id. The load generator's ids are lower, and those of {@code play} are higher. */
    private static final long ID_PREFIX = 0x7DL << 56;

    /**
     * Reads an account's name.
     *
     * @throws IllegalArgumentException for an unfit name. The message never quotes the name, which could be a real
     *     credential that was sent to the wrong URL.
     */
    public static DevAccount named(byte[] utf8) {
        if (utf8.length == 0 || utf8.length > NAME_BYTES_MAX) {
            throw new IllegalArgumentException("a development account's name has 1 to " + NAME_BYTES_MAX + " bytes");
        }
        String name;
        try {
            name = UTF_8.newDecoder().decode(ByteBuffer.wrap(utf8)).toString();
        } catch (CharacterCodingException _) {
            throw new IllegalArgumentException("an account's name must be UTF-8");
        }
        if (name.chars().anyMatch(Character::isISOControl)) {
            throw new IllegalArgumentException(
                    "an account's name cannot have a line break or another control character");
        }
        return new DevAccount(name);
    }

    public long clientId() {
        try {
            byte[] digest = MessageDigest.getInstance("SHA-256").digest(userData());
            return ID_PREFIX | (ByteBuffer.wrap(digest).getLong() >>> Byte.SIZE);
        } catch (NoSuchAlgorithmException missing) {
            throw new IllegalStateException("every JDK has SHA-256", missing);
        }
    }

    public byte[] userData() {
        return name.getBytes(UTF_8);
    }
}
