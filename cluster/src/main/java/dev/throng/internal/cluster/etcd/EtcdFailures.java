package dev.throng.internal.cluster.etcd;

import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.netty.handler.ssl.NotSslRecordException;
import java.io.IOException;
import java.net.URI;
import java.security.GeneralSecurityException;
import java.security.cert.CertificateException;
import java.util.Objects;
import java.util.stream.Stream;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/** Says why a call failed, and whether waiting can help. etcd's errors are told apart by their text, as its own client does. */
final class EtcdFailures {
    static final String NO_TLS = "does not speak TLS; give --etcd its http:// address, or etcd a --cert-file";

    private static final int CAUSES_MAX = 20;

    private EtcdFailures() {}

    /** Whether etcd turned the call down unread, for want of a valid token. */
    static boolean needsLogin(StatusRuntimeException failure) {
        return failure.getStatus().getCode() == Status.Code.UNAUTHENTICATED
                || says(failure, "invalid auth token")
                || says(failure, "user name is empty")
                || says(failure, "revision of auth store is old")
                || says(failure, "revision in header is old");
    }

    static boolean says(StatusRuntimeException failure, String text) {
        return String.valueOf(failure.getStatus().getDescription()).contains(text);
    }

    /** Returns an {@link EtcdRefusal} if a setting is wrong. */
    static IOException explain(URI member, StatusRuntimeException failure, EtcdSettings settings, String prefix) {
        String refusal = tlsRefusalOf(failure, settings);
        refusal = refusal != null ? refusal : loginRefusalOf(failure, settings, prefix);
        if (refusal != null) {
            return new EtcdRefusal(member + " " + refusal, failure);
        }
        boolean isLate = failure.getStatus().getCode() == Status.Code.DEADLINE_EXCEEDED;
        return new IOException(member + (isLate ? " does not answer" : " fails: " + rootMessageOf(failure)), failure);
    }

    static String rootMessageOf(Throwable failure) {
        return causesOf(failure)
                .map(Throwable::getMessage)
                .filter(Objects::nonNull)
                .reduce((_, deeper) -> deeper)
                .flatMap(message -> message.lines().findFirst())
                .orElse("no reason was given");
    }

    private static @Nullable String tlsRefusalOf(Throwable failure, EtcdSettings settings) {
        if (causesOf(failure).anyMatch(NotSslRecordException.class::isInstance)) {
            return NO_TLS;
        }
        if (causesOf(failure).noneMatch(SSLException.class::isInstance)) {
            return null;
        }
        String reason = rootMessageOf(failure);
        if (causesOf(failure).anyMatch(GeneralSecurityException.class::isInstance)) {
            if (reason.contains("subject alternative") || reason.contains("No name matching")) {
                return "has a certificate for another host: " + reason;
            }
            return causesOf(failure).toList().getLast() instanceof CertificateException
                    ? "has a certificate that is not valid: " + reason
                    : "has a certificate that " + (settings.caFile() == null ? "the JDK" : "the CA")
                            + " does not vouch for; check --etcd-ca-file: " + reason;
        }
        if (!reason.contains("Received fatal alert") || reason.contains("internal_error")) {
            return null;
        }
        if (!reason.contains("certificate") && !reason.contains("unknown_ca")) {
            return "refuses the TLS handshake, as it does if it wants another client certificate: " + reason;
        }
        return settings.certificate() == null
                ? "wants a client certificate; give --etcd-cert-file and --etcd-key-file"
                : "refuses the client certificate of --etcd-cert-file: " + reason;
    }

    private static @Nullable String loginRefusalOf(
            StatusRuntimeException failure, EtcdSettings settings, String prefix) {
        if (says(failure, "authentication failed") || says(failure, "password was given for no password user")) {
            return "refuses the login; check --etcd-user and --etcd-password-file, in which spaces count";
        }
        if (failure.getStatus().getCode() == Status.Code.PERMISSION_DENIED || says(failure, "permission denied")) {
            return "denies permission; the user needs a role that may read and write the prefix " + prefix;
        }
        return settings.user() == null && says(failure, "user name is empty")
                ? "wants a login; give --etcd-user and --etcd-password-file"
                : null;
    }

    private static Stream<Throwable> causesOf(Throwable failure) {
        return Stream.iterate(failure, Objects::nonNull, Throwable::getCause).limit(CAUSES_MAX);
    }
}
