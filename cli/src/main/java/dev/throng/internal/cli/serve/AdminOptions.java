package dev.throng.internal.cli.serve;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.throng.internal.base.SetupException;
import dev.throng.internal.cli.settings.ValueParsers;
import dev.throng.internal.io.SocketAddressBuffer;
import dev.throng.internal.load.watch.AdminEndpoint;
import dev.throng.internal.server.Server;
import dev.throng.internal.server.ServerConfig;
import dev.throng.internal.server.admin.AdminServer;
import dev.throng.internal.server.admin.KeySource;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Option;

/** The flags of the admin port. */
public final class AdminOptions {
    private static final int PORT_OFFSET = 10_000;
    private static final int TOKEN_FILE_BYTES_MAX = 1024;

    @Option(
            names = "--admin-bind",
            paramLabel = "HOST",
            description = "Anything but loopback needs --admin-token-file. Default: ${DEFAULT-VALUE}.")
    private String host = "127.0.0.1";

    @Option(
            names = "--admin-port",
            paramLabel = "N",
            description = "For metrics, health and the dashboard. 0 picks a free one. Default: the game's plus 10000.")
    private @Nullable Integer port;

    @Option(
            names = "--admin-token-file",
            paramLabel = "FILE",
            description = "Holds the bearer token that every admin request must then have.")
    public @Nullable Path tokenFile;

    int portBeside(int gamePort) {
        if (port != null) {
            return ValueParsers.inRange("--admin-port", port, 0, 65_535);
        }
        return gamePort == 0 ? 0 : gamePort + (gamePort + PORT_OFFSET > 65_535 ? -PORT_OFFSET : PORT_OFFSET);
    }

    /** Checks these flags, and returns null if there is no token. */
    public @Nullable String token() {
        boolean isLoopback =
                ValueParsers.address(host, portBeside(0)).getAddress().isLoopbackAddress();
        if (tokenFile == null) {
            if (!isLoopback) {
                throw new SetupException("--admin-bind " + host
                        + " is not loopback, so it needs --admin-token-file; throng token --new-key FILE makes one");
            }
            return null;
        }
        return readToken(tokenFile);
    }

    public static String readToken(Path tokenFile) {
        try (InputStream in = Files.newInputStream(tokenFile)) {
            String token = new String(in.readNBytes(TOKEN_FILE_BYTES_MAX), UTF_8)
                    .replaceFirst("^\uFEFF", "")
                    .strip();
            if (!token.matches("[!-~]{16,512}")) {
                throw new IOException("a token is from 16 to 512 ASCII characters, with no spaces, in UTF-8");
            }
            return token;
        } catch (IOException failure) {
            throw new SetupException(
                    "cannot use --admin-token-file " + tokenFile + ": " + SetupException.explain(failure), failure);
        }
    }

    /** How a load generator on this machine reaches the port. */
    public static AdminEndpoint endpointOf(AdminServer admin) {
        InetSocketAddress bound = admin.address();
        InetSocketAddress local = bound.getAddress().isAnyLocalAddress()
                ? new InetSocketAddress(InetAddress.getLoopbackAddress(), bound.getPort())
                : bound;
        return new AdminEndpoint(
                URI.create("http://" + SocketAddressBuffer.of(local) + "/"), admin.watchToken(), admin.serverId());
    }

    /**
     * Opens the port, and leaves a {@link LocalServerFile} until it closes. Falls back to a free port if the default is
     * taken. If no port can be opened, closes the server and throws.
     */
    public AdminServer open(
            int gamePort, @Nullable String token, KeySource keySource, Server server, ServerConfig config) {
        int wanted = portBeside(gamePort);
        try {
            var admin = new AdminServer(ValueParsers.address(host, wanted), token, keySource, server, config);
            admin.runAtClose(LocalServerFile.publish(server, config, admin)::close);
            return admin;
        } catch (IOException refused) {
            if (port == null && wanted != 0) {
                LoggerFactory.getLogger("throng")
                        .warn("the admin port {} is taken, so a free one is used; --admin-port sets it", wanted);
                return open(0, token, keySource, server, config);
            }
            server.close();
            throw SetupException.cannotListen("--admin-port " + wanted + " of " + host, refused);
        }
    }
}
