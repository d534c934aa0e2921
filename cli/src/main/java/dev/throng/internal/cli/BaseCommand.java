package dev.throng.internal.cli;

import static java.util.Objects.requireNonNull;

import dev.throng.internal.report.Origin;
import java.io.PrintWriter;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** What every command has. */
abstract class BaseCommand implements Callable<Integer> {
    static final int CLIENTS_MAX = 1_000_000;

    @Mixin
    final HelpOption help = new HelpOption();

    @Mixin
    final DriverOptions driver = new DriverOptions();

    @Spec
    @Nullable
    CommandSpec spec;

    final PrintWriter out() {
        return requireNonNull(spec).commandLine().getOut();
    }

    final PrintWriter err() {
        return requireNonNull(spec).commandLine().getErr();
    }

    /** This command, on this machine, now. */
    final Origin origin() {
        return Origin.here(
                requireNonNull(spec).root().commandLine().getParseResult().originalArgs(), Main.version());
    }
}
