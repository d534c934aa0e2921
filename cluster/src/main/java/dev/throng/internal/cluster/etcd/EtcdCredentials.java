package dev.throng.internal.cluster.etcd;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.throng.internal.base.SetupException;
import io.grpc.netty.GrpcSslContexts;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.List;
import java.util.function.Consumer;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The contents of the files that {@link EtcdSettings} names. They are read again for each connection and login, and
 * while a file is wrong the last good contents stay. Any thread may call it.
 */
public final class EtcdCredentials {
    private static final Logger LOG = LoggerFactory.getLogger("throng");
    private static final int PASSWORD_BYTES_MAX = 1024;

    private interface Reader<T> {
        T read(Path file) throws IOException;
    }

    private final EtcdSettings settings;
    private final Consumer<String> onSecret;
    private @Nullable SslContext tls;
    private String password = "";
    private String fault = "";

    /**
     * Throws {@link SetupException} if a file is wrong.
     *
     * @param onSecret is told each password before it is used
     */
    public EtcdCredentials(EtcdSettings settings, Consumer<String> onSecret) {
        this.settings = settings;
        this.onSecret = onSecret;
        read();
    }

    /** Throws {@link SetupException} if a file is wrong. */
    public static void check(EtcdSettings settings) {
        var _ = new EtcdCredentials(settings, _ -> {});
    }

    public EtcdSettings settings() {
        return settings;
    }

    /** Null for http. */
    synchronized @Nullable SslContext tls() {
        return tls;
    }

    synchronized String password() {
        return password;
    }

    synchronized void refresh() {
        try {
            read();
            fault = "";
        } catch (SetupException wrong) {
            String reason = String.valueOf(wrong.getMessage());
            if (!reason.equals(fault)) {
                LOG.error("the server keeps its present credentials for etcd: {}", reason);
            }
            fault = reason;
        }
    }

    private void read() {
        if (settings.user() != null) {
            password = read("--etcd-password-file", settings.user().passwordFile(), EtcdCredentials::readPassword);
            onSecret.accept(password);
        }
        if (settings.usesTls()) {
            tls = readTls();
        }
    }

    private SslContext readTls() {
        SslContextBuilder builder = GrpcSslContexts.forClient().endpointIdentificationAlgorithm("HTTPS");
        if (settings.caFile() != null) {
            builder.trustManager(read("--etcd-ca-file", settings.caFile(), PemFiles::readCertificates));
        }
        EtcdSettings.ClientCertificate client = settings.certificate();
        if (client != null) {
            List<X509Certificate> chain = read("--etcd-cert-file", client.file(), EtcdCredentials::readChain);
            PrivateKey key = read(
                    "--etcd-key-file",
                    client.keyFile(),
                    file -> PemFiles.readKey(file, chain.getFirst().getPublicKey()));
            builder.keyManager(key, chain);
        }
        try {
            return builder.build();
        } catch (SSLException wrong) {
            throw new SetupException("cannot set up TLS for --etcd: " + EtcdFailures.rootMessageOf(wrong), wrong);
        }
    }

    private static List<X509Certificate> readChain(Path file) throws IOException {
        List<X509Certificate> chain = PemFiles.readCertificates(file);
        Instant expiry = chain.getFirst().getNotAfter().toInstant();
        if (expiry.isBefore(Instant.now())) {
            throw new IOException("the certificate expired at " + expiry);
        }
        return chain;
    }

    /** Spaces count, since a password may have them. Blank lines after it do not. */
    private static String readPassword(Path file) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            byte[] bytes = in.readNBytes(PASSWORD_BYTES_MAX + 1);
            String text = new String(bytes, UTF_8).replaceFirst("^\uFEFF", "").replaceFirst("[\r\n]\\s*$", "");
            if (bytes.length > PASSWORD_BYTES_MAX || !text.matches("[^\\p{Cntrl}\uFFFD]+")) {
                throw new IOException("a password is one line of 1 to 1,024 bytes, in UTF-8");
            }
            return text;
        }
    }

    private static <T> T read(String flag, Path file, Reader<T> reader) {
        try {
            return reader.read(file);
        } catch (IOException failure) {
            throw new SetupException(
                    "cannot use " + flag + " " + file + ": " + SetupException.explain(failure), failure);
        }
    }
}
