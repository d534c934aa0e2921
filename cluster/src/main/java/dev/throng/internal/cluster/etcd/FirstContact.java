package dev.throng.internal.cluster.etcd;

import com.fasterxml.jackson.core.JsonProcessingException;
import dev.throng.internal.base.SetupException;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A starting server's wait for etcd, which ends when etcd answers, a setting proves wrong, or the server is stopped. */
public final class FirstContact {
    /** For each call. It is longer than later ones, since the first TLS handshake runs on cold code. */
    public static final Duration TIMEOUT = Duration.ofSeconds(5);

    private static final Logger LOG = LoggerFactory.getLogger("throng");
    private static final Duration PAUSE = Duration.ofMillis(500);

    /** What the server needs of etcd before it can start. It may be run many times. */
    public interface Exchange<T> {
        T run() throws IOException;
    }

    private FirstContact() {}

    /** Returns null if the stop comes first. Throws {@link SetupException} if a setting is wrong. */
    public static <T> @Nullable T await(EtcdSettings settings, Exchange<T> exchange, CompletableFuture<?> stop) {
        var result = new CompletableFuture<T>();
        Thread thread = Thread.ofVirtual().name("throng-etcd-start").start(() -> {
            try {
                result.complete(repeat(settings, exchange));
            } catch (InterruptedException | RuntimeException | Error failure) {
                result.completeExceptionally(failure);
            }
        });
        try {
            CompletableFuture.anyOf(stop, result).join();
            if (stop.isDone()) {
                thread.interrupt();
                return null;
            }
            return result.join();
        } catch (CompletionException failed) {
            throw failed.getCause() instanceof SetupException wrong ? wrong : failed;
        }
    }

    private static <T> T repeat(EtcdSettings settings, Exchange<T> exchange) throws InterruptedException {
        for (boolean isFirst = true; ; isFirst = false) {
            try {
                return exchange.run();
            } catch (EtcdRefusal wrong) {
                throw new SetupException("etcd at " + wrong.getMessage(), wrong);
            } catch (JsonProcessingException foreign) {
                throw new SetupException(
                        "etcd has keys under this cluster's name that Throng did not write;"
                                + " delete them, or choose another --cluster",
                        foreign);
            } catch (IOException away) {
                if (Thread.interrupted()) {
                    throw new InterruptedException();
                }
                SchemeCheck.run(settings);
                if (isFirst) {
                    LOG.warn("waiting for etcd: {}", away.getMessage());
                }
                Thread.sleep(PAUSE);
            }
        }
    }
}
