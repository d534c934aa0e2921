package dev.throng.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.throng.internal.cli.serve.AdminOptions;
import dev.throng.internal.cli.serve.ConfigCommand;
import dev.throng.token.ServerKey;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConfigTest {
    @TempDir
    Path folder;

    private final Map<String, String> environment = new HashMap<>();

    /** What it prints, with single spaces. */
    private String config(String file, String... flags) throws IOException {
        var out = new StringWriter();
        environment.put(
                "THRONG_CONFIG",
                Files.writeString(folder.resolve("throng.toml"), file).toString());
        var command = new ConfigCommand();
        command.environment = environment;
        int exitCode = Main.commandLineOf(command)
                .setOut(new PrintWriter(out))
                .setErr(new PrintWriter(out))
                .execute(flags);
        assertThat(exitCode).isEqualTo(out.toString().startsWith("throng: ") ? 2 : 0);
        return out.toString().replaceAll(" +", " ");
    }

    @Test
    void aVariableOverridesTheFileAndAFlagOverridesBoth() throws IOException {
        environment.putAll(Map.of(
                "THRONG_PORT",
                "2",
                "THRONG_WORLDS",
                "2\r\n",
                "THRONG_SPIN",
                "false",
                "THRONG_TICK_RATE",
                "",
                "THRONG_SERVICE_HOST",
                "x"));

        String printed = config("game = \"echo\"\nport = 1\nworlds = 1\ntick-rate = 30\nspin = true\n", "--port", "3");

        assertThat(printed)
                .contains("port = 3 # --port", "worlds = 2 # THRONG_WORLDS", "spin = false # THRONG_SPIN")
                .contains("admin-port = 10003 # default", "save-interval = \"30s\" # default", "# key-file is not set")
                .containsPattern("tick-rate = 30 # .*throng.toml line 4");
    }

    @ParameterizedTest
    @CsvSource({"ping, 0s, 0s", "ping, 1s, 2s", "ping, 1m, 10s", "echo, 1s, 0s"})
    void theDefaultWarmupFitsInTheWaitForTokens(String game, String clockSkew, String expected) throws IOException {
        Files.writeString(folder.resolve("key"), "ab".repeat(32));

        assertThat(config("key-file = \"key\"\n", "--game", game, "--clock-skew", clockSkew))
                .contains("warmup = \"" + expected + "\" # default");
    }

    @Test
    void segmentationIsOnUnlessAFileOrAVariableSaysOtherwise() throws IOException {
        assertThat(config("game = \"echo\"\n")).contains("udp-segmentation = \"on\" # default");
        assertThat(config("game = \"echo\"\nudp-segmentation = \"off\"\n")).contains("udp-segmentation = \"off\"");
        environment.put("THRONG_UDP_SEGMENTATION", "off");
        assertThat(config("game = \"echo\"\n")).contains("udp-segmentation = \"off\" # THRONG_UDP_SEGMENTATION");
    }

    @Test
    void eachGameHasItsOwnDefaultFolder() throws IOException {
        assertThat(config("game = \"echo\"\n")).containsPattern("data-dir = .*data\\W+echo\" #");
    }

    @Test
    void whatItPrintsIsAFileThatMeansTheSame() throws IOException {
        String printed =
                config("game = \"echo\"\ndata-dir = \"my saves\"\npublic-address = [\"127.0.0.1:1\", \"[::1]:2\"]\n");

        assertThat(config(printed).replaceAll(" # .*", "")).isEqualTo(printed.replaceAll(" # .*", ""));
        assertThat(printed).contains(folder.getFileName().toString(), "my saves");
    }

    @Test
    void filesSavedOnWindowsReadTheSame() throws IOException {
        String text = "game = \"ping\"\nkey-file = \"key\"\nadmin-token-file = \"token\"\n";
        Files.writeString(folder.resolve("key"), "ab".repeat(32));
        Files.writeString(folder.resolve("token"), "cd".repeat(8));
        String plain = config(text);
        Files.writeString(folder.resolve("key"), "\uFEFF" + "ab".repeat(32) + "\r\n");
        var admin = new AdminOptions();
        admin.tokenFile = Files.writeString(folder.resolve("token"), "\uFEFF" + "cd".repeat(8) + "\r\n");

        assertThat(config("\uFEFF" + text.replace("\n", "\r\n") + "\r\n"))
                .isEqualTo(plain)
                .startsWith("io = ");
        assertThat(admin.token()).isEqualTo("cd".repeat(8));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            prot = 1 | prot: there is no such key; did you mean port?
            tick_rate = 1 | did you mean tick-rate?
            adminPort = 1 | did you mean admin-port?
            interval = "1s" | did you mean save-interval?
            port = 70000 | port: --port must be from 0 to 65535
            port = "seven" | port: 'seven' is not an int
            admin-bind = "0.0.0.0" | admin-bind: --admin-bind 0.0.0.0 is not loopback
            log-dir = "" | log-dir: the path is empty
            data-dir = " " | data-dir: the path is empty
            game-jar = [""] | game-jar: the path is empty
            class-path = "" | class-path: the path is empty
            retry-exit-code = 0 | must be from 1 to 125
            save-interval = 30 | such as 500ms
            warmup = "61s" | warmup: --warmup must be at most 60s
            preset = "chess" | preset: there is no preset 'chess'
            database = "postgres:/ada:hunter2@db" | database: --database must be like
            """)
    void aMistakeNamesItsLine(String line, String expected) throws IOException {
        assertThat(config("game = \"echo\"\n\n" + line).lines())
                .singleElement()
                .asString()
                .contains("throng.toml line 3", expected)
                .doesNotContain("hunter2");
    }

    @Test
    void aMistakeNamesItsVariable() throws IOException {
        environment.put("THRONG_PORT", "127.0.0.1:1");
        assertThat(config("game = \"echo\"")).startsWith("throng: THRONG_PORT: '127");

        environment.put("THRONG_DATABSE", "x");
        assertThat(config("game = \"echo\"")).contains("did you mean THRONG_DATABASE?");
    }

    @ParameterizedTest
    @CsvSource({"THRONG, udp", "THRONG_ADMIN, tcp", "THRONG_ADMN, tcp", "THRONG_DB, sctp"})
    void theVariablesOfAKubernetesServiceAreNoSettings(String service, String protocol) throws IOException {
        String plain = config("game = \"echo\"");
        String url = protocol + "://[::1]:7000";
        String port = service + "_PORT_7000_" + protocol.toUpperCase(Locale.ROOT);
        environment.putAll(
                Map.of(service + "_PORT", url, port, url, port + "_PROTO", protocol, port + "_PORT", "7000"));
        environment.putAll(Map.of(service + "_SERVICE_HOST", "::1", service + "_SERVICE_PORT", "7000"));

        assertThat(config("game = \"echo\"")).isEqualTo(plain);

        environment.put("THRONG_PORT", "7001");
        assertThat(config("game = \"echo\"")).contains("port = 7001 # THRONG_PORT");
    }

    @Test
    void aUrlThatNoLinkHasSetIsRefusedAsAPort() throws IOException {
        environment.put("THRONG_PORT", "udp://0.0.0.0:7000");

        assertThat(config("game = \"echo\"")).startsWith("throng: THRONG_PORT: 'udp");
    }

    @Test
    void theVariablesOfADockerLinkAreNoSettings() throws IOException {
        environment.putAll(Map.of("THRONG_NAME", "/web/throng", "THRONG_ENV_BIND", "x"));
        assertThat(config("game = \"echo\"")).contains("bind = \"127.0.0.1\" # default");

        environment.put("THRONG_NAME", "arena");
        assertThat(config("game = \"echo\"")).contains("did you mean THRONG_GAME?");
    }

    @Test
    void anEmptyPathInAVariablesListIsRefused() throws IOException {
        environment.put("THRONG_GAME_JAR", "game.jar,");

        assertThat(config("")).startsWith("throng: THRONG_GAME_JAR: the path is empty");
    }

    @Test
    void aPasswordIsNotPrinted() throws IOException {
        environment.put("THRONG_DATABASE", "postgresql://ada:hunter2@db/game");

        assertThat(config("game = \"echo\""))
                .contains("\"postgresql://ada@db/game\"")
                .doesNotContain("hunter2");
    }

    @Test
    void theFileInDeployIsRight() throws IOException {
        ServerKey.generate().writeNew(folder.resolve("game.key"));

        assertThat(config(Files.readString(Product.ROOT.resolve("deploy/throng.toml"))))
                .contains("game = \"arena\"");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        --lease 5s                     | shard = 1 # default
        --etcd localhost:2379          | like http://10.0.0.5:2379
        --worlds 2                     | for each --shard
        --bind 0.0.0.0                 | need --public-address
        --cluster-address 0.0.0.0:7778 | that the other servers can reach
        --shard a/b                    | 1 to 48 letters
        --zone moon                    | choose --zone from [main]
        --lease 1s                     | from 2s
        --etcd-ca-file game.key        | needs https:// in --etcd
        --etcd-cert-file game.key      | and --etcd-key-file go together
        --etcd-user throng             | and --etcd-password-file go together
        --tile-size 1                  | at most 16384 tiles
        --key-file cluster.key         | must differ from the players' key
        """)
    void aClustersSettingsAreChecked(String flag, String expected) throws IOException {
        ServerKey.generate().writeNew(folder.resolve("game.key"));
        ServerKey.generate().writeNew(folder.resolve("cluster.key"));
        String file = """
        game = "arena"
        key-file = "game.key"
        cluster-key-file = "cluster.key"
        etcd = ["http://127.0.0.1:2379/"]
        database = "postgresql://localhost/throng"
        """;
        String[] words = flag.split(" ", -1);

        assertThat(config(
                        file,
                        words[0],
                        words[1].endsWith(".key") ? folder.resolve(words[1]).toString() : words[1]))
                .contains(expected);
        assertThat(config(file.replaceFirst("database.*", ""))).contains("needs --database");
    }
}
