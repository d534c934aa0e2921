package dev.throng.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Authorities, certificates and keys that openssl writes in a folder, as NAME.pem and NAME.key. */
record TestCertificates(Path folder) {
    static final String EC = "ecparam -name prime256v1 -genkey";

    Path certificate(String name) {
        return folder.resolve(name + ".pem");
    }

    Path key(String name) {
        return folder.resolve(name + ".key");
    }

    void newAuthority(String name) throws IOException, InterruptedException {
        newKey(name, EC);
        openssl("req -x509 -new -days 2 -subj /CN=" + name + " -key " + name + ".key -out " + name + ".pem");
    }

    /** The certificate names 127.0.0.1, and suits both ends. Days below zero make one that has expired. */
    void issue(String name, String commonName, String authority, String keyCommand, int days)
            throws IOException, InterruptedException {
        newKey(name, keyCommand);
        Files.writeString(
                folder.resolve("extensions"), "subjectAltName=IP:127.0.0.1\nextendedKeyUsage=serverAuth,clientAuth\n");
        openssl("req -new -subj /CN=" + commonName + " -key " + name + ".key -out request");
        // A recent openssl refuses a negative number of days, so an expired certificate is signed in the past.
        String signer = days < 0 ? "faketime -f " + 2 * days + "d openssl" : "openssl";
        run(signer + " x509 -req -in request -extfile extensions -days " + Math.abs(days) + " -CA " + authority
                + ".pem -CAkey " + authority + ".key -out " + name + ".pem");
    }

    /** Returns what it prints. */
    String openssl(String arguments) throws IOException, InterruptedException {
        return run("openssl " + arguments);
    }

    private String run(String command) throws IOException, InterruptedException {
        Path errors = folder.resolve("errors");
        Process process = new ProcessBuilder(command.split(" ", -1))
                .directory(folder.toFile())
                .redirectError(errors.toFile())
                .start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.waitFor()).as(Files.readString(errors)).isZero();
        return output;
    }

    private void newKey(String name, String command) throws IOException, InterruptedException {
        Files.writeString(key(name), openssl(command));
    }
}
