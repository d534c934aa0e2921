package dev.throng.examples.login;

import dev.throng.token.ServerKey;
import dev.throng.token.TokenMinter;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;

/** Gives a minter for the key that a file holds now, or for the last good one. Any thread may call it. */
final class KeyFileMinters implements Supplier<TokenMinter> {
    private final Path file;
    private final InetSocketAddress game;
    private TokenMinter latest;
    private boolean isFailing;

    KeyFileMinters(Path file, InetSocketAddress game) throws IOException {
        this.file = file;
        this.game = game;
        latest = read();
    }

    @Override
    public synchronized TokenMinter get() {
        try {
            latest = read();
            isFailing = false;
        } catch (IOException wrong) {
            if (!isFailing) {
                System.err.println("the key stays as it was, since its file cannot be used: " + wrong);
            }
            isFailing = true;
        }
        return latest;
    }

    private TokenMinter read() throws IOException {
        return new TokenMinter(ServerKey.read(file), 0, List.of(game));
    }
}
