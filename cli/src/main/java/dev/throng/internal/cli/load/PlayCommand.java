package dev.throng.internal.cli.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.throng.client.GameClient;
import dev.throng.examples.arena.ArenaWindow;
import dev.throng.internal.base.SetupException;
import dev.throng.internal.cli.command.ExitCode;
import dev.throng.internal.cli.command.SocketDriverCommand;
import dev.throng.internal.cli.command.StopSignal;
import dev.throng.internal.cli.keys.KeyFiles;
import dev.throng.internal.cli.keys.KeyOptions;
import dev.throng.internal.cli.serve.LocalServer;
import dev.throng.internal.cli.serve.ServerOptions;
import dev.throng.internal.cli.settings.ValueParsers;
import dev.throng.internal.load.plan.LoadTransport;
import dev.throng.internal.server.GameLoader;
import dev.throng.token.TokenMinter;
import java.awt.AWTError;
import java.awt.GraphicsEnvironment;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "play", description = "Opens a window to fly in the arena.")
public final class PlayCommand extends SocketDriverCommand {
    private static final String NO_SCREEN = "play needs a screen and a JDK that is not headless; on Linux, set DISPLAY";

    @Parameters(
            paramLabel = "HOST:PORT",
            arity = "0..1",
            description = "A server of the arena. Default: one of its own, with bots.")
    private @Nullable String target;

    @Option(
            names = "--name",
            paramLabel = "TEXT",
            description = "Up to 16 ASCII characters, which also name your character. Default: ${DEFAULT-VALUE},"
                    + " with a number after it in further windows.")
    private String name = "you";

    @Option(names = "--bots", paramLabel = "N", description = "On a server of its own. Default: ${DEFAULT-VALUE}.")
    private int botCount = 60;

    @Mixin
    final KeyOptions keys = new KeyOptions();

    @Override
    public Integer call() throws IOException, InterruptedException {
        if (!name.matches("[ -~]{1,16}")) {
            throw new SetupException("--name must be from 1 to 16 ASCII characters");
        }
        ValueParsers.inRange("--bots", botCount, 0, 1000);
        if (target == null) {
            flags().refuseChanged("needs a server's HOST:PORT", "key-file", "protocol-id", "token-lifetime");
        } else {
            flags().refuseChanged(
                            "is for a server of its own, and not with HOST:PORT",
                            "bots",
                            "io",
                            "socket-buffers",
                            "udp-segmentation");
        }
        if (GraphicsEnvironment.isHeadless()) {
            throw new SetupException(NO_SCREEN);
        }
        if (target != null) {
            List<InetSocketAddress> server = List.of(ValueParsers.endpoint(target));
            TokenMinter minter = keys.minter(keys.key(server), server);
            try (WindowNumber window = flags().isGiven("name") ? null : claimWindowNumber()) {
                return fly(minter, window == null ? name : window.appendTo(name));
            }
        }
        try (LocalServer local =
                LocalServer.start(GameLoader.find("arena"), new ServerOptions(), botCount + 1, driver, null)) {
            if (botCount > 0) {
                local.startBots(BotLoader.findBots("arena"), LoadTransport.UDP, botCount, /* packetLoss= */ 0, driver);
            }
            return fly(local.minter(), name);
        }
    }

    /** Returns null if no lock can be taken. With a key file, playing needs no home folder. */
    private @Nullable WindowNumber claimWindowNumber() {
        try {
            return WindowNumber.claim(KeyFiles.home());
        } catch (IOException failure) {
            err().println("cannot lock a file in " + KeyFiles.home() + ": " + SetupException.explain(failure)
                    + "; give a second window a --name, or it replaces this one");
            return null;
        }
    }

    private static int fly(TokenMinter minter, String name) throws IOException {
        long clientId = UUID.nameUUIDFromBytes(name.getBytes(UTF_8)).getLeastSignificantBits();
        try (GameClient client = GameClient.builder(() -> minter.mint(clientId, name.getBytes(UTF_8)))
                .start()) {
            CompletableFuture.anyOf(ArenaWindow.open(client), StopSignal.install())
                    .join();
            return ExitCode.OK;
        } catch (CompletionException failed) {
            throw failed.getCause() instanceof AWTError || failed.getCause() instanceof LinkageError
                    ? new SetupException(NO_SCREEN, failed)
                    : failed;
        }
    }
}
