package dev.throng.internal.cli.command;

import static java.util.Objects.requireNonNull;

import dev.throng.internal.base.SetupException;
import dev.throng.internal.cli.settings.CommandFlags;
import java.io.PrintWriter;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** What every command has: a help flag, and output streams that flush at each line. */
@Command(sortOptions = false)
public abstract class BaseCommand implements Callable<Integer> {
    @Mixin
    final HelpOption help = new HelpOption();

    @Spec
    public @Nullable CommandSpec spec;

    protected final PrintWriter out() {
        return requireNonNull(spec).commandLine().getOut();
    }

    public final PrintWriter err() {
        return requireNonNull(spec).commandLine().getErr();
    }

    public final CommandFlags flags(String... typedOnly) {
        return new CommandFlags(requireNonNull(spec).commandLine(), typedOnly);
    }

    /** What the process exits with when this command is refused. */
    public int exitCodeOf(SetupException refusal) {
        return ExitCode.USAGE;
    }

    public static String version() {
        return Objects.requireNonNullElse(BaseCommand.class.getPackage().getImplementationVersion(), "(not packaged)");
    }
}
