package dev.throng.internal.cli.serve;

import dev.throng.internal.base.SetupException;
import dev.throng.internal.cli.settings.CommandFlags;
import dev.throng.internal.cluster.etcd.EtcdSettings;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that say how to reach etcd. */
final class EtcdOptions {
    @Option(
            names = "--etcd",
            paramLabel = "URL",
            description = "Join a cluster through this etcd, such as https://10.0.0.5:2379. Repeat it for each member.")
    private List<String> urls = new ArrayList<>();

    @Option(
            names = "--etcd-ca-file",
            paramLabel = "FILE",
            description = "The authorities that vouch for etcd, in PEM. Default: those that the JDK trusts.")
    private @Nullable Path caFile;

    @Option(names = "--etcd-cert-file", paramLabel = "FILE", description = "A client certificate for etcd, in PEM.")
    private @Nullable Path certificateFile;

    @Option(names = "--etcd-key-file", paramLabel = "FILE", description = "That certificate's private key, in PEM.")
    private @Nullable Path keyFile;

    @Option(names = "--etcd-user", paramLabel = "NAME", description = "The user that logs in to etcd.")
    private @Nullable String user;

    @Option(names = "--etcd-password-file", paramLabel = "FILE", description = "Holds that user's password.")
    private @Nullable Path passwordFile;

    /** Returns null without --etcd. Opens no file. */
    @Nullable
    EtcdSettings toSettings(CommandFlags flags) {
        if (urls.isEmpty()) {
            flags.refuseChanged("needs --etcd", "etcd-ca-file", "etcd-cert-file", "etcd-key-file");
            flags.refuseChanged("needs --etcd", "etcd-user", "etcd-password-file");
            return null;
        }
        List<URI> members = urls.stream().map(EtcdOptions::urlOf).distinct().toList();
        if (members.stream().map(URI::getScheme).distinct().count() > 1) {
            throw new SetupException("--etcd must have https:// for all members or for none");
        }
        if ((certificateFile == null) != (keyFile == null)) {
            throw new SetupException("--etcd-cert-file and --etcd-key-file go together; they may name the same file");
        }
        if ((user == null) != (passwordFile == null)) {
            throw new SetupException("--etcd-user and --etcd-password-file go together");
        }
        if (user != null && (user.isBlank() || user.contains(":"))) {
            throw new SetupException("--etcd-user must be a name alone; the password goes in --etcd-password-file");
        }
        var settings = new EtcdSettings(
                members,
                caFile,
                certificateFile == null || keyFile == null
                        ? null
                        : new EtcdSettings.ClientCertificate(certificateFile, keyFile),
                user == null || passwordFile == null ? null : new EtcdSettings.User(user, passwordFile));
        if (!settings.usesTls()) {
            flags.refuseChanged("needs https:// in --etcd", "etcd-ca-file", "etcd-cert-file", "etcd-key-file");
        }
        return settings;
    }

    private static URI urlOf(String text) {
        try {
            var url = new URI(text.replaceFirst("/$", ""));
            if (url.toString().matches("https?://[^/@?#]+")
                    && url.getHost() != null
                    && url.getPort() > 0
                    && url.getPort() <= 65_535) {
                return url;
            }
        } catch (URISyntaxException _) {
            // Refused below, like any other wrong URL.
        }
        throw new SetupException("--etcd must be like http://10.0.0.5:2379, with a port and no user or path");
    }
}
