package dev.throng.internal.cli;

import java.io.IOException;
import java.nio.file.Path;

/** Runs a program from {@link Dotnet#compile} on Mono, from which Unity's runtime descends. */
public final class Mono {
    private Mono() {}

    public static Product start(Path program, String... arguments) throws IOException {
        return Dotnet.startOn("mono", program, arguments);
    }
}
