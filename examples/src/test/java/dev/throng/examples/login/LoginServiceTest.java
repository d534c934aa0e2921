package dev.throng.examples.login;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.throng.internal.protocol.cipher.CipherKind;
import dev.throng.internal.protocol.wire.ConnectToken;
import dev.throng.token.ServerKey;
import dev.throng.token.TokenMinter;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LoginServiceTest {
    private final ServerKey key = ServerKey.generate();

    private long clientIdOf(LoginService service, String secret) throws Exception {
        return clientIdIn(new GuestLogin(service.uri(), secret.getBytes(UTF_8)).fetch());
    }

    private long clientIdIn(byte[] token) {
        return ConnectToken.read(token)
                .sealed()
                .open(key.toBytes(), CipherKind.JDK.create())
                .clientId();
    }

    @Test
    void itFollowsItsKeyFileAndKeepsItsKeyWhileTheFileIsWrong(@TempDir Path folder) throws Exception {
        Path file = folder.resolve("key");
        ServerKey.generate().writeNew(file);
        var minters = new KeyFileMinters(file, new InetSocketAddress(InetAddress.getLoopbackAddress(), 7777));
        try (var service = new LoginService(minters, 0)) {
            Files.delete(file);
            key.writeNew(file);
            long clientId = clientIdOf(service, "a".repeat(16));

            Files.writeString(file, "half a k");
            assertThat(clientIdOf(service, "a".repeat(16))).isEqualTo(clientId);
        }
    }

    @Test
    void itTakesTheRequestThatTheEngineBindingsSend() throws Exception {
        var minter = new TokenMinter(key, 0, List.of(new InetSocketAddress(InetAddress.getLoopbackAddress(), 7777)));
        String secret = "é".repeat(8);
        try (var service = new LoginService(minter, 0);
                var http = HttpClient.newHttpClient()) {
            HttpRequest request = HttpRequest.newBuilder(service.uri())
                    .header("Content-Type", "application/x-throng-login")
                    .POST(HttpRequest.BodyPublishers.ofString(secret))
                    .build();
            HttpResponse<byte[]> response = http.send(request, HttpResponse.BodyHandlers.ofByteArray());

            assertThat(response.statusCode()).isEqualTo(200);
            assertThat(clientIdIn(response.body())).isEqualTo(clientIdOf(service, secret));
        }
    }

    @Test
    void aSecretAlwaysNamesTheSameAccountAndMustBeLongEnough() throws Exception {
        var minter = new TokenMinter(key, 0, List.of(new InetSocketAddress(InetAddress.getLoopbackAddress(), 7777)));
        try (var service = new LoginService(minter, 0)) {
            assertThat(clientIdOf(service, "a".repeat(16)))
                    .isEqualTo(clientIdOf(service, "a".repeat(16)))
                    .isNotEqualTo(clientIdOf(service, "a".repeat(256)));
            assertThatThrownBy(() -> clientIdOf(service, "short")).hasMessageContaining("400");
            assertThatThrownBy(() -> clientIdOf(service, "a".repeat(257))).hasMessageContaining("400");
        }
    }
}
