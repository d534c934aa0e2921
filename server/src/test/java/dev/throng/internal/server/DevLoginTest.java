package dev.throng.internal.server;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.throng.client.GameClient;
import dev.throng.internal.protocol.cipher.CipherKind;
import dev.throng.internal.protocol.wire.ConnectToken;
import dev.throng.internal.protocol.wire.PrivateToken;
import dev.throng.internal.server.admin.AdminServer;
import dev.throng.internal.server.admin.KeySource;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class DevLoginTest {
    private static final String ADMIN_TOKEN = "0123456789abcdef";
    private static final String BEARER = "Authorization: Bearer " + ADMIN_TOKEN;
    private static final String HOST = "Host: 127.0.0.1:17777";
    private static final String TYPE = "Content-Type: application/x-throng-login";
    private static final byte[] NAME = "godot1".getBytes(UTF_8);

    @AutoClose
    private final SecureRig rig = new SecureRig();

    @AutoClose
    private AdminServer admin;

    /** The body has one character for each byte. */
    private record Reply(int status, String head, String body) {
        byte[] token() {
            assertThat(status).as(body).isEqualTo(200);
            return body.getBytes(ISO_8859_1);
        }

        void assertRefusal(int expectedStatus, String reason) {
            assertThat(status + " " + body).startsWith(expectedStatus + " ").contains(reason);
            assertThat(head).containsIgnoringCase("text/plain").doesNotContainIgnoringCase("Access-Control");
        }
    }

    private static InetSocketAddress at(String host, int port) {
        return new InetSocketAddress(InetAddress.ofLiteral(host), port);
    }

    private void start(String adminHost, String adminToken, KeySource keySource) throws IOException {
        rig.start((player, channel, message) -> player.send(channel, message));
        admin = new AdminServer(at(adminHost, 0), adminToken, keySource, rig.test.server, rig.test.config);
    }

    private void start() throws IOException {
        start("127.0.0.1", null, KeySource.GENERATED);
    }

    /** It is written by hand, since the JDK's client would not send every header. */
    private Reply send(String method, int contentLength, byte[] body, String... headers) throws IOException {
        try (var socket =
                new Socket(InetAddress.ofLiteral("127.0.0.1"), admin.address().getPort())) {
            String head = "%s /dev-login HTTP/1.1\r\nConnection: close\r\nContent-Length: %d\r\n%s\r\n\r\n"
                    .formatted(method, contentLength, String.join("\r\n", headers));
            socket.getOutputStream().write((head + new String(body, ISO_8859_1)).getBytes(ISO_8859_1));
            socket.shutdownOutput();
            String[] reply = new String(socket.getInputStream().readAllBytes(), ISO_8859_1).split("\r\n\r\n", 2);
            return new Reply(Integer.parseInt(reply[0].substring(9, 12)), reply[0], reply[1]);
        }
    }

    private Reply post(byte[] body, String... headers) throws IOException {
        return send("POST", body.length, body, headers);
    }

    private Reply logIn(String name) throws IOException {
        return post(name.getBytes(UTF_8), HOST, TYPE);
    }

    private PrivateToken open(Reply reply) {
        return ConnectToken.read(reply.token()).sealed().open(rig.key.toBytes(), CipherKind.JDK.create());
    }

    @Test
    void twoNamesPlaySideBySide() throws IOException {
        start();
        try (var one = GameClient.builder(() -> logIn("godot1").token()).start();
                var two = GameClient.builder(() -> logIn("godot2").token()).start()) {
            TestClient first = new TestClient(one).awaitConnected();
            new TestClient(two).awaitConnected().assertEchoes();
            first.assertEchoes();

            assertThat(first.endings).isEmpty();
        }
    }

    @Test
    void aNameAlwaysHasTheSameIdAndIsTheUserData() throws IOException {
        start();
        String longest = "é".repeat(12);

        // Saves depend on this id. It is 0x7d, and then the first 14 digits of `printf godot1 | sha256sum`.
        assertThat(open(logIn("godot1")).clientId()).isEqualTo(0x7d33d46097c924dfL);
        assertThat(open(logIn(longest)).userData()).isEqualTo(Arrays.copyOf(longest.getBytes(UTF_8), 256));
        assertThat(logIn("godot1").token())
                .hasSize(2048)
                .isNotEqualTo(logIn("godot1").token());
    }

    @Test
    void anUnfitNameIsRefusedAndNotQuoted() throws IOException {
        start();

        logIn("").assertRefusal(400, "1 to 24 bytes");
        logIn("é".repeat(12) + "x").assertRefusal(400, "1 to 24 bytes");
        post(new byte[] {'a', (byte) 0xC3}, HOST, TYPE).assertRefusal(400, "UTF-8");
        for (String name : List.of("secret\n", "secret\0", "\033[2Jsecret", "secret\u0085")) {
            Reply reply = logIn(name);
            reply.assertRefusal(400, "control character");
            assertThat(reply.body()).doesNotContain("secret");
        }
    }

    @Test
    void aHugeBodyIsRefusedFromItsFirstBytes() throws IOException {
        start();

        send("POST", Integer.MAX_VALUE, "x".repeat(25).getBytes(UTF_8), HOST, TYPE)
                .assertRefusal(400, "1 to 24 bytes");
    }

    @Test
    void onlyAPostOfItsOwnContentTypePasses() throws IOException {
        start();

        post(NAME, HOST).assertRefusal(415, TYPE);
        post(NAME, HOST, "Content-Type: text/plain; application/x-throng-login").assertRefusal(415, TYPE);
        send("GET", 0, new byte[0], HOST, TYPE).assertRefusal(405, "POST");
        send("OPTIONS", 0, new byte[0], HOST, "Origin: http://127.0.0.1:1", "Access-Control-Request-Method: POST")
                .assertRefusal(403, "origin");
        assertThat(post(NAME, "Host: [::1]:1", "content-type: Application/X-Throng-Login; charset=utf-8")
                        .token())
                .hasSize(2048);
    }

    @Test
    void theAdminTokenIsNeededAndAdmitsNoPageOrProxy() throws IOException {
        start("127.0.0.1", ADMIN_TOKEN, KeySource.GENERATED);

        post(NAME, HOST, TYPE).assertRefusal(401, "Authorization: Bearer");
        post(NAME, HOST, TYPE, "Authorization: Bearer " + admin.watchToken()).assertRefusal(401, "admin token");
        assertThat(post(NAME, HOST, TYPE, BEARER).token()).hasSize(2048);
        for (String header : List.of("Origin: http://127.0.0.1:17777", "Sec-Fetch-Site: same-origin")) {
            post(NAME, HOST, TYPE, BEARER, header).assertRefusal(403, "web page");
        }
        for (String header : List.of("Forwarded: for=a", "Via: 1.1 a", "X-Forwarded-For: a", "X-Real-IP: a")) {
            post(NAME, HOST, TYPE, BEARER, header).assertRefusal(403, "no proxy");
        }
        for (String host : List.of("Host: rebound.example:17777", "Host: 127.0.0.1.example", "Accept: */*")) {
            post(NAME, host, TYPE, BEARER).assertRefusal(403, "localhost");
        }
    }

    @Test
    void itGivesNoTokenWhileTheServerIsNotReady() throws IOException {
        start();

        rig.test.server.setDraining(true);
        logIn("godot1").assertRefusal(503, "draining");
        rig.test.server.setDraining(false);
        assertThat(logIn("godot1").token()).hasSize(2048);
    }

    @Test
    void tokensListThePublicAddressesIfAllAreLoopback() throws IOException {
        rig.publicAddresses = List.of(at("127.0.0.1", 8777), at("::1", 8777));
        start();

        assertThat(open(logIn("godot1")).terms().addresses()).isEqualTo(rig.publicAddresses);
    }

    @Test
    void itIsOffWithAPublicAddressThatIsNotLoopback() throws IOException {
        rig.publicAddresses = List.of(at("127.0.0.1", 8777), at("203.0.113.5", 7777));
        start();

        assertOff("--public-address");
    }

    @Test
    void itIsOffWithAKeyFile() throws IOException {
        start("127.0.0.1", null, KeySource.KEY_FILE);

        assertOff("--key-file; fetch tokens from your login service");
    }

    @Test
    void itIsOffWithAnAdminPortThatIsNotOnLoopback() throws IOException {
        start("0.0.0.0", ADMIN_TOKEN, KeySource.GENERATED);

        assertOff("--admin-bind");
    }

    @Test
    void itIsOffInAPlainGame() throws IOException {
        rig.test.start(TestServer.TICK_ECHO);
        admin = new AdminServer(at("127.0.0.1", 0), null, KeySource.GENERATED, rig.test.server, rig.test.config);

        assertOff("plain game");
    }

    private void assertOff(String reason) throws IOException {
        post(NAME, HOST, TYPE, BEARER).assertRefusal(404, reason);
        assertThat(admin.devLoginPath()).isNull();
    }
}
