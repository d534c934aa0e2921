package dev.throng.internal.server.admin;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.throng.internal.server.Server;
import dev.throng.internal.server.ServerConfig;
import dev.throng.internal.server.spi.Cluster;
import dev.throng.internal.server.tick.world.HostedAdmin;
import java.io.IOException;
import java.util.List;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Answers each path of the admin port, on the request's thread. */
final class AdminRoutes {
    private static final Logger LOG = LoggerFactory.getLogger("throng");
    private static final int TICK_WAIT_SECONDS = 3;

    private interface Handler {
        /** The part is the text of the path that matched the route's capturing group. */
        AdminResponse answer(AdminRequest request, String part) throws IOException, AdminError;
    }

    private record Route(String method, String path, Handler handler) {}

    record Command(String name, String help) {}

    private final Server server;
    private final List<Route> routes;
    private final long originNs = System.nanoTime();
    final BootId boot = BootId.random();

    /** Made at the first scrape, since it is slow to load. */
    private @Nullable PrometheusMetrics metrics;

    AdminRoutes(Server server, ServerConfig config, DashboardHistory history, DevLogin devLogin) {
        this.server = server;
        routes = List.of(
                new Route("GET", "/health", (_, _) -> probe(server.problem(), "healthy")),
                new Route("GET", "/ready", (_, _) -> probe(server.unreadiness(), "ready")),
                new Route("GET", "/metrics", (_, _) -> scrape(config)),
                new Route("GET", "/status", (request, _) -> status(request, config, history)),
                new Route("GET", "/stalls", (request, _) -> listStalls(request)),
                new Route(
                        "GET",
                        "/server",
                        (_, _) -> AdminResponse.json(ServerDescription.of(boot.text(), server, config))),
                new Route("GET", "/map", (request, _) -> map(request)),
                new Route("GET", "/cluster", (_, _) -> clusterStatus()),
                new Route("GET", "/players", (request, _) -> listPlayers(request)),
                new Route("POST", "/players/([^/]*)/kick", this::kick),
                new Route("POST", "/drain", (_, _) -> drain(true)),
                new Route("DELETE", "/drain", (_, _) -> drain(false)),
                new Route("GET", "/commands", (request, _) -> listCommands(request)),
                new Route("POST", "/commands/([^/]*)", this::command),
                new Route("POST", DevLogin.PATH, (request, _) -> devLogin.answer(request)));
    }

    AdminResponse answer(AdminRequest request) throws IOException, AdminError {
        boot.check(request);
        var methods = new StringJoiner(", ");
        for (Route route : routes) {
            Matcher path = Pattern.compile(route.path()).matcher(request.path());
            if (path.matches() && route.method().equals(request.method())) {
                return route.handler().answer(request, path.group(path.groupCount()));
            } else if (path.matches()) {
                methods.add(route.method());
            }
        }
        if (methods.length() > 0) {
            request.exchange().getResponseHeaders().set("Allow", methods.toString());
            throw new AdminError(405, "this path takes " + methods);
        }
        throw new AdminError(
                404,
                "the paths are /health, /ready, /metrics, /stalls, /server, /players, /players/ID/kick, /drain, /commands"
                        + " and /dev-login");
    }

    private static AdminResponse probe(@Nullable String problem, String okText) {
        return problem == null ? AdminResponse.text(200, okText) : AdminResponse.text(503, problem);
    }

    private AdminResponse status(AdminRequest request, ServerConfig config, DashboardHistory history)
            throws IOException, AdminError {
        return AdminResponse.json(DashboardStatus.of(server, config, boot, history, request.number("after", 0)));
    }

    private AdminResponse listStalls(AdminRequest request) throws IOException, AdminError {
        boolean hasHistograms = request.number("histograms", 0) > 0;
        return AdminResponse.json(
                StallReport.of(server, boot.text(), originNs, request.number("after", 0), hasHistograms));
    }

    private AdminResponse map(AdminRequest request) throws IOException, AdminError {
        return AdminResponse.json(WorldMap.of(worldOf(request), request.number("player", 0)));
    }

    private AdminResponse clusterStatus() throws IOException, AdminError {
        Cluster cluster = server.cluster();
        if (cluster == null) {
            throw new AdminError(404, "this server is in no cluster");
        }
        return AdminResponse.json(cluster.status());
    }

    private synchronized AdminResponse scrape(ServerConfig config) throws IOException {
        metrics = metrics == null ? new PrometheusMetrics(server, config) : metrics;
        return metrics.scrape();
    }

    private AdminResponse listPlayers(AdminRequest request) throws IOException, AdminError {
        List<HostedAdmin> chosen = request.number("world", -1) < 0 ? server.worlds() : List.of(worldOf(request));
        return AdminResponse.json(PlayerList.of(boot, chosen, PlayerQuery.of(request)));
    }

    private AdminResponse listCommands(AdminRequest request) throws IOException, AdminError {
        return AdminResponse.json(new TreeMap<>(worldOf(request).commands())
                .entrySet().stream()
                        .map(each -> new Command(each.getKey(), each.getValue().help()))
                        .toList());
    }

    private AdminResponse kick(AdminRequest request, String idText) throws IOException, AdminError {
        long id = AdminRequest.parse("a player's id", idText);
        String reason = request.body();
        for (HostedAdmin world : server.worlds()) {
            if (world.find(id) != null && onTick(world, () -> world.kick(id, reason))) {
                LOG.info("an operator kicked player {}", id);
                return AdminResponse.text(200, "kicked");
            }
        }
        throw new AdminError(404, "there is no player " + id);
    }

    private AdminResponse drain(boolean drains) {
        server.setDraining(drains);
        LOG.info(drains ? "an operator began a drain, so nobody new is admitted" : "an operator ended the drain");
        return AdminResponse.text(
                200, drains ? "draining, with " + server.clientCount() + " clients left" : "admitting");
    }

    private AdminResponse command(AdminRequest request, String name) throws IOException, AdminError {
        HostedAdmin world = worldOf(request);
        HostedAdmin.Action action = world.commands().get(name);
        if (action == null) {
            var names = new TreeSet<>(world.commands().keySet());
            throw new AdminError(404, "there is no such command, only " + names);
        }
        String argument = request.body();
        LOG.info("an operator ran the command {} in world {}", name, world.id());
        return AdminResponse.text(
                200, onTick(world, () -> String.valueOf(action.body().apply(argument))));
    }

    private HostedAdmin worldOf(AdminRequest request) throws AdminError {
        long id = request.number("world", 0);
        return server.worlds().stream()
                .filter(world -> world.id() == id)
                .findFirst()
                .orElseThrow(() -> new AdminError(404, "there is no world " + id + "; /status lists them"));
    }

    /** Runs work on a world's tick thread. Work that times out before it begins is cancelled, so a 503 is true. */
    private static <T> T onTick(HostedAdmin world, Supplier<T> work) throws AdminError {
        var isTaken = new AtomicBoolean();
        var task = new FutureTask<>(work::get);
        boolean isPosted = world.post(() -> {
            if (!isTaken.getAndSet(true)) {
                task.run();
            }
        });
        try {
            return task.get(isPosted ? TICK_WAIT_SECONDS : 0, SECONDS);
        } catch (TimeoutException | InterruptedException _) {
            throw isTaken.getAndSet(true)
                    ? new AdminError(504, "it has begun, and is still running")
                    : new AdminError(503, "the world's tick did not get to it, so nothing was done");
        } catch (ExecutionException failed) {
            if (failed.getCause() instanceof IllegalArgumentException wrong) {
                throw new AdminError(400, String.valueOf(wrong.getMessage()));
            }
            throw new IllegalStateException("the game threw", failed.getCause());
        }
    }
}
