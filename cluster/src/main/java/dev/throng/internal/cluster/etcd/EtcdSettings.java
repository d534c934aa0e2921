package dev.throng.internal.cluster.etcd;

import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How to reach etcd. It names files rather than hold their secrets, since the files may be replaced.
 *
 * @param members all with http, or all with https
 * @param caFile null for the authorities that the JDK trusts
 */
public record EtcdSettings(
        List<URI> members,
        @Nullable Path caFile,
        @Nullable ClientCertificate certificate,
        @Nullable User user) {
    /** For a cluster whose store is simulated. */
    public static final EtcdSettings NONE = new EtcdSettings(List.of(), null, null, null);

    public record ClientCertificate(Path file, Path keyFile) {}

    public record User(String name, Path passwordFile) {}

    public boolean usesTls() {
        return members.getFirst().getScheme().equals("https");
    }
}
