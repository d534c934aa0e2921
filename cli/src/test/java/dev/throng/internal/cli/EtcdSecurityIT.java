package dev.throng.internal.cli;

import static dev.throng.internal.cli.TestCertificates.EC;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.throng.internal.cli.command.ExitCode;
import dev.throng.internal.cluster.etcd.EtcdClient;
import dev.throng.internal.cluster.etcd.EtcdCredentials;
import dev.throng.internal.cluster.etcd.EtcdSettings;
import dev.throng.internal.cluster.registry.ClusterStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A real etcd that is late, speaks TLS or wants a login. */
@Tag("full")
@EnabledOnOs(OS.LINUX)
@Timeout(value = 10, unit = TimeUnit.MINUTES)
class EtcdSecurityIT {
    private static final String SERVE =
            "serve --game repository --port 0 --admin-port 0 --io-threads 1 --max-clients 99";
    private static final String PASSWORD = "correct horse é";

    @TempDir
    Path folder;

    @AutoClose
    private EtcdProcess etcd;

    private TestCertificates files;
    private String trust;

    @BeforeEach
    void prepare() throws Exception {
        etcd = new EtcdProcess(folder, "etcd");
        files = new TestCertificates(folder);
        files.newAuthority("ca");
        files.issue("server", "server", "ca", EC, 2);
        trust = " --etcd " + etcd.tlsUrl + " --etcd-ca-file " + files.certificate("ca");
    }

    @Test
    void aServerAndAProxyWaitForEtcdAndCanBeStoppedMeanwhile() throws Exception {
        try (Product server = serve(" --etcd " + etcd.url);
                Product proxy = serve(" --proxy --etcd " + etcd.url);
                Product stopped = serve(" --etcd " + etcd.url)) {
            for (Product each : List.of(server, proxy, stopped)) {
                each.awaitOutput("waiting for etcd: " + etcd.url);
            }
            stopped.signal("TERM");
            assertThat(stopped.exitCode()).as(stopped.output()).isZero();
            Thread.sleep(Duration.ofSeconds(2));

            etcd.startAlone("");

            server.awaitPort();
            proxy.awaitPort();
            assertThat(server.output()).containsOnlyOnce("waiting for etcd").doesNotContain("ERROR");
        }
    }

    @Test
    void wrongTlsSettingsEndTheStartAndNameTheCause() throws Exception {
        files.newAuthority("other");
        files.issue("client", "throng", "ca", EC, 2);
        files.issue("stranger", "throng", "other", EC, 2);
        etcd.startAlone(tlsOfEtcd());
        String ca = " --etcd-ca-file " + files.certificate("ca");

        assertRefused(" --etcd " + etcd.tlsUrl + certificate("client"), "the JDK does not vouch for");
        assertRefused(trust.replace("ca.pem", "other.pem") + certificate("client"), "the CA does not vouch for");
        assertRefused(trust.replace("127.0.0.1", "localhost") + certificate("client"), "for another host");
        assertRefused(trust, "wants a client certificate");
        assertRefused(trust + certificate("stranger"), "refuses the client certificate");
        assertRefused(" --etcd https://" + etcd.url.getAuthority() + ca, "does not speak TLS");
        assertRefused(" --etcd http://" + etcd.tlsUrl.getAuthority(), "needs https://");
        assertRefused(trust + " --etcd " + etcd.url, "for all members or for none");
    }

    @Test
    void keysAreReadInEveryCommonForm() throws Exception {
        etcd.startAlone(tlsOfEtcd());
        for (String command : List.of(
                EC,
                "ecparam -name secp384r1 -genkey -noout",
                "genrsa -traditional 2048",
                "genpkey -algorithm RSA",
                "genpkey -algorithm EC -pkeyopt ec_paramgen_curve:P-256",
                "genpkey -algorithm ED25519")) {
            files.issue("client", "throng", "ca", command, 2);
            Path both = folder.resolve("both.pem");
            String text = Files.readString(files.key("client")) + files.openssl("x509 -text -in client.pem");
            Files.writeString(both, "\uFEFF" + text.replace("\n", "\r\n"));

            try (EtcdClient client = clientOf(tlsWith(both, both))) {
                assertThat(client.read("absent")).as(command).isNull();
            }
        }
    }

    @Test
    void aWrongFileIsExplained() throws Exception {
        files.issue("expired", "throng", "ca", EC, -1);
        files.issue("rsa", "throng", "ca", "genrsa -traditional 2048", 2);
        files.openssl("pkey -in server.key -aes128 -passout pass:secret -out locked.key");
        files.openssl("ec -in server.key -aes128 -passout pass:secret -out locked-sec1.key");
        files.openssl("x509 -in server.pem -outform DER -out der.pem");
        Files.writeString(files.key("half"), Files.readString(files.key("rsa")).substring(0, 300));

        assertWrong("expired", "expired", "--etcd-cert-file", "expired at");
        assertWrong("der", "server", "--etcd-cert-file", "must be PEM");
        assertWrong("server", "ca", "--etcd-key-file", "not the key of the certificate");
        assertWrong("server", "rsa", "--etcd-key-file", "not the key of the certificate");
        assertWrong("server", "locked", "--etcd-key-file", "passphrase");
        assertWrong("server", "locked-sec1", "--etcd-key-file", "passphrase");
        assertWrong("rsa", "half", "--etcd-key-file", "no END line");
        assertWrong("server", "absent", "--etcd-key-file", "no such file");
    }

    @Test
    void renewedFilesNeedNoRestartAndWrongOnesAreNotUsed() throws Exception {
        files.issue("client", "throng", "ca", EC, 2);
        etcd.startAlone(tlsOfEtcd());
        try (Product server = serve(trust + certificate("client"))) {
            server.awaitPort();

            etcd.close();
            Files.writeString(files.key("client"), "");
            server.awaitOutput("keeps its present credentials for etcd: cannot use --etcd-key-file");
            server.awaitOutput("etcd fails");
            etcd.startAlone(tlsOfEtcd());
            server.awaitOutput("etcd answers again");

            etcd.close();
            files.newAuthority("ca");
            files.issue("server", "server", "ca", EC, 2);
            files.issue("client", "throng", "ca", EC, 2);
            server.awaitOutput("(?s)etcd answers again.*etcd fails");
            etcd.startAlone(tlsOfEtcd());
            server.awaitOutput("(?s)etcd answers again.*etcd answers again");
        }
    }

    @Test
    void theLeastPermissionsServeAndAWrongLoginEndsTheStart() throws Exception {
        files.issue("client", "throng", "ca", EC, 2);
        etcd.startAlone(tlsOfEtcd());
        enableLogins();
        String plain = " --etcd " + etcd.url;

        assertRefused(plain, "wants a login");
        assertRefused(plain + login("throng", "wrong horse"), "refuses the login");
        assertRefused(plain + login("reader", PASSWORD), "read and write the prefix /throng/throng/");
        assertRefused(plain + login("throng", PASSWORD) + " --cluster other", "the prefix /throng/other/");
        try (Product byPassword = serve(plain + login("throng", PASSWORD) + " --log-level debug");
                Product byCertificate = serve(trust + certificate("client"))) {
            byPassword.awaitPort();
            byCertificate.awaitPort();
            byPassword.signal("TERM");

            assertThat(byPassword.exitCode()).isZero();
            assertThat(byPassword.output()).contains("unencrypted").doesNotContain("horse", "ERROR");
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aLoginOutlastsItsTokenAndAChangeOfPassword(boolean usesJwt) throws Exception {
        files.openssl("ec -in server.key -out jwt.key");
        etcd.startAlone(
                usesJwt
                        ? " --auth-token jwt,sign-method=ES256,ttl=2s,priv-key=" + files.key("jwt")
                        : " --auth-token-ttl 2");
        Path password = Files.writeString(folder.resolve("password"), PASSWORD);
        var settings = new EtcdSettings(List.of(etcd.url), null, null, new EtcdSettings.User("throng", password));
        try (EtcdClient client = clientOf(settings)) {
            client.commit(List.of(), new ClusterStore.Put("key", "before", 0));
            enableLogins();
            assertThat(client.read("key")).isEqualTo("before");

            Thread.sleep(Duration.ofSeconds(4));
            client.commit(List.of(), new ClusterStore.Put("key", "after", 0));

            String root = etcd.post("auth/authenticate", Map.of("name", "root", "password", PASSWORD), "")
                    .get("token")
                    .asText();
            etcd.post("auth/user/changepw", Map.of("name", "throng", "password", "battery staple"), root);
            Files.writeString(password, "battery staple\n");
            assertThat(client.read("key")).isEqualTo("after");
        }
    }

    /** Gives the user throng what docs/operating/etcd.md says, and the user reader less. */
    private void enableLogins() throws Exception {
        for (String name : List.of("root", "throng", "reader")) {
            etcd.post("auth/role/add", Map.of("name", name), "");
            etcd.post("auth/user/add", Map.of("name", name, "password", PASSWORD), "");
            etcd.post("auth/user/grant", Map.of("user", name, "role", name), "");
            Map<String, Object> permission = Map.of(
                    "permType", name.equals("reader") ? "READ" : "READWRITE",
                    "key", "/throng/throng/".getBytes(UTF_8),
                    "range_end", "/throng/throng0".getBytes(UTF_8));
            etcd.post("auth/role/grant", Map.of("name", name, "perm", permission), "");
        }
        etcd.post("auth/enable", Map.of(), "");
    }

    private void assertRefused(String flags, String reason) throws Exception {
        try (Product server = serve(flags)) {
            server.awaitOutput("^throng: |^ready ");
            assertThat(server.output()).contains(reason).doesNotContain("horse", "\tat ");
            assertThat(server.exitCode()).isEqualTo(ExitCode.USAGE);
        }
    }

    private void assertWrong(String certificate, String key, String... reason) {
        assertThatThrownBy(() -> EtcdCredentials.check(tlsWith(files.certificate(certificate), files.key(key))))
                .hasMessageContainingAll(reason);
    }

    private String tlsOfEtcd() {
        return " --cert-file " + files.certificate("server") + " --key-file " + files.key("server")
                + " --client-cert-auth --trusted-ca-file " + files.certificate("ca");
    }

    private String certificate(String name) {
        return " --etcd-cert-file " + files.certificate(name) + " --etcd-key-file " + files.key(name);
    }

    private String login(String user, String password) throws IOException {
        Path file = Files.writeString(folder.resolve("password"), "\uFEFF" + password + "\r\n \r\n");
        return " --etcd-user " + user + " --etcd-password-file " + file;
    }

    private EtcdSettings tlsWith(Path certificate, Path key) {
        return new EtcdSettings(
                List.of(etcd.tlsUrl),
                files.certificate("ca"),
                new EtcdSettings.ClientCertificate(certificate, key),
                null);
    }

    private static EtcdClient clientOf(EtcdSettings settings) {
        return new EtcdClient(new EtcdCredentials(settings, _ -> {}), "throng", Duration.ofSeconds(30));
    }

    private static Product serve(String flags) throws IOException {
        return Product.start(Product.NATIVE, SERVE + flags);
    }
}
