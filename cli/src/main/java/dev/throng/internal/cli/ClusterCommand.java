package dev.throng.internal.cli;

import dev.throng.client.BotProvider;
import dev.throng.internal.cli.command.BaseCommand;
import dev.throng.internal.cli.command.ExitCode;
import dev.throng.internal.cli.command.GameCommand;
import dev.throng.internal.cli.command.StopSignal;
import dev.throng.internal.cli.keys.KeyFiles;
import dev.throng.internal.cli.load.BotLoader;
import dev.throng.internal.cli.local.BotGroup;
import dev.throng.internal.cli.local.ChildProcess;
import dev.throng.internal.cli.local.LocalDatabases;
import dev.throng.internal.cli.local.ProcessGroup;
import dev.throng.internal.cli.serve.GameAndBotsOptions;
import dev.throng.internal.cli.settings.CommandFlags;
import dev.throng.internal.cli.settings.ValueParsers;
import dev.throng.internal.cluster.map.TileShape;
import dev.throng.token.ServerKey;
import dev.throng.token.TokenMinter;
import java.io.IOException;
import java.io.PrintWriter;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.MatchResult;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "cluster",
        description = "Runs the arena, or another game, on several servers with bots, on loopback, with an etcd and a"
                + " PostgreSQL of its own.")
final class ClusterCommand extends BaseCommand implements GameCommand {
    private static final Duration REPORT_PERIOD = Duration.ofSeconds(5);
    private static final Duration START_TIMEOUT = Duration.ofSeconds(90);
    private static final String READY_LINE = "(?m)^ready .*address=(\\S+) .*dev-login=(\\S+) admin=(\\S+/)$";

    @Mixin
    final GameAndBotsOptions game = new GameAndBotsOptions();

    @Option(names = "--servers", paramLabel = "N", description = "Default: ${DEFAULT-VALUE}.")
    private int serverCount = 3;

    @Option(names = "--clients", paramLabel = "N", description = "How many bots play. Default: ${DEFAULT-VALUE}.")
    private int botCount = 100;

    @Option(names = "--tiles", paramLabel = "SHAPE", description = "hexagons or rectangles. Default: ${DEFAULT-VALUE}.")
    private TileShape shape = TileShape.HEXAGONS;

    @Option(names = "--proxy", description = "The bots come in through a proxy.")
    private boolean hasProxy;

    @Option(names = "--duration", paramLabel = "TIME", description = "How long the bots play. Default: until Ctrl-C.")
    private Duration duration = Duration.ofDays(30);

    @Option(
            names = "--admin-port",
            paramLabel = "N",
            description = "The admin port, with the development login, of the proxy or else of the first server."
                    + " Default: a free one.")
    private int adminPort;

    /** One of the servers, or the proxy. */
    private record Node(ChildProcess process, InetSocketAddress address, String devLoginUrl) {}

    @Override
    public CommandFlags readSettings() {
        CommandFlags flags = flags();
        game.read(flags);
        return flags;
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        List<String> gameFlags = game.serveFlags(readSettings());
        ValueParsers.inRange("--servers", serverCount, 1, 16);
        ValueParsers.inRange("--clients", botCount, 0, 2000);
        ValueParsers.inRange("--admin-port", adminPort, 0, 65_535);
        BotProvider bots = BotLoader.findBots(game.scenario());
        PrintWriter out = out();
        CompletableFuture<String> stop = StopSignal.install();
        ServerKey key = KeyFiles.shared();
        try (var processes = new ProcessGroup(null)) {
            LocalDatabases.requireInstalled();
            String etcd = LocalDatabases.startEtcd(processes, InetAddress.getLoopbackAddress());
            String database = LocalDatabases.startPostgres(processes, InetAddress.getLoopbackAddress());
            List<Node> nodes = startServers(processes, gameFlags, etcd, database, out);
            try (var botGroup = new BotGroup(
                    botCount, bots, (id, data) -> new TokenMinter(key, 0, List.of(pick(nodes))).mint(id, data))) {
                watch(botGroup, stop, out);
                return botGroup.connectedCount() == botCount || stop.isDone() ? ExitCode.OK : ExitCode.FAILED;
            }
        }
    }

    /** Returns the nodes that the bots should connect to. */
    private List<Node> startServers(
            ProcessGroup processes, List<String> gameFlags, String etcd, String database, PrintWriter out)
            throws IOException, InterruptedException {
        Map<String, String> variables = new HashMap<>(game.serveVariables());
        variables.put("THRONG_DATABASE", database);
        int loginIndex = hasProxy ? serverCount : 0;
        List<ChildProcess> children = new ArrayList<>();
        for (int i = 0; i < serverCount + (hasProxy ? 1 : 0); i++) {
            List<String> command = new ArrayList<>(ChildProcess.javaCommand(Main.class));
            command.addAll(List.of("serve", "--port=0", "--io-threads=1", "--max-clients=2500"));
            command.addAll(gameFlags);
            command.add("--data-dir=" + processes.folder.resolve("data"));
            command.addAll(List.of("--etcd=" + etcd, "--tiles=" + shape, "--proxy=" + (i == serverCount)));
            command.add("--drain-timeout=0s");
            command.add("--admin-port=" + (i == loginIndex ? adminPort : 0));
            children.add(processes.start(i == serverCount ? "proxy" : "server", command, variables));
        }
        List<Node> nodes = new ArrayList<>();
        for (ChildProcess child : children) {
            MatchResult ready = child.await(READY_LINE, START_TIMEOUT);
            nodes.add(new Node(child, ValueParsers.endpoint(ready.group(1)), ready.group(2)));
            out.printf("%s %s, process %d, dashboard %s%n", child.name(), ready.group(1), child.pid(), ready.group(3));
        }
        out.println("development login: " + nodes.get(loginIndex).devLoginUrl());
        out.printf(
                "ready: the logs are in %s until it stops. Kill a server, and watch its tiles go to the others.%n",
                processes.folder);
        return hasProxy ? List.of(nodes.getLast()) : nodes;
    }

    private void watch(BotGroup botGroup, CompletableFuture<String> stop, PrintWriter out) throws InterruptedException {
        long endNs = System.nanoTime() + duration.toNanos();
        while (!stop.isDone() && endNs - System.nanoTime() > 0) {
            botGroup.play(Duration.ofNanos(Math.min(REPORT_PERIOD.toNanos(), endNs - System.nanoTime())), stop::isDone);
            out.printf(
                    "%d bots are playing on %d connections; %d times one was sent away%n",
                    botGroup.connectedCount(), botGroup.connectionCount(), botGroup.endingCount());
        }
    }

    /** Picks any running server, as a login service would. */
    private static InetSocketAddress pick(List<Node> nodes) throws IOException {
        List<Node> running =
                nodes.stream().filter(each -> each.process().isAlive()).toList();
        if (running.isEmpty()) {
            throw new IOException("no server is running");
        }
        return running.get(ThreadLocalRandom.current().nextInt(running.size())).address();
    }
}
