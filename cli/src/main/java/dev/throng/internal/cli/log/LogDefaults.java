package dev.throng.internal.cli.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.spi.Configurator;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.Appender;
import ch.qos.logback.core.ConsoleAppender;
import ch.qos.logback.core.encoder.LayoutWrappingEncoder;
import ch.qos.logback.core.spi.ContextAwareBase;
import java.util.List;
import java.util.stream.Stream;
import org.slf4j.Logger;

/** The logging that every command starts with: text, written at once. Logback finds this class as a service. */
public final class LogDefaults extends ContextAwareBase implements Configurator {
    public LogDefaults() {}

    @Override
    public ExecutionStatus configure(LoggerContext logback) {
        install(logback, Level.INFO, console(logback, new LogLayout(false, List.of())));
        return ExecutionStatus.DO_NOT_INVOKE_NEXT_IF_ANY;
    }

    static void install(LoggerContext logback, Level level, Appender<ILoggingEvent> appender) {
        var root = logback.getLogger(Logger.ROOT_LOGGER_NAME);
        root.detachAndStopAllAppenders();
        root.setLevel(level);
        root.addAppender(appender);
        // The cluster reports etcd's failures itself, once each.
        Stream.of("io.grpc", "io.netty").forEach(name -> logback.getLogger(name).setLevel(Level.OFF));
    }

    static Appender<ILoggingEvent> console(LoggerContext logback, LogLayout layout) {
        var encoder = new LayoutWrappingEncoder<ILoggingEvent>();
        encoder.setContext(logback);
        encoder.setCharset(UTF_8);
        encoder.setLayout(layout);
        var console = new ConsoleAppender<ILoggingEvent>();
        console.setContext(logback);
        console.setTarget("System.err");
        console.setEncoder(encoder);
        console.start();
        return console;
    }
}
