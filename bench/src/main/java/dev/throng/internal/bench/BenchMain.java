package dev.throng.internal.bench;

import dev.throng.internal.bench.compare.CompareCommand;
import java.io.IOException;
import java.util.Arrays;

/** Runs {@code compare}, or else JMH with its own arguments. */
public final class BenchMain {
    private BenchMain() {}

    public static void main(String[] arguments) throws IOException {
        if (arguments.length > 0 && arguments[0].equals("compare")) {
            System.exit(CompareCommand.commandLine().execute(Arrays.copyOfRange(arguments, 1, arguments.length)));
        }
        org.openjdk.jmh.Main.main(arguments);
    }
}
