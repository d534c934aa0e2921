package dev.throng.internal.cli;

import dev.throng.internal.server.db.DatabaseUrl;
import java.io.IOException;
import java.net.InetAddress;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;

/** A PostgreSQL primary with a synchronous standby, so that a failover loses no commit. */
final class PostgresPair implements AutoCloseable {
    /** Lists both hosts, as a server is given them. */
    final String url;

    private PostgresNode primary;
    private PostgresNode standby;

    PostgresPair(InetAddress host) throws Exception {
        primary = PostgresNode.primaryOn(host);
        // The standby's copy has this too, for when it is promoted.
        primary.query("ALTER SYSTEM SET synchronous_standby_names = '*'");
        primary.query("SELECT pg_reload_conf()");
        standby = PostgresNode.standbyOf(primary);
        url = PostgresNode.urlOf(primary.address() + "," + standby.address());
        awaitSynchronous();
    }

    /** Stops the primary, promotes the standby after the pause, and makes the old primary its standby. */
    void switchOver(Duration pause) throws Exception {
        primary.stop();
        Thread.sleep(pause);
        promoteStandby();
        standby.follow(primary);
        awaitSynchronous();
    }

    /** The primary crashes. It may have log that the standby lacks, so it comes back from a new copy. */
    void failOver() throws Exception {
        primary.crash();
        promoteStandby();
        standby.copyAndFollow(primary);
        awaitSynchronous();
    }

    Connection connect() throws SQLException {
        return TestDatabases.connect(DatabaseUrl.postgres(primary.url()));
    }

    @Override
    public void close() throws IOException, InterruptedException {
        try {
            primary.close();
        } finally {
            standby.close();
        }
    }

    private void promoteStandby() throws Exception {
        standby.promote();
        PostgresNode former = primary;
        primary = standby;
        standby = former;
    }

    private void awaitSynchronous() throws Exception {
        Waits.until(
                "the standby is synchronous",
                () -> primary.query("SELECT sync_state FROM pg_stat_replication")
                        .equals("sync"));
    }
}
