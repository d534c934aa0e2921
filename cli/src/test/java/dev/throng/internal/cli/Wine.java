package dev.throng.internal.cli;

import static dev.throng.internal.cli.Product.NATIVE;
import static dev.throng.internal.cli.Product.ROOT;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Runs a Windows program under the Wine that .ci/wine/install sets up. */
public final class Wine {
    private Wine() {}

    public static Product start(Path program, String... arguments) throws IOException {
        var command = new ArrayList<>(List.of(
                "bash",
                "-c",
                "source \"$0\" && exec \"${wine[@]}\" \"$@\"",
                ROOT.resolve(".ci/wine/env").toString(),
                program.toString()));
        command.addAll(List.of(arguments));
        return new Product(NATIVE, command);
    }
}
