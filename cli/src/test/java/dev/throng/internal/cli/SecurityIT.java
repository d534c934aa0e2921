package dev.throng.internal.cli;

import static dev.throng.internal.cli.Product.NATIVE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.throng.internal.protocol.cipher.CipherKind;
import dev.throng.internal.protocol.wire.ConnectToken;
import dev.throng.internal.protocol.wire.PrivateToken;
import dev.throng.token.ServerKey;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Keys, tokens and the ping game, through the launcher. */
@Tag("slow")
class SecurityIT {
    private static final String SERVE = "serve --game ping --port 0 --max-clients 200";
    private static final String LOAD = " --scenario ping --warmup 0s --duration 1s";

    @TempDir
    Path folder;

    private Map<String, String> home() {
        return Map.of("THRONG_HOME", folder.resolve("home").toString());
    }

    private String run(int exitCode, String arguments, Path... paths) throws Exception {
        try (Product product = Product.start(home(), arguments, paths)) {
            assertThat(product.exitCode()).as(product.output()).isEqualTo(exitCode);
            return product.output();
        }
    }

    private Path newKey(String name) throws Exception {
        run(0, "token --new-key", folder.resolve(name));
        return folder.resolve(name);
    }

    @Test
    void onLoopbackTheFirstRunNeedsNoSetUp() throws Exception {
        try (Product server = Product.start(home(), SERVE)) {
            String load = "load 127.0.0.1:" + server.awaitPort() + LOAD;
            Product.assertLosesNothing(home(), load, 20, 200, folder);
            Product.assertLosesNothing(home(), load + " --transport tcp --channel bulk --size 5000", 20, 200, folder);

            assertThat(server.output()).contains("cipher=libsodium ");
            assertThat(folder.resolve("home").toFile().list()).containsExactlyInAnyOrder("loopback.key", "tokens");
        }
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void aGeneratedKeyThatOthersCanReadIsRefused() throws Exception {
        run(0, "token");
        Files.setPosixFilePermissions(
                folder.resolve("home/loopback.key"), PosixFilePermissions.fromString("rw-r--r--"));

        assertThat(run(2, SERVE)).contains("other users can read");
    }

    @Test
    void aKeyIsNeverReplacedAndATokenHoldsWhatWasAsked() throws Exception {
        Path key = newKey("key");
        assertThat(run(2, "token --new-key", key)).contains("exists");

        String printed = run(0, "token [::1]:9 --client-id 0xff --user-data Zed --protocol-id 010 --key-file", key);
        ConnectToken token = ConnectToken.read(Base64.getDecoder().decode(printed.strip()));
        PrivateToken contents = token.sealed().open(ServerKey.read(key).toBytes(), CipherKind.JDK.create());

        assertThat(token.sealed().protocolId()).isEqualTo(10);
        assertThat(contents.clientId()).isEqualTo(255);
        assertThat(contents.userData()).startsWith("Zed\0".getBytes(UTF_8));
        assertThat(contents.terms().addresses())
                .containsExactly(new InetSocketAddress(InetAddress.ofLiteral("::1"), 9));
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void bothKeysOfARotationPassAndOnlyThePublicAddress() throws Exception {
        Path fresh = newKey("new");
        Path old = newKey("old");
        String flags =
                " --cipher jdk --protocol-id 0x2a --public-address 127.0.0.9:1 --old-key-file " + old + " --key-file";
        try (Product server = Product.start(home(), SERVE + flags, fresh)) {
            String load = "load 127.0.0.1:" + server.awaitPort() + LOAD + " --protocol-id 42 --key-file ";
            for (Path key : List.of(fresh, old)) {
                Product.assertLosesNothing(home(), load + key + " --token-address 127.0.0.9:1", 5, 50, folder);
            }

            assertThat(run(1, load + fresh + " --out", folder)).contains("TOKEN_REFUSED", "not this server's");
            assertThat(server.output()).contains("cipher=jdk");
        }
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void theManualsClientLogsInThroughTheExampleService() throws Exception {
        Path key = newKey("key");
        Path source = Files.writeString(
                folder.resolve("Hello.java"),
                Product.codeBlocks("docs/engines/java.md").getFirst());
        String throng = Product.ROOT.resolve("throng").toString();
        String service = "dev.throng.examples.login.LoginService";
        try (Product server = Product.start(home(), SERVE + " --key-file", key);
                var login = new Product(
                        NATIVE,
                        List.of(throng, "java", service, key.toString(), "127.0.0.1", "" + server.awaitPort(), "0"));
                var client = new Product(
                        NATIVE,
                        List.of(
                                throng,
                                "java",
                                source.toString(),
                                login.awaitOutput("^ready (\\S+)\\n").group(1)))) {
            assertThat(client.exitCode()).isZero();
            assertThat(client.output()).isEqualTo("the game says hello\n");
        }
    }
}
