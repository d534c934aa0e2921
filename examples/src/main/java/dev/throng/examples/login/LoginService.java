package dev.throng.examples.login;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.throng.token.TokenMinter;
import java.io.IOException;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.function.Supplier;

/**
 * Guest accounts over HTTP: {@code POST /token} with a secret that the client made up and keeps, and get a connect
 * token. The same secret always gives the same client id. Replace {@link #clientIdOf} with your own accounts.
 *
 * <p>A token holds its connection's keys, so this listens on loopback only, for a proxy that adds HTTPS and rate
 * limits.
 */
public final class LoginService implements AutoCloseable {
    private static final int SECRET_BYTES_MIN = 16;
    private static final int SECRET_BYTES_MAX = 256;

    private final Supplier<TokenMinter> minters;
    private final HttpServer server;

    public LoginService(TokenMinter minter, int port) throws IOException {
        this(() -> minter, port);
    }

    /** Asks for a minter at each login, so that the key can change. */
    public LoginService(Supplier<TokenMinter> minters, int port) throws IOException {
        this.minters = minters;
        server = HttpServer.create(
                new InetSocketAddress(InetAddress.getLoopbackAddress(), port), 0, "/token", this::handle);
        server.setExecutor(Thread::startVirtualThread);
        server.start();
    }

    public static void main(String[] arguments) {
        try {
            if (arguments.length != 4) {
                throw new IllegalArgumentException("the arguments are KEY_FILE GAME_HOST GAME_PORT HTTP_PORT");
            }
            var game = new InetSocketAddress(arguments[1], Integer.parseInt(arguments[2]));
            var minters = new KeyFileMinters(Path.of(arguments[0]), game);
            System.out.println("ready " + new LoginService(minters, Integer.parseInt(arguments[3])).uri());
        } catch (IOException | IllegalArgumentException wrong) {
            System.err.println(
                    "cannot start: " + (wrong instanceof NoSuchFileException ? "no file " : "") + wrong.getMessage());
            System.exit(2);
        }
    }

    public URI uri() {
        String host = server.getAddress().getAddress() instanceof Inet6Address ? "[::1]" : "127.0.0.1";
        return URI.create("http://" + host + ":" + server.getAddress().getPort() + "/token");
    }

    @Override
    public void close() {
        server.stop(0);
    }

    private void handle(HttpExchange exchange) throws IOException {
        try (exchange) {
            byte[] secret = exchange.getRequestBody().readNBytes(SECRET_BYTES_MAX + 1);
            if (!exchange.getRequestMethod().equals("POST")) {
                exchange.getResponseHeaders().set("Allow", "POST");
                exchange.sendResponseHeaders(405, -1);
            } else if (secret.length < SECRET_BYTES_MIN || secret.length > SECRET_BYTES_MAX) {
                respond(exchange, 400, "text/plain", "the body is a secret of 16 to 256 bytes\n".getBytes(UTF_8));
            } else {
                byte[] token = minters.get().mint(clientIdOf(secret), "guest".getBytes(UTF_8));
                respond(exchange, 200, "application/octet-stream", token);
            }
        }
    }

    private static void respond(HttpExchange exchange, int status, String type, byte[] body) throws IOException {
        exchange.getResponseHeaders().set("Content-Type", type);
        exchange.getResponseHeaders().set("Cache-Control", "no-store");
        exchange.sendResponseHeaders(status, body.length);
        exchange.getResponseBody().write(body);
    }

    private static long clientIdOf(byte[] secret) {
        try {
            return ByteBuffer.wrap(MessageDigest.getInstance("SHA-256").digest(secret))
                    .getLong();
        } catch (GeneralSecurityException missing) {
            throw new IllegalStateException("every JDK has SHA-256", missing);
        }
    }
}
