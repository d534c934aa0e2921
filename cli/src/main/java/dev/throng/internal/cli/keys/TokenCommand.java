package dev.throng.internal.cli.keys;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.throng.internal.base.SetupException;
import dev.throng.internal.cli.command.BaseCommand;
import dev.throng.internal.cli.command.ExitCode;
import dev.throng.internal.cli.settings.ValueParsers;
import dev.throng.internal.protocol.files.SecretFiles;
import dev.throng.internal.protocol.wire.NetcodeConstants;
import dev.throng.internal.server.admin.DevAccount;
import dev.throng.token.ServerKey;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.nio.file.attribute.UserPrincipal;
import java.nio.file.attribute.UserPrincipalNotFoundException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "token", description = "Mints a connect token, or makes a key.")
public final class TokenCommand extends BaseCommand {
    @Parameters(paramLabel = "HOST:PORT", description = "The public addresses of one server. Default: 127.0.0.1:7777.")
    private List<String> addresses = new ArrayList<>();

    @Option(
            names = "--new-key",
            paramLabel = "FILE",
            description = "Mint nothing, but write a new key that only you can read.")
    private @Nullable Path newKeyFile;

    @Option(
            names = "--reader",
            paramLabel = "ACCOUNT",
            description = "With --new-key, the account of a service that is to read the key."
                    + " On Linux it becomes the file's owner, and may be a user id.")
    private @Nullable String readerName;

    @Option(
            names = "--client-id",
            paramLabel = "N",
            converter = ValueParsers.IdConverter.class,
            description = "The account. A second connection with the same id replaces the first."
                    + " Default: ${DEFAULT-VALUE}.")
    private long clientId = 1;

    @Option(
            names = "--account",
            paramLabel = "NAME",
            description = "Sets the id and the user data as the development login does for this name.")
    private @Nullable String accountName;

    @Option(names = "--user-data", paramLabel = "TEXT", description = "For the game: up to 256 bytes of UTF-8.")
    private String userData = "";

    @Option(
            names = "--timeout",
            paramLabel = "TIME",
            defaultValue = "15s",
            description = "The silence that ends the connection. Default: ${DEFAULT-VALUE}.")
    private Duration timeout = Duration.ZERO;

    @Option(
            names = "--out",
            paramLabel = "FILE",
            description = "Write the token's 2,048 bytes to a new file. Default: print them in Base64.")
    private @Nullable Path outFile;

    @Mixin
    final KeyOptions keys = new KeyOptions();

    @Override
    public Integer call() {
        CommandLine command = requireNonNull(spec).commandLine();
        if (newKeyFile != null && command.getParseResult().matchedArgs().size() > (readerName == null ? 1 : 2)) {
            throw new SetupException("--new-key mints no token, so it takes no other argument than --reader");
        }
        if (newKeyFile == null && readerName != null) {
            throw new SetupException("--reader needs --new-key");
        }
        Path file = newKeyFile != null ? newKeyFile : outFile;
        try {
            if (newKeyFile != null) {
                String line = HexFormat.of().formatHex(ServerKey.generate().toBytes()) + "\n";
                SecretFiles.writeNew(newKeyFile, line.getBytes(UTF_8), reader());
            } else if (outFile != null) {
                SecretFiles.writeNew(outFile, mint());
                noteDefaultId();
            } else {
                out().println(Base64.getEncoder().encodeToString(mint()));
            }
            return ExitCode.OK;
        } catch (IOException failure) {
            throw new SetupException("cannot write " + file + ": " + SetupException.explain(failure), failure);
        }
    }

    private @Nullable UserPrincipal reader() throws IOException {
        try {
            return readerName == null
                    ? null
                    : FileSystems.getDefault().getUserPrincipalLookupService().lookupPrincipalByName(readerName);
        } catch (UserPrincipalNotFoundException unknown) {
            throw new SetupException(
                    "--reader names '" + readerName
                            + "', but there is no such account; add the user, or install the service, first",
                    unknown);
        }
    }

    private byte[] mint() {
        DevAccount account = account();
        byte[] data = account == null ? userData.getBytes(UTF_8) : account.userData();
        ValueParsers.inRange("the length of --user-data in bytes", data.length, 0, NetcodeConstants.USER_DATA_BYTES);
        Duration silence = Duration.ofSeconds(ValueParsers.wholeSeconds("--timeout", timeout, 1));
        List<InetSocketAddress> servers = (addresses.isEmpty() ? List.of("127.0.0.1:7777") : addresses)
                .stream().map(ValueParsers::endpoint).toList();
        return keys.minter(keys.key(servers), servers)
                .withTimeout(silence)
                .mint(account == null ? clientId : account.clientId(), data);
    }

    private @Nullable DevAccount account() {
        if (accountName == null) {
            return null;
        }
        if (flags().isGiven("client-id") || flags().isGiven("user-data")) {
            throw new SetupException("--account sets the id and the user data, so drop --client-id and --user-data");
        }
        try {
            return DevAccount.named(accountName.getBytes(UTF_8));
        } catch (IllegalArgumentException unfit) {
            throw new SetupException("cannot use --account: " + unfit.getMessage(), unfit);
        }
    }

    /** Not for a printed token, since a script that captures it may capture standard error too. */
    private void noteDefaultId() {
        if (accountName == null && !flags().isGiven("client-id")) {
            err().println("This token is for client id 1. Give a second player another with --account NAME,"
                    + " or their connection replaces the first.");
        }
    }
}
