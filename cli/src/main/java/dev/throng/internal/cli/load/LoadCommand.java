package dev.throng.internal.cli.load;

import dev.throng.client.BotProvider;
import dev.throng.internal.base.SetupException;
import dev.throng.internal.cli.command.ClassPathOption;
import dev.throng.internal.cli.command.ExitCode;
import dev.throng.internal.cli.command.SocketDriverCommand;
import dev.throng.internal.cli.command.StopSignal;
import dev.throng.internal.cli.keys.KeyOptions;
import dev.throng.internal.cli.settings.CommandFlags;
import dev.throng.internal.cli.settings.ScenarioFile;
import dev.throng.internal.cli.settings.TomlFile;
import dev.throng.internal.cli.settings.ValueParsers;
import dev.throng.internal.load.RunSeries;
import dev.throng.internal.load.plan.LoadPlan;
import dev.throng.internal.load.plan.LoadScenario;
import dev.throng.internal.load.watch.AdminEndpoint;
import dev.throng.internal.report.Baseline;
import dev.throng.internal.report.CapacityReport;
import dev.throng.internal.report.RunComparison;
import dev.throng.internal.report.files.ResultReader;
import dev.throng.internal.report.files.ServerLog;
import dev.throng.internal.report.model.ChangeEstimate;
import dev.throng.internal.report.model.PlayerStats;
import dev.throng.internal.report.model.RunResult;
import dev.throng.internal.report.model.Threshold;
import dev.throng.internal.report.render.ComparisonReport;
import dev.throng.internal.report.render.TextReport;
import dev.throng.net.Channel;
import dev.throng.token.TokenMinter;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "load", description = "Sends to a server on a fixed schedule, and reports its latency.")
public final class LoadCommand extends SocketDriverCommand {
    @Parameters(
            paramLabel = "HOST:PORT",
            arity = "0..1",
            description = "The server, such as 127.0.0.1:7777 or [::1]:7777.")
    private @Nullable String target;

    @Option(
            names = "--scenario",
            paramLabel = "NAME",
            description = "echo for any RFC 862 server, ping, arena, phoenix, gather, realm, traders, rts,"
                    + " or bots of your own.")
    private @Nullable String scenario;

    @Option(
            names = ScenarioFile.READ_FLAG,
            paramLabel = "FILE",
            description = "TOML whose keys are these flags. A flag overrides its key.")
    private @Nullable Path scenarioFile;

    @Option(
            names = ScenarioFile.SAVE_FLAG,
            paramLabel = "FILE",
            description = "Write these flags as such a file, and run nothing.")
    private @Nullable Path savedFile;

    @Mixin
    final LoadOptions options = new LoadOptions();

    @Option(names = "--repeat", paramLabel = "N", description = "Run so many times, and give each percentile's range.")
    private int repeatCount = 1;

    @Option(
            names = "--baseline",
            paramLabel = "DIR",
            description = "The repeats that a threshold such as \"p99 < +10%%\" measures its change from.")
    private @Nullable Path baselineFolder;

    @Option(
            names = "--find-capacity",
            description = "Search for the most clients that meet the thresholds, from --clients on.")
    private boolean findsCapacity;

    @Option(
            names = "--max-clients",
            paramLabel = "N",
            description = "Where that search stops. Default: as many as this machine can open.")
    private int clientsMax = CLIENTS_MAX;

    @Option(names = "--server-log", paramLabel = "DIR", description = "The server's --log-dir, to draw beside the run.")
    private @Nullable Path serverLogFolder;

    @Mixin
    final ServerWatchOptions watch = new ServerWatchOptions();

    @Mixin
    final GeneratorShardOptions shards = new GeneratorShardOptions();

    @Mixin
    final ClassPathOption classPath = new ClassPathOption();

    @Option(
            names = "--channel",
            paramLabel = "NAME",
            defaultValue = "unreliable",
            description = "For ping: unreliable, sequenced, reliable, ordered or bulk. Default: ${DEFAULT-VALUE}.")
    private Channel channel = Channel.UNRELIABLE;

    @Option(
            names = "--token-address",
            paramLabel = "HOST:PORT",
            description = "What tokens call the server, if it is dialled through a relay. Default: what is dialled.")
    private @Nullable String tokenAddress;

    @Mixin
    final KeyOptions keys = new KeyOptions();

    @Override
    public Integer call() {
        CommandFlags flags = flags(ScenarioFile.READ_FLAG, ScenarioFile.SAVE_FLAG);
        if (scenarioFile != null) {
            flags.fillFrom(TomlFile.read(scenarioFile));
        }
        LoadPlan plan = flags.locatingMistakes(() -> plan(flags));
        List<Threshold> thresholds = flags.locatingMistakes(options::thresholds);
        String label = flags.locatingMistakes(options::label);
        if (savedFile != null) {
            ScenarioFile.save(flags, savedFile);
            out().println("wrote " + savedFile);
            return ExitCode.OK;
        }
        return flags.locatingMistakes(() -> run(plan, thresholds, label, flags));
    }

    private int run(LoadPlan plan, List<Threshold> thresholds, @Nullable String label, CommandFlags flags) {
        ServerLog serverLog = serverLogFolder == null ? null : ServerLog.in(serverLogFolder);
        Supplier<@Nullable AdminEndpoint> admin = watch.finder(
                tokenAddress == null
                        ? List.of(plan.target())
                        : List.of(plan.target(), ValueParsers.endpoint(tokenAddress)));
        CompletableFuture<String> stop = StopSignal.install();
        var series = new RunSeries(
                () -> origin().labelled(label), Threshold.levelsOf(thresholds), serverLog, admin, out(), stop::isDone);
        if (baselineFolder != null) {
            var baseline = new Baseline(ResultReader.read(baselineFolder));
            int runCount = flags.isGiven("repeat")
                    ? repeatCount
                    : baseline.result().singles().size();
            return runAgainst(baseline, series, plan, runCount, thresholds);
        }
        Baseline.requireNotNeeded(thresholds, "so it needs --baseline");
        if (findsCapacity) {
            CapacityReport capacity = series.findCapacity(plan, clientsMax, repeatCount, options.folder);
            capacity.printTo(out());
            options.announce(out());
            return ExitCode.of(capacity.verdict());
        }
        RunResult result = series.run(plan, repeatCount, options.folder);
        TextReport.print(result, out());
        return options.conclude(result, out(), err());
    }

    /** Checks the baseline first, so that a wrong one wastes no run. */
    private int runAgainst(
            Baseline baseline, RunSeries series, LoadPlan draft, int runCount, List<Threshold> thresholds) {
        // Bots that followed a changed tick rate would send another load than the baseline's.
        LoadPlan plan = draft.followsTickRate()
                ? draft.withRate(baseline.result().run().settings().ratePerClient())
                : draft;
        baseline.requireApartFrom(options.folder, runCount);
        baseline.requireSamePlayerLimit(
                thresholds, PlayerStats.limitAmong(thresholds).text());
        List<Threshold> bound = baseline.bind(thresholds, plan.settings());
        Baseline.requireRepeats(thresholds, runCount, "this run");
        RunResult result = series.runGated(plan, runCount, options.folder, bound);
        TextReport.print(result, out());
        ComparisonReport comparison = RunComparison.ofJudged(baseline, result).report();
        comparison.writePageBeside(result);
        comparison.printTo(out());
        out().println();
        return options.conclude(result, out(), err());
    }

    private LoadPlan plan(CommandFlags flags) {
        if (target == null || scenario == null) {
            throw new SetupException("load needs a server's HOST:PORT and --scenario, or a --scenario-file with both");
        }
        checkSeries();
        if (!scenario.equals("ping")) {
            flags.refuseChanged("is only for the scenario ping", "channel");
        }
        if (!scenario.equals("ping") && !scenario.equals("echo")) {
            flags.refuseChanged(LoadTrafficOptions.NO_SIZE, "size");
        }
        if (scenario.equals("echo") && shards.firstClientId != null) {
            throw new SetupException("--first-client-id is not for the scenario echo, which has no tokens");
        }
        InetSocketAddress server = ValueParsers.endpoint(target);
        classPath.install();
        LoadScenario chosen = scenarioFor(scenario, server);
        return options.toPlan(chosen, server, chosen instanceof LoadScenario.Bots ? 20 : 10, shards, driver);
    }

    private void checkSeries() {
        ValueParsers.inRange("--repeat", repeatCount, 1, ChangeEstimate.RUNS_MAX);
        ValueParsers.inRange("--max-clients", clientsMax, options.clients(), CLIENTS_MAX);
        if (clientsMax != CLIENTS_MAX && !findsCapacity) {
            throw new SetupException("--max-clients needs --find-capacity; --clients says how many to run");
        }
        if (findsCapacity && options.thresholdTexts.isEmpty()) {
            throw new SetupException("--find-capacity needs a --threshold, such as \"p99 < 60ms\"");
        }
        if (findsCapacity && options.traffic.inFlight != null) {
            throw new SetupException("--find-capacity needs a schedule, and --closed-loop has none");
        }
        if (baselineFolder != null && (findsCapacity || shards.shard != null || shards.startAt != null)) {
            throw new SetupException("--baseline is for repeats, without --find-capacity, --shard or --start-at");
        }
        if ((findsCapacity || repeatCount > 1) && (shards.shard != null || shards.startAt != null)) {
            throw new SetupException("--shard and --start-at are for one run, without --repeat or --find-capacity");
        }
    }

    private LoadScenario scenarioFor(String name, InetSocketAddress server) {
        return switch (name) {
            case "echo" -> new LoadScenario.Echo();
            case "ping" -> new LoadScenario.Ping(minterFor(server), channel);
            default -> {
                BotProvider bots = BotLoader.findBots(name);
                yield new LoadScenario.Bots(minterFor(server), bots);
            }
        };
    }

    private TokenMinter minterFor(InetSocketAddress server) {
        return keys.minter(
                keys.key(List.of(server)),
                List.of(tokenAddress == null ? server : ValueParsers.endpoint(tokenAddress)));
    }
}
