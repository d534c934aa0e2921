package dev.throng.token;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.throng.internal.protocol.cipher.CipherKind;
import dev.throng.internal.protocol.wire.ConnectToken;
import dev.throng.internal.protocol.wire.PrivateToken;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.AclEntry;
import java.nio.file.attribute.AclFileAttributeView;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TokenTest {
    private static final String HEX = "0123456789abcdef".repeat(4);
    private static final List<InetSocketAddress> ADDRESSES = List.of(
            new InetSocketAddress(InetAddress.ofLiteral("192.0.2.1"), 7777),
            new InetSocketAddress(InetAddress.ofLiteral("2001:db8::1"), 65_535));

    private final ServerKey key = ServerKey.generate();
    private final TokenMinter minter = new TokenMinter(key, -1, ADDRESSES);

    @TempDir
    Path folder;

    @Test
    void aTokenHoldsWhatItWasMintedWithAndKeysOfItsOwn() {
        byte[] bytes = minter.withLifetime(Duration.ofSeconds(9))
                .withTimeout(Duration.ofMinutes(1))
                .mint(-2, new byte[] {7});
        ConnectToken token = ConnectToken.read(bytes);
        PrivateToken opened =
                token.sealed().open(key.toBytes(), CipherKind.best().create());

        assertThat(token.sealed().expiry() - token.created()).isEqualTo(9);
        assertThat(opened.clientId()).isEqualTo(-2);
        assertThat(opened.userData()).isEqualTo(Arrays.copyOf(new byte[] {7}, 256));
        assertThat(opened.terms()).usingRecursiveComparison().isEqualTo(token.terms());
        assertThat(token.terms().addresses()).isEqualTo(ADDRESSES);
        assertThat(token.terms().timeoutSeconds()).isEqualTo(60);
        assertThat(ConnectToken.read(minter.mint(-2, new byte[0])).terms().keys())
                .usingRecursiveComparison()
                .isNotEqualTo(token.terms().keys());
        assertThat(token.sealed()
                        .open(ServerKey.generate().toBytes(), CipherKind.best().create()))
                .isNull();
    }

    @Test
    void theMostThatATokenMayHoldFits() {
        var full = new TokenMinter(key, 0, Collections.nCopies(32, ADDRESSES.getLast()));

        assertThat(ConnectToken.read(full.mint(1, new byte[256])).terms().addresses())
                .hasSize(32);
    }

    @Test
    void whatCannotBeMintedIsRefused() {
        assertThatThrownBy(() -> minter.mint(1, new byte[257])).hasMessageContaining("256");
        assertThatThrownBy(() -> minter.withLifetime(Duration.ofMillis(1500))).hasMessageContaining("whole number");
        assertThatThrownBy(() -> minter.withTimeout(Duration.ZERO)).hasMessageContaining("from 1");
        assertThatThrownBy(() -> new TokenMinter(key, 0, List.of())).hasMessageContaining("1 to 32");
        assertThatThrownBy(() -> new TokenMinter(key, 0, List.of(new InetSocketAddress(7777))))
                .hasMessageContaining("can dial");
    }

    @ParameterizedTest
    @ValueSource(strings = {"%s", "%s\n", "%s\r\n", "  %S \n\n", "\uFEFF%s"})
    void aKeyFileMayBeSavedByAnyEditor(String form) throws IOException {
        Path file = Files.writeString(folder.resolve("key"), form.formatted(HEX));

        assertThat(HexFormat.of().formatHex(ServerKey.read(file).toBytes())).isEqualTo(HEX);
    }

    @Test
    void aFileOfARotationHasALineForEachKey() throws IOException {
        String other = "5a".repeat(32);
        Path file = Files.writeString(folder.resolve("key"), HEX + " \r\n\r\n" + other + "\r\n");

        assertThat(ServerKey.readAll(file)).containsExactly(ServerKey.fromHex(HEX), ServerKey.fromHex(other));
        assertThat(ServerKey.read(file)).isEqualTo(ServerKey.fromHex(HEX)).isNotEqualTo(ServerKey.fromHex(other));
        Files.writeString(file, (HEX + "\n").repeat(5));
        assertThatThrownBy(() -> ServerKey.readAll(file)).hasMessageContaining("at most 4 keys");
    }

    @Test
    void aFingerprintIsWhatSha256sumGivesForTheDigits() {
        assertThat(ServerKey.fromHex("5A".repeat(32)).fingerprint()).isEqualTo("0e53aae2eabd5755");
    }

    @ParameterizedTest
    @CsvSource({"%.63s, has 63", "%s0, has 65", "0x%s, other characters", "%.0s, has 0"})
    void aWrongKeyIsExplainedAndNeverQuoted(String form, String expected) throws IOException {
        Path file = Files.writeString(folder.resolve("key"), form.formatted(HEX));

        assertThatThrownBy(() -> ServerKey.read(file))
                .hasMessageContaining(expected)
                .hasMessageNotContaining("0123");
    }

    @Test
    void ofManyWritersOneWinsAndOnlyItsOwnerCanReadTheFile() throws Exception {
        Path file = folder.resolve("key");
        var winners = new CopyOnWriteArrayList<ServerKey>();
        try (var threads = Executors.newFixedThreadPool(8)) {
            threads.invokeAll(Collections.nCopies(8, (Callable<Boolean>) () -> {
                ServerKey own = ServerKey.generate();
                own.writeNew(file);
                return winners.add(own);
            }));
        }

        assertThat(winners)
                .singleElement()
                .extracting(ServerKey::toBytes)
                .isEqualTo(ServerKey.read(file).toBytes());
        assertThat(folder.toFile().list()).containsExactly("key");
        AclFileAttributeView acl = Files.getFileAttributeView(file, AclFileAttributeView.class);
        if (acl == null) {
            assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                    .isEqualTo("rw-------");
        } else {
            assertThat(acl.getAcl()).extracting(AclEntry::principal).containsOnly(acl.getOwner());
        }
    }
}
