package dev.throng.internal.cli;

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
    private static final Path ADDON = ROOT.resolve("clients/godot/addons/throng");

    /** Where the test puts its scripts and scenes. */
    public final Path project;

    /** Stands in for the user's home, so that no test shares account numbers or settings with another. */
    private final Path home;

    /** The settings are sections of project.godot, and may be empty. */
    public Godot(Path folder, String settings) throws IOException, InterruptedException {
        project = Files.createDirectories(folder.resolve("project"));
        home = Files.createDirectories(folder.resolve("home"));
        Files.writeString(project.resolve("project.godot"), "config_version=5\n\n" + settings);
        Natives.build(Natives.LINUX);
        Path addon = Files.createDirectories(project.resolve("addons")).resolve("throng");
        try (Stream<Path> files = Files.walk(ADDON)) {
            for (Path file : files.toList()) {
                Files.copy(file, addon.resolve(ADDON.relativize(file)));
            }
        }
    }

    /** Has the editor find the extension and every {@code class_name}. Call it once the scripts are in the project. */
    public void importProject() throws IOException, InterruptedException {
        try (Product editor = start("--import")) {
            assertThat(editor.awaitSuccess()).doesNotContain("SCRIPT ERROR");
        }
    }

    /** Starts the project. A script's own arguments follow {@code --}. */
    public Product start(String... arguments) throws IOException {
        var command = new ArrayList<>(List.of(GODOT.toString(), "--headless", "--path", project.toString()));
        command.addAll(List.of(arguments));
        return new Product(
                Map.of(
                        "XDG_DATA_HOME", home.resolve("data").toString(),
                        "XDG_CONFIG_HOME", home.resolve("config").toString()),
                command);
    }
}
