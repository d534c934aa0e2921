package dev.throng.internal.server.admin;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.throng.internal.server.Server;
import dev.throng.internal.server.ServerConfig;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetSocketAddress;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Serves the admin port with the JDK's HTTP server, each request on a thread of its own. */
public final class AdminServer implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger("throng");

    /** The path of a script or a style sheet, which may be one of the dashboard's. */
    private static final Pattern ASSET = Pattern.compile("/[a-z]+\\.(js|css)");

    private static final Map<String, String> TYPES =
            Map.of("html", "text/html", "css", "text/css", "js", "text/javascript");
    private static final String POLICY = "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self';"
            + " img-src data:; frame-ancestors 'none'; form-action 'none'; base-uri 'none'";

    /** The JDK takes its limits from properties alone. The times are in seconds. */
    private static final Map<String, String> LIMITS = Map.of(
            "jdk.httpserver.maxConnections", "64",
            "sun.net.httpserver.maxReqTime", "10",
            "sun.net.httpserver.maxRspTime", "20",
            "sun.net.httpserver.maxReqHeaderSize", "16384",
            "sun.net.httpserver.nodelay", "true");

    /** Not virtual threads, whose carrier threads a game's offloaded work can fill. The connection limit bounds it. */
    private final ExecutorService requests = Executors.newCachedThreadPool(
            Thread.ofPlatform().name("throng-admin-", 0).daemon().factory());

    private final HttpServer http;
    private final AdminAccessControl access;
    private final DashboardHistory history;
    private final DevLogin devLogin;
    private final AdminRoutes routes;
    private Runnable atClose = () -> {};

    /**
     * @param token the token that every request must bear. Only a loopback address may do without.
     * @throws IOException if the address cannot be bound
     */
    public AdminServer(
            InetSocketAddress address, @Nullable String token, KeySource keySource, Server server, ServerConfig config)
            throws IOException {
        if (token == null && !address.getAddress().isLoopbackAddress()) {
            throw new IllegalArgumentException("an admin port off loopback needs a token");
        }
        LIMITS.forEach(System.getProperties()::putIfAbsent);
        http = HttpServer.create(address, 0);
        access = new AdminAccessControl(token);
        history = new DashboardHistory(server, config.tickRate());
        devLogin = new DevLogin(server, config.security(), keySource, address);
        routes = new AdminRoutes(server, config, history, devLogin);
        http.createContext("/", this::serve);
        http.setExecutor(requests);
        http.start();
    }

    public InetSocketAddress address() {
        return http.getAddress();
    }

    /** The path of the development login, or null if this server has none. */
    public @Nullable String devLoginPath() {
        return devLogin.isOn() ? DevLogin.PATH : null;
    }

    /** The id that /server and /stalls give. */
    public String serverId() {
        return routes.boot.text();
    }

    /** A token that opens only /server and /stalls. */
    public String watchToken() {
        return access.watchToken;
    }

    public void runAtClose(Runnable action) {
        atClose = action;
    }

    @Override
    public void close() {
        atClose.run();
        history.stop();
        http.stop(0);
        requests.shutdown();
    }

    private void serve(HttpExchange exchange) throws IOException {
        try (exchange) {
            AdminResponse response = answer(new AdminRequest(exchange));
            exchange.getResponseHeaders().set("Content-Type", response.type());
            exchange.getResponseHeaders().set("Content-Security-Policy", POLICY);
            exchange.getResponseHeaders().set("X-Content-Type-Options", "nosniff");
            exchange.getResponseHeaders().set("Cache-Control", "no-store");
            boolean hasBody = !exchange.getRequestMethod().equals("HEAD");
            exchange.sendResponseHeaders(response.status(), hasBody ? response.body().length : -1);
            if (hasBody) {
                exchange.getResponseBody().write(response.body());
                // Closing reads more of the request's body first, and a refusal should not wait for that.
                exchange.getResponseBody().flush();
            }
        }
    }

    private AdminResponse answer(AdminRequest request) throws IOException {
        try {
            access.checkOrigin(request);
            if (request.method().equals("GET") && request.path().equals("/")) {
                return page("dashboard.html");
            }
            if (request.method().equals("GET") && ASSET.matcher(request.path()).matches()) {
                return page(request.path().substring(1));
            }
            access.checkToken(request);
            return routes.answer(request);
        } catch (AdminError error) {
            return AdminResponse.text(error.status, String.valueOf(error.getMessage()));
        } catch (RuntimeException bug) {
            LOG.error("an admin request failed", bug);
            return AdminResponse.text(500, "it failed; the server's log says why");
        }
    }

    private static AdminResponse page(String name) throws IOException, AdminError {
        try (InputStream in = AdminServer.class.getResourceAsStream(name)) {
            if (in == null) {
                throw new AdminError(404, "the dashboard has no such file");
            }
            return new AdminResponse(
                    200, TYPES.get(name.substring(name.indexOf('.') + 1)) + "; charset=utf-8", in.readAllBytes());
        }
    }
}
