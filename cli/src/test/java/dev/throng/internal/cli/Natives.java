package dev.throng.internal.cli;

import static dev.throng.internal.cli.Product.NATIVE;
import static dev.throng.internal.cli.Product.ROOT;

import java.io.IOException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;

/** The native libraries that {@code ./throng natives} ships, built once for all the tests in a JVM. */
public final class Natives {
    public static final String LINUX = "linux-x86_64";
    public static final String WINDOWS = "windows-x86_64";

    private static final Set<String> BUILT = new HashSet<>();

    private Natives() {}

    /** Builds the platform's libraries, those of the bindings too, and returns the C client's folder. */
    public static synchronized Path build(String platform) throws IOException, InterruptedException {
        if (!BUILT.contains(platform)) {
            try (Product build = Product.start(NATIVE, "natives " + platform)) {
                build.awaitSuccess();
            }
            BUILT.add(platform);
        }
        return ROOT.resolve("clients/c/native").resolve(platform);
    }
}
