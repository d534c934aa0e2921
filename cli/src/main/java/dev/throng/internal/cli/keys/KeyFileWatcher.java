package dev.throng.internal.cli.keys;

import dev.throng.internal.base.SetupException;
import dev.throng.internal.protocol.server.KeyRing;
import dev.throng.token.ServerKey;
import java.time.Duration;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;

/**
 * Keeps a server's keys equal to its key files, on a thread of its own.
 *
 * <p>It reads the files by name, since file events miss a swapped symbolic link and network file systems. It acts only
 * on what two readings in a row agree on, since a file that is half written can be a valid one with a key missing.
 */
public final class KeyFileWatcher implements AutoCloseable {
    private static final Duration PERIOD = Duration.ofSeconds(1);

    /** A ring, and the files that fill it. With no files it keeps the keys that it has. */
    public record Source(String name, KeyFileSet files, KeyRing ring) {
        private List<ServerKey> read() {
            return files.entries().isEmpty() ? ring.current() : files.readAgain();
        }
    }

    private sealed interface Reading {}

    private record Keys(List<ServerKey> players, List<ServerKey> cluster) implements Reading {}

    private record Fault(String reason) implements Reading {}

    private final Source players;
    private final @Nullable Source cluster;
    private final Consumer<String> onSecret;
    private final Logger log;
    private final Thread thread =
            Thread.ofPlatform().name("throng-keys").daemon().unstarted(this::run);
    private Reading latest;
    private Reading settled;

    /** @param onSecret is told each key's digits before the key is used */
    public KeyFileWatcher(Source players, @Nullable Source cluster, Consumer<String> onSecret, Logger log) {
        this.players = players;
        this.cluster = cluster;
        this.onSecret = onSecret;
        this.log = log;
        var keys = new Keys(
                players.ring().current(),
                cluster == null ? List.of() : cluster.ring().current());
        latest = keys;
        settled = keys;
        use(keys);
    }

    public static void requireDistinct(List<ServerKey> players, List<ServerKey> cluster) {
        if (!Collections.disjoint(players, cluster)) {
            throw new SetupException(
                    "--cluster-key-file must differ from the players' key, which the login service also holds");
        }
    }

    public KeyFileWatcher start() {
        if (hasFiles(players) || hasFiles(cluster)) {
            thread.start();
        }
        return this;
    }

    @Override
    public void close() {
        thread.interrupt();
    }

    void poll() {
        Reading previous = latest;
        latest = read();
        if (latest.equals(previous) && !latest.equals(settled)) {
            switch (latest) {
                case Keys keys -> use(keys);
                case Fault(String reason) -> log.error("the server keeps its present keys: {}", reason);
            }
            settled = latest;
        }
    }

    private void run() {
        while (true) {
            try {
                Thread.sleep(PERIOD);
                poll();
            } catch (InterruptedException _) {
                return;
            } catch (OutOfMemoryError _) {
                // The server deals with a full heap. If it lives on, so must this thread.
            }
        }
    }

    private Reading read() {
        try {
            var keys = new Keys(players.read(), cluster == null ? List.of() : cluster.read());
            requireDistinct(keys.players(), keys.cluster());
            return keys;
        } catch (SetupException wrong) {
            return new Fault(String.valueOf(wrong.getMessage()));
        }
    }

    private void use(Keys keys) {
        use(players, keys.players());
        if (cluster != null) {
            use(cluster, keys.cluster());
        }
    }

    private void use(Source source, List<ServerKey> keys) {
        keys.forEach(key -> onSecret.accept(HexFormat.of().formatHex(key.toBytes())));
        source.ring().replace(keys);
        if (hasFiles(source)) {
            log.info("{} have the fingerprints {}", source.name(), source.ring().fingerprints());
        }
    }

    private static boolean hasFiles(@Nullable Source source) {
        return source != null && !source.files().entries().isEmpty();
    }
}
