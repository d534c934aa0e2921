package dev.throng.internal.cli.load;

import dev.throng.client.BotProvider;
import dev.throng.internal.cli.command.GameCommand;
import dev.throng.internal.cli.command.SocketDriverCommand;
import dev.throng.internal.cli.command.StopSignal;
import dev.throng.internal.cli.serve.AdminOptions;
import dev.throng.internal.cli.serve.GameAndBotsOptions;
import dev.throng.internal.cli.serve.LocalServer;
import dev.throng.internal.cli.serve.ServerOptions;
import dev.throng.internal.cli.serve.ServerOutput;
import dev.throng.internal.cli.settings.CommandFlags;
import dev.throng.internal.cli.settings.ValueParsers;
import dev.throng.internal.load.RunSeries;
import dev.throng.internal.load.plan.LoadPlan;
import dev.throng.internal.load.plan.LoadScenario;
import dev.throng.internal.load.plan.LoadTransport;
import dev.throng.internal.os.HostOs;
import dev.throng.internal.report.Baseline;
import dev.throng.internal.report.files.ResultFiles;
import dev.throng.internal.report.files.ServerLog;
import dev.throng.internal.report.model.RunResult;
import dev.throng.internal.report.model.Threshold;
import dev.throng.internal.report.render.TextReport;
import dev.throng.internal.server.Server;
import dev.throng.internal.server.admin.AdminServer;
import dev.throng.internal.server.admin.KeySource;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "demo",
        description = "Runs the arena, or another game, with bots on loopback, and reports its latency.")
public final class DemoCommand extends SocketDriverCommand implements GameCommand {
    /** The room that the server has beyond its bots, for players who use the development login. */
    private static final int DEV_LOGIN_PLAYERS = 16;

    @Mixin
    final GameAndBotsOptions game = new GameAndBotsOptions();

    @Option(names = "--stay", description = "After the report, keep the server and its bots running until Ctrl-C.")
    private boolean stays;

    @Mixin
    final AdminOptions admin = new AdminOptions();

    @Mixin
    final LoadOptions load = new LoadOptions();

    @Mixin
    final ServerOptions options = new ServerOptions();

    @Override
    public CommandFlags readSettings() {
        CommandFlags flags = flags();
        game.read(flags);
        return flags;
    }

    @Override
    public Integer call() throws InterruptedException {
        flags().refuseChanged(LoadTrafficOptions.NO_SIZE, "size");
        readSettings();
        BotProvider bots = BotLoader.findBots(game.scenario());
        // Checked before anything starts. The real plan needs the port that the server gets.
        LoadPlan draft = planFor(new LoadScenario.Echo(), ValueParsers.address("127.0.0.1", 0));
        int socketCount = draft.clients() + draft.spareSockets();
        int clientsMax = Math.min(socketCount + DEV_LOGIN_PLAYERS, CLIENTS_MAX);
        HostOs.requireDescriptors((draft.transport() == LoadTransport.TCP ? 2L : 1L) * socketCount, "--clients");
        List<Threshold> thresholds = load.thresholds();
        Baseline.requireNotNeeded(thresholds, "so it needs load --baseline");
        String label = load.label();
        String token = admin.token();
        ResultFiles.prepare(load.folder);

        CompletableFuture<String> stop = StopSignal.install();
        try (LocalServer local =
                        LocalServer.start(game.provider(), game.settings(), options, clientsMax, driver, load.folder);
                AdminServer dashboard = admin.open(0, token, KeySource.GENERATED, local.server(), local.config())) {
            Server server = local.server();
            ServerOutput.printReady(local.config(), server, dashboard, out());
            out().println("The dashboard is at " + ServerOutput.urlOf(dashboard)
                    + (stays ? "" : " until the demo ends; --stay leaves it running"));
            BooleanSupplier interrupted =
                    () -> stop.isDone() || server.failure().isDone();
            var series = new RunSeries(
                    () -> originOf(game.withoutSecrets(arguments())).labelled(label),
                    thresholds,
                    ServerLog.in(load.folder),
                    () -> AdminOptions.endpointOf(dashboard),
                    out(),
                    interrupted);
            LoadPlan plan = planFor(new LoadScenario.Bots(local.minter(), bots), local.address());
            RunResult result = series.run(plan, 1, load.folder);
            TextReport.print(result, out());
            ServerOutput.printDrops(server.stats(), out());
            out().println("Latency runs from an input to the first snapshot that reflects it.");
            int exitCode = load.conclude(result, out(), err());
            if (stays && !stop.isDone()) {
                local.startBots(
                        bots, plan.transport(), plan.clients(), plan.traffic().packetLoss(), driver);
                out().println("The bots play on at " + ServerOutput.urlOf(dashboard) + " until Ctrl-C.");
                CompletableFuture.anyOf(stop, server.failure()).join();
            }
            return exitCode;
        }
    }

    private LoadPlan planFor(LoadScenario scenario, InetSocketAddress target) {
        return load.toPlan(scenario, target, options.tickRate, new GeneratorShardOptions(), driver);
    }
}
