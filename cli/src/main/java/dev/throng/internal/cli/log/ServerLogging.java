package dev.throng.internal.cli.log;

import ch.qos.logback.classic.AsyncAppender;
import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.LoggerContext;
import java.util.List;
import org.slf4j.LoggerFactory;

/** A server's logging: limited in rate, and written by a thread of its own, so that even a game's tick may log. */
public final class ServerLogging implements AutoCloseable {
    /** Past this, a line is dropped. */
    private static final int WAITING_LINES_MAX = 1024;

    private static final int FLUSH_MS_MAX = 200;

    private final AsyncAppender queue = new AsyncAppender();
    private final LogLayout layout;

    /** No line will hold any of the secrets. */
    public ServerLogging(boolean json, String level, List<String> secrets) {
        layout = new LogLayout(json, secrets);
        if (LoggerFactory.getILoggerFactory() instanceof LoggerContext logback) {
            queue.setContext(logback);
            queue.setQueueSize(WAITING_LINES_MAX);
            queue.setNeverBlock(true);
            queue.setMaxFlushTime(FLUSH_MS_MAX);
            queue.addFilter(new LogRateLimit());
            queue.addAppender(LogDefaults.console(logback, layout));
            queue.start();
            LogDefaults.install(logback, Level.toLevel(level), queue);
        }
    }

    /** No later line will hold this secret either. */
    public void hide(String secret) {
        layout.hide(secret);
    }

    /** Writes the waiting lines, and drops any later ones. */
    public void stop() {
        queue.stop();
    }

    @Override
    public void close() {
        stop();
    }
}
