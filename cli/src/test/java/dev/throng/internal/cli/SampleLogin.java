package dev.throng.internal.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** The sample login service, started as the manual says, for a server on loopback. */
final class SampleLogin {
    private SampleLogin() {}

    static Product start(Path keyFile, int gamePort) throws IOException {
        return new Product(
                Product.NATIVE,
                List.of(
                        Product.ROOT.resolve("throng").toString(),
                        "java",
                        "dev.throng.examples.login.LoginService",
                        keyFile.toString(),
                        "127.0.0.1",
                        Integer.toString(gamePort),
                        "0"));
    }

    static String awaitUrl(Product service) throws IOException, InterruptedException {
        return service.awaitOutput("^ready (\\S+)\\R").group(1);
    }
}
