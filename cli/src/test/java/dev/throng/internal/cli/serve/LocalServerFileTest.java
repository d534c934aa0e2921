package dev.throng.internal.cli.serve;

import static org.assertj.core.api.Assertions.assertThat;

import dev.throng.internal.load.watch.AdminEndpoint;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Only files are read and written. Nothing is sent to these addresses. */
class LocalServerFileTest {
    private static final AdminEndpoint ADMIN = new AdminEndpoint(URI.create("http://127.0.0.1:1/"), "token", "one");
    private static final InetSocketAddress GAME = at("127.0.0.1", 7777);

    @TempDir
    Path temp;

    private static InetSocketAddress at(String host, int port) {
        return new InetSocketAddress(InetAddress.ofLiteral(host), port);
    }

    private AdminEndpoint find(InetSocketAddress... addresses) {
        return LocalServerFile.find(temp, List.of(addresses));
    }

    private static Path onlyIn(Path folder) throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            List<Path> all = files.toList();
            assertThat(all).hasSize(1);
            return all.getFirst();
        }
    }

    @Test
    void aServerIsFoundOnlyAtItsOwnAddressesAndWhileItRuns() {
        InetSocketAddress relay = at("127.0.0.1", 8777);
        try (var _ = LocalServerFile.publish(temp, at("0.0.0.0", 7777), List.of(at("203.0.113.5", 9000)), ADMIN)) {
            assertThat(find(GAME)).isEqualTo(ADMIN);
            assertThat(find(relay, GAME)).isEqualTo(ADMIN);
            assertThat(find(at("203.0.113.5", 9000))).isEqualTo(ADMIN);
            assertThat(find(relay, at("203.0.113.9", 7777), at("::1", 7777))).isNull();
        }
        assertThat(find(GAME)).isNull();
    }

    @Test
    void aServerInAnotherNetworkNamespaceDoesNotHideTheOneAtTheSameAddressHere() throws IOException {
        var other = new AdminEndpoint(ADMIN.url(), "other token", "two");
        try (var _ = LocalServerFile.publish(temp, GAME, List.of(), other)) {
            Files.writeString(onlyIn(onlyIn(temp)), "namespace=another\n", StandardOpenOption.APPEND);
            assertThat(find(GAME)).isNull();
            try (var _ = LocalServerFile.publish(temp, GAME, List.of(), ADMIN)) {
                assertThat(find(GAME)).isEqualTo(ADMIN);
            }
        }
    }

    @Test
    void theFileOfAKilledServerIsIgnoredAndLaterRemoved() throws IOException {
        Path stale;
        try (var _ = LocalServerFile.publish(temp, GAME, List.of(), ADMIN)) {
            stale = Files.copy(onlyIn(onlyIn(temp)), onlyIn(temp).resolve("7777-killed"));
        }
        assertThat(find(GAME)).isNull();
        Files.setLastModifiedTime(stale, FileTime.fromMillis(0));
        LocalServerFile.publish(temp, GAME, List.of(), ADMIN).close();
        assertThat(stale).doesNotExist();
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void aFolderThatOthersCanOpenIsNeitherReadNorWritten() throws IOException {
        try (var _ = LocalServerFile.publish(temp, GAME, List.of(), ADMIN)) {
            Files.setPosixFilePermissions(onlyIn(temp), PosixFilePermissions.fromString("rwxrwxrwx"));
            assertThat(find(GAME)).isNull();
        }
        try (var _ = LocalServerFile.publish(temp, GAME, List.of(), ADMIN)) {
            assertThat(onlyIn(temp)).isEmptyDirectory();
        }
    }
}
