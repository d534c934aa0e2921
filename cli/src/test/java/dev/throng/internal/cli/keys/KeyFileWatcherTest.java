package dev.throng.internal.cli.keys;

import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.util.LogbackMDCAdapter;
import ch.qos.logback.core.read.ListAppender;
import dev.throng.internal.protocol.server.KeyRing;
import dev.throng.token.ServerKey;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KeyFileWatcherTest {
    private final ServerKey old = ServerKey.generate();
    private final ServerKey fresh = ServerKey.generate();
    private final ServerKey link = ServerKey.generate();
    private final KeyRing players = new KeyRing(old);
    private final KeyRing cluster = new KeyRing(link);
    private final List<String> secrets = new ArrayList<>();
    private final ListAppender<ILoggingEvent> log = new ListAppender<>();
    private KeyFileWatcher watcher;

    @TempDir
    Path folder;

    @BeforeEach
    void watch() throws IOException {
        write("key", hex(old));
        write("old", hex(old));
        write("cluster", hex(link));
        var context = new LoggerContext();
        context.setMDCAdapter(new LogbackMDCAdapter());
        var logger = context.getLogger("test");
        log.start();
        logger.addAppender(log);
        KeyFileSet playerFiles =
                KeyFileSet.NONE.with("--key-file", folder.resolve("key")).with("--old-key-file", folder.resolve("old"));
        KeyFileSet clusterFiles = KeyFileSet.NONE.with("--cluster-key-file", folder.resolve("cluster"));
        watcher = new KeyFileWatcher(
                new KeyFileWatcher.Source("the players' keys", playerFiles, players),
                new KeyFileWatcher.Source("the cluster's keys", clusterFiles, cluster),
                secrets::add,
                logger);
        log.list.clear();
    }

    @Test
    void aKeyIsAddedAndTheOldOneRetired() throws IOException {
        write("key", hex(fresh));
        settle();
        assertThat(players.current()).containsExactly(fresh, old);
        assertThat(secrets).contains(hex(fresh));
        assertThat(lines())
                .contains("the players' keys have the fingerprints " + List.of(fresh.fingerprint(), old.fingerprint()));

        write("old", hex(fresh));
        settle();
        assertThat(players.current()).containsExactly(fresh);
    }

    @Test
    void aFileThatIsSeenWithItsFirstLineAloneRetiresNothing() throws IOException {
        write("cluster", hex(fresh) + "\n");
        watcher.poll();
        assertThat(cluster.current()).containsExactly(link);

        write("cluster", hex(fresh) + "\n" + hex(link) + "\n");
        settle();
        assertThat(cluster.current()).containsExactly(fresh, link);
    }

    @Test
    void aWrongFileKeepsEveryKeyAndIsLoggedOnce() throws IOException {
        write("key", hex(fresh));
        Files.delete(folder.resolve("old"));
        settle();
        write("old", "");
        settle();
        write("old", hex(old).substring(0, 40));
        settle();
        write("old", hex(link));
        settle();

        assertThat(players.current()).containsExactly(old);
        assertThat(lines())
                .allMatch(line -> line.startsWith("the server keeps its present keys"))
                .satisfiesExactly(
                        line -> assertThat(line).contains("--old-key-file", "no such file"),
                        line -> assertThat(line).endsWith("this has 0"),
                        line -> assertThat(line).endsWith("this has 40"),
                        line -> assertThat(line).contains("must differ from the players' key"));

        write("old", hex(old));
        settle();
        assertThat(players.current()).containsExactly(fresh, old);
    }

    private void settle() {
        for (int i = 0; i < 4; i++) {
            watcher.poll();
        }
    }

    private List<String> lines() {
        return log.list.stream().map(ILoggingEvent::getFormattedMessage).toList();
    }

    private void write(String name, String text) throws IOException {
        Files.writeString(folder.resolve(name), text);
    }

    private static String hex(ServerKey key) {
        return HexFormat.of().formatHex(key.toBytes());
    }
}
