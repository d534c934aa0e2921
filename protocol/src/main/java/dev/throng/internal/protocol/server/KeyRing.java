package dev.throng.internal.protocol.server;

import dev.throng.token.ServerKey;
import java.util.List;
import java.util.stream.Stream;

/** The keys that are valid for one purpose, which a rotation replaces while the server runs. Any thread may call it. */
public final class KeyRing {
    private static final int RECENT_KEYS_MAX = 16;

    private record State(List<ServerKey> current, List<byte[]> bytes, List<ServerKey> recent) {}

    private volatile State state = new State(List.of(), List.of(), List.of());

    public KeyRing(ServerKey key) {
        this(List.of(key));
    }

    public KeyRing(List<ServerKey> keys) {
        replace(keys);
    }

    /** At least one key, with the preferred one first. */
    public List<ServerKey> current() {
        return state.current();
    }

    /** The current keys, for a path that must make no garbage. The caller must not change them. */
    public List<byte[]> currentBytes() {
        return state.bytes();
    }

    /** The current keys, and then those that were retired last. */
    public List<ServerKey> recent() {
        return state.recent();
    }

    public List<String> fingerprints() {
        return current().stream().map(ServerKey::fingerprint).toList();
    }

    /** The first key that another server holds too, or else the first of all, which that server may have by now. */
    public ServerKey preferredAmong(List<String> fingerprints) {
        List<ServerKey> keys = current();
        return keys.stream()
                .filter(key -> fingerprints.contains(key.fingerprint()))
                .findFirst()
                .orElse(keys.getFirst());
    }

    public synchronized void replace(List<ServerKey> keys) {
        if (keys.isEmpty()) {
            throw new IllegalArgumentException("a key ring needs a key");
        }
        state = new State(
                List.copyOf(keys),
                keys.stream().map(ServerKey::toBytes).toList(),
                Stream.concat(keys.stream(), state.recent().stream())
                        .distinct()
                        .limit(RECENT_KEYS_MAX)
                        .toList());
    }
}
