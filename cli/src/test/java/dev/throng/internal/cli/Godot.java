package dev.throng.internal.cli;

import static dev.throng.internal.cli.Product.NATIVE;
import static dev.throng.internal.cli.Product.ROOT;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A Godot project in a test's own folder, with a copy of the addon. Godot runs headless. */
public final class Godot {
    private static final Path GODOT = ROOT.resolve(".ci/engines/bin/godot");
    private static final Path TEMPLATE = ROOT.resolve(".ci/engines/bin/godot-template");
    private static final Path PRESETS = ROOT.resolve("clients/godot/export_presets.cfg");
    private static final Path ADDON = ROOT.resolve("clients/godot/addons/throng");

    /** Where the test puts its scripts and scenes. */
    public final Path project;

    /** Stands in for the user's home, so that no test shares account numbers or settings with another. */
    private final Path home;

    private final Path exported;

    /** The settings are sections of project.godot, and may be empty. */
    public Godot(Path folder, String settings) throws IOException, InterruptedException {
        project = Files.createDirectories(folder.resolve("project"));
        home = Files.createDirectories(folder.resolve("home"));
        exported = Files.createDirectories(folder.resolve("exported")).resolve("game.x86_64");
        Files.writeString(project.resolve("project.godot"), "config_version=5\n\n" + settings);
        Natives.build(Natives.LINUX);
        copyTree(ADDON, Files.createDirectories(project.resolve("addons")).resolve("throng"));
    }

    static void copyTree(Path from, Path to) throws IOException {
        try (Stream<Path> files = Files.walk(from)) {
            for (Path file : files.toList()) {
                Files.copy(file, to.resolve(from.relativize(file)));
            }
        }
    }

    /** Has the editor find the extension and every {@code class_name}. Call it once the scripts are in the project. */
    public void importProject() throws IOException, InterruptedException {
        try (Product editor = start("--import")) {
            assertThat(editor.awaitSuccess()).doesNotContain("SCRIPT ERROR");
        }
    }

    /** Exports a release build with the repository's preset, for {@link #startExported}. */
    void export() throws IOException, InterruptedException {
        try (var template = new Product(NATIVE, List.of(TEMPLATE.toString()))) {
            String setting =
                    "custom_template/release=\"" + template.awaitSuccess().strip() + "\"";
            Files.writeString(
                    project.resolve("export_presets.cfg"),
                    Files.readString(PRESETS).replace("custom_template/release=\"\"", setting));
        }
        try (Product editor = start("--export-release", "Linux", exported.toString())) {
            assertThat(editor.awaitSuccess()).doesNotContain("ERROR");
        }
    }

    /** Starts the project. A script's own arguments follow {@code --}. */
    public Product start(String... arguments) throws IOException {
        return run(List.of(GODOT.toString(), "--headless", "--path", project.toString()), arguments);
    }

    Product startExported(String... arguments) throws IOException {
        return run(List.of(exported.toString(), "--headless"), arguments);
    }

    private Product run(List<String> program, String... arguments) throws IOException {
        var command = new ArrayList<>(program);
        command.addAll(List.of(arguments));
        return new Product(
                Map.of(
                        "XDG_DATA_HOME", home.resolve("data").toString(),
                        "XDG_CONFIG_HOME", home.resolve("config").toString()),
                command);
    }
}
