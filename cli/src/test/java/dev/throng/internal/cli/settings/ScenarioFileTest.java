package dev.throng.internal.cli.settings;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.throng.internal.cli.Main;
import dev.throng.internal.cli.Product;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ScenarioFileTest {
    private static final String HEAD = "target = \"127.0.0.1:7\"\nscenario = \"echo\"\n";

    @TempDir
    Path folder;

    private final StringWriter err = new StringWriter();

    private int load(String... arguments) {
        return Main.commandLine()
                .setOut(new PrintWriter(new StringWriter()))
                .setErr(new PrintWriter(err))
                .execute(Stream.concat(Stream.of("load"), Stream.of(arguments)).toArray(String[]::new));
    }

    /** What the file and the flags come to, written out again in a folder above. */
    private String saved(byte[] content, String... flags) throws IOException {
        Path file = Files.write(Files.createDirectories(folder.resolve("in")).resolve("a.toml"), content);
        Path copy = folder.resolve("copy.toml");
        Files.deleteIfExists(copy);
        Stream<String> files = Stream.of("--scenario-file", file.toString(), "--save-scenario", copy.toString());
        return load(Stream.concat(files, Stream.of(flags)).toArray(String[]::new)) == 0
                ? Files.readString(copy)
                : err.toString();
    }

    @Test
    void aSavedFileReadsBackTheSameAndIsNeverReplaced() throws IOException {
        Path file = folder.resolve("saved.toml");
        String[] flags = {
            "127.0.0.1:7",
            "--scenario",
            "echo",
            "--rate",
            "0.5",
            "--size",
            "32-99",
            "--seed",
            "0xffffffffffffffff",
            "--threshold",
            "p99<60ms",
            "--threshold",
            "loss<1%",
            "--find-capacity",
            "--save-scenario",
            file.toString()
        };
        assertThat(load(flags)).isZero();

        String text = Files.readString(file);
        assertThat(text)
                .startsWith(HEAD)
                .contains("rate = 0.5\n", "threshold = [\"p99<60ms\", \"loss<1%\"]\n", "find-capacity = true\n");
        assertThat(saved(text.getBytes(UTF_8))).isEqualTo(text);
        assertThat(load(flags)).isEqualTo(2);
    }

    @Test
    void aFlagOverridesItsKeyAndAPathCountsFromTheFile() throws IOException {
        String text = HEAD + "clients = 1_000\nrate = 2.0\nthreshold = [\"p50<1s\", \"p90<1s\"]\nout = \"night\"\n";
        String copy = saved(text.getBytes(UTF_8), "--clients", "3", "--threshold", "max<1s");

        assertThat(copy)
                .contains("clients = 3\n", "rate = 2\n", "threshold = [\"max<1s\"]\n")
                .containsPattern("out = \".*in[/\\\\]+night\"");
    }

    @Test
    void aFileSavedOnWindowsReadsTheSame() throws IOException {
        String text = HEAD + "# Größe\nclients = 7\nwarmup = \"1s\"\n";
        assertThat(saved(("\uFEFF" + text.replace("\n", "\r\n")).getBytes(UTF_8)))
                .isEqualTo(saved(text.getBytes(UTF_8)))
                .contains("clients = 7");
        assertThat(saved(text.getBytes(StandardCharsets.UTF_16))).contains("is not UTF-8");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            clinets = 5                  | line 4, clinets: there is no such key; did you mean clients?
            burst_length = "1s"          | line 4, burst_length: there is no such key; did you mean burst-length?
            scenario-file = "a.toml"     | line 4, scenario-file: there is no such key
            clients = "many"             | line 4, clients: 'many' is not an int
            clients = 0                  | line 4, clients: --clients must be from 1
            clients = [1, 2]             | line 4, clients: it takes one value
            duration = 10                | line 4, duration: '10' is not a duration such as
            duration = 10s               | go in quotes
            rate = 0,5                   | line 4, rate:
            rate = nan                   | line 4, rate: 'NaN' is not a rate
            shape = "square"             | line 4, shape: 'square' is not one of
            size = 4                     | line 4, size: --size must be from 8
            threshold = ["p99<60"]       | line 4, threshold: 'p99<60' is not a threshold
            threshold = ["p99 < 60"]     | line 4, threshold: 'p99 < 60' is not a threshold
            shard = "3/2"                | line 4, shard: --shard counts from 1
            find-capacity = "yes"        | line 4, find-capacity:
            scenario = "ping"            | line 4, scenario:
            [traffic]                    | line 4, traffic: this file has no tables
            """)
    void aMistakeNamesTheLineAndTheKey(String line, String expected) throws IOException {
        assertThat(saved((HEAD + "\n" + line + "\n").replace("\n", "\r\n").getBytes(UTF_8))
                        .lines())
                .singleElement()
                .asString()
                .startsWith("throng: ")
                .contains("a.toml line 4", expected);
    }

    @Test
    void theManualsFileIsRight() throws IOException {
        String text = Product.codeBlocks("docs/measuring/load.md").stream()
                .filter(block -> block.startsWith("target"))
                .findFirst()
                .orElseThrow();
        assertThat(saved(text.getBytes(UTF_8))).startsWith("target = ").contains("threshold = [");
    }
}
