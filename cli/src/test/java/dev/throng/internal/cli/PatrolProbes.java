package dev.throng.internal.cli;

import static dev.throng.internal.cli.Product.NATIVE;
import static dev.throng.internal.cli.Product.ROOT;

import dev.throng.game.GameProvider;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Builds and starts the programs in resources/patrol, which play {@link PatrolGame} through generated code. */
final class PatrolProbes {
    private static final Path SOURCES = ROOT.resolve("cli/src/test/resources/patrol");
    private static final String MINGW = "x86_64-w64-mingw32-gcc";
    private static final String GODOT_SETTINGS = """
            [application]
            run/main_scene="res://probe.tscn"
            run/max_fps=30
            run/flush_stdout_on_print=true

            [debug]
            gdscript/warnings/untyped_declaration=2
            gdscript/warnings/unsafe_property_access=2
            gdscript/warnings/unsafe_method_access=2
            """;

    enum Probe {
        GODOT_3D,
        GODOT_2D,
        DOTNET,
        MONO,
        C_LINUX,
        C_WINDOWS
    }

    /** Chooses the game for {@code serve} and {@code generate}. */
    final String gameFlags;

    private final Path folder;
    private final Godot godot;
    private final Path csharpProgram;
    private final Path linuxProgram;
    private final Path windowsProgram;

    PatrolProbes(Path folder) throws Exception {
        this.folder = folder;
        Path services = Files.createDirectories(folder.resolve("game/META-INF/services"));
        Files.writeString(services.resolve(GameProvider.class.getName()), PatrolGame.class.getName());
        Path classes = Path.of(PatrolGame.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toURI());
        gameFlags = "--game patrol --class-path " + folder.resolve("game") + ":" + classes;

        godot = new Godot(folder.resolve("godot"), GODOT_SETTINGS);
        generate("gdscript", godot.project, "probe.gd", "probe.tscn");
        godot.importProject();

        csharpProgram = Dotnet.compile(generate("csharp", folder.resolve("csharp"), "Probe.cs"), "Probe");

        Path c = generate("c", folder.resolve("c"), "probe.c", "login.c", "login.h");
        linuxProgram = compileC("cc", c, Natives.LINUX, "libthrong.so", "-lm", "-Wl,-rpath,$ORIGIN");
        windowsProgram = compileC(MINGW, c, Natives.WINDOWS, "throng.dll", "-lws2_32");
    }

    /** The probe calls itself by its name here. It connects through a relay at that port on loopback, unless that is 0. */
    Product start(Probe probe, String loginUrl, int relayPort) throws IOException {
        String[] arguments = {probe.name(), loginUrl, Integer.toString(relayPort)};
        return switch (probe) {
            case GODOT_3D, GODOT_2D ->
                godot.start(Stream.concat(Stream.of("--"), Stream.of(arguments)).toArray(String[]::new));
            case DOTNET -> Dotnet.start(csharpProgram, arguments);
            case MONO -> Mono.start(csharpProgram, arguments);
            case C_LINUX ->
                new Product(
                        NATIVE,
                        Stream.concat(Stream.of(linuxProgram.toString()), Stream.of(arguments))
                                .toList());
            case C_WINDOWS -> Wine.start(windowsProgram, arguments);
        };
    }

    /** Starts a program under Wine that loads the Godot extension from a folder with no other library. */
    Product loadWindowsExtension() throws Exception {
        Natives.build(Natives.WINDOWS);
        Path alone = Files.createDirectories(folder.resolve("extension"));
        Files.copy(
                ROOT.resolve("clients/godot/addons/throng/bin/" + Natives.WINDOWS + "/throng_godot.dll"),
                alone.resolve("throng_godot.dll"));
        Path program = alone.resolve("load_extension.exe");
        run(List.of(MINGW, "-Wall", "-Werror", "-o", program.toString(), SOURCES + "/load_extension.c"));
        return Wine.start(program);
    }

    private Path generate(String language, Path out, String... sources) throws Exception {
        try (Product generator =
                Product.start(NATIVE, "generate " + gameFlags + " --lang " + language + " --out", out)) {
            generator.awaitSuccess();
        }
        for (String source : sources) {
            Files.copy(SOURCES.resolve(source), out.resolve(source));
        }
        return out;
    }

    /** The program gets a folder that holds only itself and the shipped library. */
    private Path compileC(String compiler, Path sources, String platform, String library, String... options)
            throws Exception {
        Path alone = Files.createDirectories(folder.resolve(platform));
        Files.copy(Natives.build(platform).resolve(library), alone.resolve(library));
        Path program = alone.resolve("probe.exe");
        var command = new ArrayList<>(List.of(compiler, "-Wall", "-Wextra", "-Werror", "-o", program.toString()));
        command.add("-I" + ROOT.resolve("clients/c/include"));
        try (Stream<Path> files = Files.list(sources)) {
            files.map(Path::toString).filter(file -> file.endsWith(".c")).forEach(command::add);
        }
        command.addAll(List.of("-L" + alone, "-lthrong"));
        command.addAll(List.of(options));
        run(command);
        return program;
    }

    private static void run(List<String> command) throws Exception {
        try (var process = new Product(NATIVE, command)) {
            process.awaitSuccess();
        }
    }
}
