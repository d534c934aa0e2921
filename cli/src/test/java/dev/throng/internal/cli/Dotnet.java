package dev.throng.internal.cli;

import static dev.throng.internal.cli.Product.NATIVE;
import static dev.throng.internal.cli.Product.ROOT;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Compiles C# programs against the package as Unity would, for netstandard2.1 and C# 9, and runs them on .NET 8.
 * {@link Mono} runs the same files.
 */
public final class Dotnet {
    private static final String DOTNET = ROOT.resolve(".ci/engines/bin/dotnet").toString();
    private static final Path PACKAGE_SOURCES = ROOT.resolve("clients/csharp/Runtime");
    private static final String RUNTIME_CONFIG = """
            {"runtimeOptions": {"framework": {"name": "Microsoft.NETCore.App", "version": "8.0.0"}}}
            """;

    private static Path packageAssembly;

    private Dotnet() {}

    /** Compiles every .cs file under the folder into NAME.exe there, beside the package and its native library. */
    public static Path compile(Path folder, String name) throws IOException, InterruptedException {
        Path library = Files.copy(packageAssembly(), folder.resolve("Throng.Client.dll"));
        Files.copy(Natives.build(Natives.LINUX).resolve("libthrong.so"), folder.resolve("libthrong.so"));
        Files.writeString(folder.resolve(name + ".runtimeconfig.json"), RUNTIME_CONFIG);
        Path program = folder.resolve(name + ".exe");
        runCompiler(folder, program, "-target:exe", "-reference:" + library);
        return program;
    }

    public static Product start(Path program, String... arguments) throws IOException {
        return startOn(DOTNET, program, arguments);
    }

    /** The user's data folder is beside the program, so that no test shares account numbers with another. */
    static Product startOn(String runtime, Path program, String... arguments) throws IOException {
        var command = new ArrayList<>(List.of(runtime, program.toString()));
        command.addAll(List.of(arguments));
        Path data = Files.createDirectories(program.resolveSibling("data"));
        return new Product(Map.of("XDG_DATA_HOME", data.toString(), "LC_ALL", "C.UTF-8"), command);
    }

    private static synchronized Path packageAssembly() throws IOException, InterruptedException {
        if (packageAssembly == null) {
            Path assembly =
                    Files.createDirectories(ROOT.resolve("cli/target/csharp")).resolve("Throng.Client.dll");
            runCompiler(PACKAGE_SOURCES, assembly, "-target:library", "-unsafe");
            packageAssembly = assembly;
        }
        return packageAssembly;
    }

    /** Calls the SDK's compiler itself, which takes a fraction of MSBuild's time. */
    private static void runCompiler(Path sources, Path output, String... options)
            throws IOException, InterruptedException {
        Path sdk = findSdk();
        var command = new ArrayList<>(List.of(
                DOTNET,
                sdk.resolve("Roslyn/bincore/csc.dll").toString(),
                "-nologo",
                "-nostdlib",
                "-langversion:9",
                "-nullable:enable",
                "-warnaserror",
                "-optimize",
                "-reference:"
                        + sdk.resolve("../../packs/NETStandard.Library.Ref/2.1.0/ref/netstandard2.1/netstandard.dll"),
                "-out:" + output));
        command.addAll(List.of(options));
        try (Stream<Path> files = Files.walk(sources)) {
            files.map(Path::toString).filter(file -> file.endsWith(".cs")).forEach(command::add);
        }
        try (var compiler = new Product(NATIVE, command)) {
            compiler.awaitSuccess();
        }
    }

    private static Path findSdk() throws IOException, InterruptedException {
        try (var list = new Product(NATIVE, List.of(DOTNET, "--list-sdks"))) {
            var sdk = list.awaitOutput("^(8\\S+) \\[(.*)]$");
            return Path.of(sdk.group(2), sdk.group(1));
        }
    }
}
