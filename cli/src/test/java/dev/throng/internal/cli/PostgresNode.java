package dev.throng.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.throng.internal.cli.local.FreePorts;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** A real PostgreSQL that a test may stop, promote or make a standby. The user throng has the password secret. */
final class PostgresNode implements AutoCloseable {
    final int port;

    private final InetAddress host;
    private final Path folder;

    private PostgresNode(InetAddress host) throws Exception {
        this.host = host;
        port = FreePorts.next(host);
        folder = Files.createTempDirectory("postgres");
    }

    static PostgresNode primary() throws Exception {
        return primaryOn(InetAddress.ofLiteral("127.0.0.1"));
    }

    static PostgresNode primaryOn(InetAddress host) throws Exception {
        var node = new PostgresNode(host);
        node.run("""
                echo secret >password
                initdb --pgdata data --no-sync --encoding UTF8 --locale C --username throng --auth scram-sha-256 --pwfile password
                echo "host all,replication all samenet scram-sha-256" >data/pg_hba.conf
                """);
        node.start();
        return node;
    }

    static PostgresNode standbyOf(PostgresNode primary) throws Exception {
        var node = new PostgresNode(primary.host);
        node.copyAndFollow(primary);
        return node;
    }

    static String urlOf(String hosts) {
        return "postgresql://throng:secret@" + hosts + "/postgres";
    }

    String address() {
        return host.getHostAddress() + ":" + port;
    }

    String url() {
        return urlOf(address());
    }

    Path file(String name) {
        return folder.resolve(name);
    }

    void start() throws Exception {
        run("pg_ctl --pgdata data --log log --options \"-h " + host.getHostAddress() + " -p " + port
                + " -k $PWD\" start");
    }

    /** A standby that is connected has all of its log by the time this returns. */
    void stop() throws Exception {
        run("pg_ctl --pgdata data --mode fast stop");
    }

    void crash() throws Exception {
        run("pg_ctl --pgdata data --mode immediate stop");
    }

    void promote() throws Exception {
        run("pg_ctl --pgdata data promote");
    }

    /** Replaces any data that it has with the primary's. */
    void copyAndFollow(PostgresNode primary) throws Exception {
        run("rm -rf data; pg_basebackup --pgdata data --no-sync --checkpoint fast --dbname " + primary.url());
        follow(primary);
    }

    /** Starts as a standby, and returns once it streams from the primary. */
    void follow(PostgresNode primary) throws Exception {
        run("touch data/standby.signal; echo \"primary_conninfo = '" + primary.url()
                + "'\" >>data/postgresql.auto.conf");
        start();
        while (!primary.query("SELECT state FROM pg_stat_replication").equals("streaming")) {
            Thread.sleep(50);
        }
    }

    String query(String sql) throws Exception {
        return run("psql --no-psqlrc --tuples-only --no-align --command \"" + sql + "\" " + url())
                .strip();
    }

    /** Runs a script in its folder, with PostgreSQL's programs on the PATH, and never as root, which they refuse. */
    String run(String script) throws IOException, InterruptedException {
        String asOwner = """
                cd "$0"
                PATH=$(find /usr/lib/postgresql -name initdb -printf '%h\\n' | sort -V | tail -1):$PATH
                ((EUID == 0)) || exec sh -ec "$1"
                chown postgres .
                HOME=$0 exec setpriv --reuid postgres --regid postgres --clear-groups sh -ec "$1"
                """;
        try (var shell =
                new Product(Map.of("LC_ALL", "C"), List.of("bash", "-ec", asOwner, folder.toString(), script))) {
            assertThat(shell.exitCode()).as(shell.output()).isZero();
            return shell.output();
        }
    }

    @Override
    public void close() throws IOException, InterruptedException {
        run("[ ! -e data/postmaster.pid ] || pg_ctl --pgdata data --mode immediate stop; rm -r ./*");
        Files.delete(folder);
    }
}
