package dev.throng.internal.cli;

import static dev.throng.internal.cli.Product.NATIVE;
import static dev.throng.internal.cli.Product.ROOT;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Every throng command in the manual must reach Java unchanged when it is pasted into PowerShell. PowerShell 7 for Linux
 * makes each command line, and Wine's cmd runs throng.cmd with it. Blocks that are fenced as bash are for Linux alone.
 */
@Tag("full")
class PowerShellIT {
    private static final Path RESOURCES = ROOT.resolve("cli/src/test/resources/powershell");
    private static final Pattern BLOCK = Pattern.compile("(?ms)^ *```(\\w*)\\n(.*?)^ *```");
    private static final Pattern SPAN = Pattern.compile("`([^`]+)`");
    private static final Pattern COMMAND = Pattern.compile("(\\w+=\\S+ |.*&& )*(\\S*[/\\\\])?throng(\\.cmd)? .+");
    private static final Pattern WORD = Pattern.compile("(?:[^\\s\"']|\"[^\"]*\"|'[^']*')+");

    /** The launcher passes no arguments on for these. */
    private static final List<String> LAUNCHERS_OWN = List.of("test", "lint", "package", "jdk", "natives");

    /** These must be found, or the test proves nothing. */
    private static final List<String> BROKEN = List.of(
            "./throng load --threshold \"p99<100ms\"",
            "./throng java -Dx.y=z Main",
            "./throng java @options",
            "./throng serve --database \"postgresql://db/game?a=1&b=2\"",
            "./throng load --label \"a^b\"",
            "./throng serve \\",
            "THRONG_PORT=1 ./throng serve",
            "./throng config && ./throng serve");

    private static final List<String> SOUND = List.of(
            "./throng load --threshold \"p99 < +10%\" --threshold \"loss <= 0.1%\" --label 'a & b | c ^ d!'",
            "./throng java \"-Dx.y=z\" \"@options\" Main 1000,10000 0x2a");

    @TempDir
    Path folder;

    @Test
    void everyCommandInTheManualSurvivesPowerShellAndCmd() throws Exception {
        Map<String, String> places = commandsInTheManual();
        assertThat(places).hasSizeGreaterThan(50);
        Stream.concat(BROKEN.stream(), SOUND.stream()).forEach(command -> places.put(command, "this test"));
        List<String> commands = List.copyOf(places.keySet());

        List<String> commandLines = throughPowerShell(commands);
        List<String> outputs = throughCmd(commandLines);

        Map<String, String> broken = new TreeMap<>();
        for (int i = 0; i < commands.size(); i++) {
            String command = commands.get(i);
            if (!hasSurvived(command, commandLines.get(i), outputs.get(i))) {
                broken.put(command, places.get(command) + ": " + commandLines.get(i));
            }
        }
        assertThat(broken).containsOnlyKeys(BROKEN);
    }

    /** Each command in a code block or in backticks, with a page that has it. */
    private static Map<String, String> commandsInTheManual() throws IOException {
        Map<String, String> places = new TreeMap<>();
        try (Stream<Path> docs = Files.walk(ROOT.resolve("docs"))) {
            Stream<Path> files = Stream.concat(Stream.of(ROOT.resolve("README.md")), docs);
            for (Path page :
                    files.filter(file -> file.toString().endsWith(".md")).toList()) {
                String text = Files.readString(page);
                Stream<String> inBlocks = BLOCK.matcher(text)
                        .results()
                        .filter(block -> block.group(1).matches("sh|powershell"))
                        .flatMap(block -> block.group(2).lines());
                Stream<String> inText = SPAN.matcher(BLOCK.matcher(text).replaceAll(""))
                        .results()
                        .map(span -> span.group(1).replaceAll("\\s+", " "))
                        .map(span -> span.matches("--threshold .+") ? "./throng load " + span : span);
                Stream.concat(inBlocks, inText)
                        .map(String::strip)
                        .filter(COMMAND.asMatchPredicate())
                        .forEach(command ->
                                places.put(command, ROOT.relativize(page).toString()));
            }
        }
        return places;
    }

    private List<String> throughPowerShell(List<String> commands) throws Exception {
        Files.write(folder.resolve("commands.txt"), commands);
        Map<String, String> quiet = Map.of("POWERSHELL_TELEMETRY_OPTOUT", "1", "POWERSHELL_UPDATECHECK", "Off");
        String script = RESOURCES.resolve("command-lines.ps1").toString();
        try (var pwsh = new Product(
                quiet,
                List.of("env", "-C", folder.toString(), "pwsh", "-NoProfile", "-File", script, "commands.txt"))) {
            List<String> commandLines = pwsh.awaitSuccess().lines().toList();
            assertThat(commandLines).hasSameSizeAs(commands);
            return commandLines;
        }
    }

    /** The lines are typed into one cmd, since a batch file would read a percent sign differently. */
    private List<String> throughCmd(List<String> commandLines) throws Exception {
        String typed = IntStream.range(0, commandLines.size())
                .mapToObj(i -> "echo next-command\r\n" + callOf(commandLines.get(i)) + "\r\n")
                .collect(joining("", "@echo off\r\n", "exit 0\r\n"));
        Files.writeString(folder.resolve("typed.txt"), typed);
        String script = """
                cd "$1"
                mkdir -p jdk/bin zip checkout/bench/target
                x86_64-w64-mingw32-gcc -o jdk/bin/java.exe "$2"
                cp jdk/bin/java.exe jdk/bin/javac.exe
                echo 'JAVA_VERSION="25"' >jdk/release
                cp "$0/throng.cmd" zip
                cp "$0/throng.cmd" checkout
                touch zip/throng.jar checkout/bench/target/throng-bench.jar
                unset THRONG_JAVA THRONG_JAVA_OPTS
                source "$0/.ci/wine/env"
                JAVA_HOME="Z:$1/jdk" exec "${wine[@]}" cmd <typed.txt
                """;
        String printer = RESOURCES.resolve("print_arguments.c").toString();
        try (var cmd =
                new Product(NATIVE, List.of("bash", "-ec", script, ROOT.toString(), folder.toString(), printer))) {
            List<String> outputs = Stream.of(cmd.awaitSuccess().split("next-command", -1))
                    .skip(1)
                    .toList();
            assertThat(outputs).as(cmd.output()).hasSameSizeAs(commandLines);
            return outputs;
        }
    }

    private static String callOf(String commandLine) {
        String name = commandLine.split(" ", -1)[0];
        return name.equals("refused:") || LAUNCHERS_OWN.contains(name)
                ? ""
                : (name.equals("bench") ? "checkout" : "zip") + "\\throng.cmd " + commandLine;
    }

    private static boolean hasSurvived(String command, String commandLine, String output) {
        // bash would read on in the next line, and PowerShell does not.
        if (command.endsWith("\\")) {
            return false;
        }
        List<String> meant = new ArrayList<>(argumentsOf(command));
        if (LAUNCHERS_OWN.contains(meant.getFirst())) {
            return commandLine.equals(String.join(" ", meant));
        }
        String launchersLast = switch (meant.getFirst()) {
            case "javac" -> "arguments:";
            case "java" -> "jvm.options";
            case "sample" -> meant.contains("dis") ? "Main" : ".jar";
            default -> ".jar";
        };
        if (meant.getFirst().matches("javac?|bench")) {
            meant.removeFirst();
        }
        String ending = meant.stream().map(word -> "\t" + word).collect(joining("", launchersLast, ""));
        return output.lines().anyMatch(line -> line.contains("arguments:") && line.endsWith(ending));
    }

    /** The arguments that a reader sees: the words without their quotes, up to a comment, a pipe or a redirection. */
    private static List<String> argumentsOf(String command) {
        return WORD.matcher(command)
                .results()
                .map(MatchResult::group)
                .dropWhile(word -> !word.matches(".*throng(\\.cmd)?"))
                .skip(1)
                .takeWhile(word -> !word.matches("[#|>].*"))
                .map(word -> word.replaceAll("\"([^\"]*)\"|'([^']*)'", "$1$2"))
                .toList();
    }
}
