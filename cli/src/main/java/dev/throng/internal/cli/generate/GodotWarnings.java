package dev.throng.internal.cli.generate;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The project settings without which Godot finds a misspelt property only when the line runs. */
final class GodotWarnings {
    private static final List<String> SETTINGS =
            List.of("gdscript/warnings/unsafe_property_access=2", "gdscript/warnings/unsafe_method_access=2");

    private GodotWarnings() {}

    /** Lines that tell the user what to set, or none if the project that holds this folder has set it. */
    static List<String> adviceFor(Path folder) {
        return isStrict(folder)
                ? List.of()
                : List.of(
                        "To make a misspelt name a compile error, add this to project.godot:",
                        "  [debug]",
                        "  " + SETTINGS.getFirst(),
                        "  " + SETTINGS.getLast());
    }

    private static boolean isStrict(Path folder) {
        for (Path each = folder.toAbsolutePath().normalize(); each != null; each = each.getParent()) {
            Path project = each.resolve("project.godot");
            if (Files.isRegularFile(project)) {
                try {
                    return Files.readAllLines(project, ISO_8859_1).stream()
                            .map(line -> line.replaceAll("\\s", ""))
                            .toList()
                            .containsAll(SETTINGS);
                } catch (IOException _) {
                    return false;
                }
            }
        }
        return false;
    }
}
