package dev.throng.internal.cluster.etcd;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.throng.internal.base.SetupException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.security.cert.CertificateException;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.SSLSocketFactory;

/**
 * Finds a member that speaks the other scheme than its URL has. etcd closes such a connection without a word, as a relay
 * does whose etcd is down, so only trying the other scheme tells the two apart. It sends no credentials.
 */
final class SchemeCheck {
    private static final int TIMEOUT_MS = 2000;
    private static final String PLAIN_ANSWER = "HTTP/1.0 200";

    private SchemeCheck() {}

    /** Throws {@link SetupException} for such a member. */
    static void run(EtcdSettings settings) {
        for (URI member : settings.members()) {
            if (settings.usesTls() && speaksPlainly(member)) {
                throw new SetupException("etcd at " + member + " " + EtcdFailures.NO_TLS);
            }
            if (!settings.usesTls() && speaksTls(member)) {
                throw new SetupException("etcd at " + member + " speaks TLS, so --etcd needs https://");
            }
        }
    }

    private static boolean speaksTls(URI member) {
        try (var socket = (SSLSocket) SSLSocketFactory.getDefault().createSocket()) {
            connect(socket, member);
            socket.startHandshake();
            return true;
        } catch (IOException failure) {
            return failure.getCause() instanceof CertificateException;
        }
    }

    private static boolean speaksPlainly(URI member) {
        try (var socket = new Socket()) {
            connect(socket, member);
            socket.getOutputStream().write("GET /version HTTP/1.0\r\n\r\n".getBytes(US_ASCII));
            return new String(socket.getInputStream().readNBytes(PLAIN_ANSWER.length()), US_ASCII).equals(PLAIN_ANSWER);
        } catch (IOException _) {
            return false;
        }
    }

    private static void connect(Socket socket, URI member) throws IOException {
        socket.connect(new InetSocketAddress(member.getHost(), member.getPort()), TIMEOUT_MS);
        socket.setSoTimeout(TIMEOUT_MS);
    }
}
