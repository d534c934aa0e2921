package dev.throng.internal.cli;

import dev.throng.internal.base.SetupException;
import dev.throng.internal.cli.command.BaseCommand;
import dev.throng.internal.cli.command.ExitCode;
import dev.throng.internal.cli.command.GameCommand;
import dev.throng.internal.cli.generate.GenerateCommand;
import dev.throng.internal.cli.keys.TokenCommand;
import dev.throng.internal.cli.load.DemoCommand;
import dev.throng.internal.cli.load.ImpairCommand;
import dev.throng.internal.cli.load.LoadCommand;
import dev.throng.internal.cli.load.PlayCommand;
import dev.throng.internal.cli.load.ReportCommand;
import dev.throng.internal.cli.sample.SampleCommand;
import dev.throng.internal.cli.serve.ConfigCommand;
import dev.throng.internal.cli.serve.DoctorCommand;
import dev.throng.internal.cli.serve.ServeCommand;
import dev.throng.internal.cli.settings.PathParser;
import dev.throng.internal.cli.settings.ValueParsers;
import dev.throng.internal.cluster.map.TileShape;
import dev.throng.internal.impair.ImpairedDirection;
import dev.throng.internal.impair.NetworkProfile;
import dev.throng.internal.load.plan.LoadTransport;
import dev.throng.internal.os.DriverKind;
import dev.throng.net.Channel;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.UnmatchedArgumentException;

/** The product's only entry point. It turns every mistake of the user's into one line and exit code 2. */
@Command(
        name = "throng",
        description = "A server for massively multiplayer games, and a load generator to measure it.",
        subcommands = {
            DemoCommand.class,
            ServeCommand.class,
            ClusterCommand.class,
            ConfigCommand.class,
            DoctorCommand.class,
            LoadCommand.class,
            ReportCommand.class,
            TokenCommand.class,
            GenerateCommand.class,
            PlayCommand.class,
            ImpairCommand.class,
            SampleCommand.class
        },
        footer = {
            "The launcher also has:",
            "  java, javac    Run the JDK's own, with Throng on the class path.",
            "  jdk            Prints the home of that JDK.",
            "  natives        Builds the native libraries for C, C# and Godot.",
            "And in a checkout:",
            "  test [--all]   Builds and tests. --all adds lint, and the slow suites.",
            "  lint           Checks the format, the types and common mistakes.",
            "  package        Makes the zip, and installs the Maven artifacts.",
            "  bench [ARGS]   Runs the JMH benchmarks, with JMH's own arguments.",
            "  bench compare  Compares Throng with Netty and others.",
            "  bench scale    Measures how the cost of a player grows with the world.",
            "  bench soak     Keeps a server under honest and hostile load."
        },
        mixinStandardHelpOptions = true,
        versionProvider = Main.Version.class)
public final class Main {
    private Main() {}

    public static void main(String[] arguments) {
        System.exit(commandLine().execute(arguments));
    }

    public static CommandLine commandLine() {
        return commandLineOf(new Main());
    }

    /** Reads values and reports mistakes as every command does. */
    public static CommandLine commandLineOf(Object root) {
        var commandLine = new CommandLine(root);
        Stream.concat(Stream.of(commandLine), commandLine.getSubcommands().values().stream())
                .filter(command -> command.getCommand() instanceof GameCommand)
                .forEach(command -> command.setUnmatchedArgumentsAllowed(true));
        return commandLine
                .setExpandAtFiles(false)
                .setExecutionStrategy(Main::execute)
                .setUsageHelpAutoWidth(true)
                .registerConverter(Path.class, PathParser::parse)
                .registerConverter(Duration.class, ValueParsers::duration)
                .registerConverter(TileShape.class, ValueParsers.oneOf(TileShape.values()))
                .registerConverter(LoadTransport.class, ValueParsers.oneOf(LoadTransport.values()))
                .registerConverter(NetworkProfile.class, ValueParsers.oneOf(NetworkProfile.values()))
                .registerConverter(ImpairedDirection.class, ValueParsers.oneOf(ImpairedDirection.values()))
                .registerConverter(DriverKind.class, ValueParsers::driver)
                .registerConverter(Channel.class, ValueParsers::channel)
                .registerConverter(Instant.class, ValueParsers::instant)
                .setParameterExceptionHandler((mistake, _) -> refuse(mistake.getCommandLine(), describe(mistake)))
                .setExecutionExceptionHandler((failure, command, _) -> {
                    if (failure instanceof SetupException setup) {
                        int usage = refuse(command, String.valueOf(setup.getMessage()));
                        return command.getCommand() instanceof BaseCommand own ? own.exitCodeOf(setup) : usage;
                    }
                    throw failure;
                });
    }

    /** The help of a command that runs a game lists that game's flags too. */
    private static int execute(ParseResult parsed) {
        CommandLine command = parsed.asCommandLineList().getLast();
        if (!command.isUsageHelpRequested() || !(command.getCommand() instanceof GameCommand withGame)) {
            return new CommandLine.RunLast().execute(parsed);
        }
        try {
            withGame.readSettings();
        } catch (SetupException | ParameterException _) {
            // Whoever has made a mistake needs the help most.
        }
        command.usage(command.getOut());
        return ExitCode.OK;
    }

    private static String describe(ParameterException mistake) {
        CommandSpec command = mistake.getCommandLine().getCommandSpec();
        String help = "; see " + command.qualifiedName() + " --help";
        if (mistake instanceof UnmatchedArgumentException unmatched) {
            List<String> suggestions = unmatched.getSuggestions();
            // The value of a misspelt flag may be a secret.
            return "unknown argument '" + unmatched.getUnmatched().getFirst().replaceFirst("(?s)^(-[^=]*)=.*", "$1")
                    + "'"
                    + (suggestions.isEmpty() ? help : "; did you mean " + String.join(" or ", suggestions) + "?");
        }
        boolean lacksCommand = !command.subcommands().isEmpty();
        return (lacksCommand ? "choose a command from " + command.subcommands().keySet() : mistake.getMessage()) + help;
    }

    private static int refuse(CommandLine command, String message) {
        // The message may quote what the user typed.
        command.getErr().println("throng: " + message.replaceAll("\\p{Cntrl}", "?"));
        command.getErr().flush();
        return ExitCode.USAGE;
    }

    static final class Version implements CommandLine.IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {"throng " + BaseCommand.version()};
        }
    }
}
