package dev.throng.internal.cli.generate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.throng.internal.cli.Main;
import dev.throng.internal.cli.command.ExitCode;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class GenerateCommandTest {
    @TempDir
    Path folder;

    private Map<String, String> environment = Map.of();

    @Test
    void aSecondRunLeavesTheFileAloneAndAChangedSchemaReplacesIt() throws IOException {
        Path header = out().resolve("kinds_client.h");
        String kinds = KindsGame.install(folder);
        assertThat(run(ExitCode.OK, "--lang c --game kinds --class-path", kinds))
                .isEqualTo("wrote " + header);
        Files.setLastModifiedTime(header, FileTime.fromMillis(0));

        assertThat(run(ExitCode.OK, "--lang c --game kinds --class-path", kinds))
                .isEqualTo(header + " is up to date");
        assertThat(Files.getLastModifiedTime(header).toMillis()).isZero();
        assertThat(header)
                .content()
                .contains("From -10 to 10, in steps of 0.25.")
                .doesNotContain("newcomer");

        run(ExitCode.OK, "--lang c --game kinds --preset grown --class-path", kinds);
        assertThat(header).content().contains("newcomer");
        assertThat(filesOut()).containsExactly(header);
    }

    @Test
    void noLanguageNamesTheServersOwnFieldsOrEffects() throws IOException {
        for (Language language : Language.values()) {
            run(ExitCode.OK, "--game realm --lang " + language);
        }

        assertThat(filesOut()).hasSameSizeAs(Language.values());
        for (Path file : filesOut()) {
            assertThat(file).content().contains("invitedTo").doesNotContainIgnoringCase("dungeonKey", "attacker");
        }
    }

    @Test
    void aFileThatGenerateDidNotWriteIsKept() throws IOException {
        String text = "/* Mine. */\n/* " + GameModel.MARK + " */\n";
        Path mine = Files.writeString(Files.createDirectories(out()).resolve("arena_client.h"), text);

        assertThat(run(ExitCode.USAGE, "--lang c --game arena"))
                .isEqualTo("throng: '" + mine
                        + "' exists, and generate did not write it; move it, or choose another --out");
        assertThat(mine).hasContent(text);
        assertThat(filesOut()).containsExactly(mine);
    }

    @Test
    @DisabledOnOs(value = OS.WINDOWS, disabledReason = "Making a link needs a privilege")
    void aLinkIsNeitherFollowedNorReplaced() throws IOException {
        Path elsewhere = folder.resolve("elsewhere");
        Path link = Files.createSymbolicLink(Files.createDirectories(out()).resolve("arena_client.h"), elsewhere);

        assertThat(run(ExitCode.USAGE, "--lang c --game arena")).contains("generate did not write it");
        assertThat(link).isSymbolicLink();
        assertThat(elsewhere).doesNotExist();
    }

    @Test
    void mistakesGetOneLineAndWriteNothing() throws IOException {
        assertThat(run(ExitCode.USAGE, "--game arena")).contains("needs --lang");
        assertThat(run(ExitCode.USAGE, "--lang rust --game arena")).contains("'rust'", "gdscript");
        assertThat(run(ExitCode.USAGE, "--lang c")).contains("choose --game from");
        assertThat(run(ExitCode.USAGE, "--lang c --game echo")).endsWith("a game with a schema, and 'echo' has none");
        assertThat(run(ExitCode.USAGE, "--lang c --game kinds --trees 11 --class-path", KindsGame.install(folder)))
                .contains("--trees");
        assertThat(out()).doesNotExist();

        Files.writeString(out(), "");
        assertThat(run(ExitCode.USAGE, "--lang c --game arena")).endsWith("which is not a folder");
    }

    @Test
    void aFolderThatCannotBeMadeIsExplainedInPlainWords() throws IOException {
        folder = Files.writeString(folder.resolve("file"), "mine");

        assertThat(run(ExitCode.USAGE, "--lang c --game arena"))
                .startsWith("throng: cannot write '" + out().resolve("arena_client.h"))
                .doesNotContain("Exception");
        assertThat(folder).hasContent("mine");
    }

    @Test
    void anotherGamesFileIsKept() throws IOException {
        run(ExitCode.OK, "--lang c --game arena");
        run(ExitCode.OK, "--lang c --game realm");

        assertThat(filesOut())
                .containsExactlyInAnyOrder(out().resolve("arena_client.h"), out().resolve("realm_client.h"));
    }

    @Test
    void theGameIsChosenByTheServersFileAndVariables() throws IOException {
        Path file = Files.writeString(
                folder.resolve("server.toml"), "game = 'kinds'\nport = 9000\ntrees = 3\nlang = 'fr'\n");
        environment = Map.of("THRONG_CONFIG", file.toString(), "THRONG_PRESET", "grown", "THRONG_LANG", "de");

        run(ExitCode.OK, "--lang c --class-path", KindsGame.install(folder));

        assertThat(out().resolve("kinds_client.h")).content().contains("newcomer");
    }

    @Test
    void aGodotProjectIsToldWhatToSetUntilItHas() throws IOException {
        Path project = Files.writeString(folder.resolve("project.godot"), "config_version=5\n");
        String advice = run(ExitCode.OK, "--lang gdscript --game arena");

        Files.writeString(project, advice.substring(advice.indexOf("[debug]")));

        assertThat(run(ExitCode.OK, "--lang gdscript --game arena")).endsWith("is up to date");
    }

    private Path out() {
        return folder.resolve("out");
    }

    private List<Path> filesOut() throws IOException {
        try (Stream<Path> files = Files.list(out())) {
            return files.toList();
        }
    }

    private String run(int exitCode, String flags, String... more) {
        var arguments = new ArrayList<>(List.of("--out", out().toString()));
        arguments.addAll(List.of(flags.split(" ", -1)));
        arguments.addAll(List.of(more));
        var output = new StringWriter();
        var command = new GenerateCommand();
        var commandLine =
                Main.commandLineOf(command).setOut(new PrintWriter(output)).setErr(new PrintWriter(output));
        command.game.environment = environment;
        ClassLoader loader = Thread.currentThread().getContextClassLoader();
        try {
            assertThat(commandLine.execute(arguments.toArray(String[]::new)))
                    .as("%s", output)
                    .isEqualTo(exitCode);
        } finally {
            Thread.currentThread().setContextClassLoader(loader);
        }
        return output.toString().strip();
    }
}
