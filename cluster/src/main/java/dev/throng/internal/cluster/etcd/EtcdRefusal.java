package dev.throng.internal.cluster.etcd;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** A failure that waiting will not mend, since a setting or a file is wrong. The message names the fix. */
public final class EtcdRefusal extends IOException {
    private static final long serialVersionUID = 1;

    EtcdRefusal(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
