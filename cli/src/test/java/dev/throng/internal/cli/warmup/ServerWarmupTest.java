package dev.throng.internal.cli.warmup;

import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import com.sun.management.UnixOperatingSystemMXBean;
import dev.throng.examples.ping.Ping;
import dev.throng.internal.cli.settings.ValueParsers;
import dev.throng.internal.io.DriverSettings;
import dev.throng.internal.os.DriverKind;
import dev.throng.internal.server.SecurityConfig;
import dev.throng.internal.server.ServerConfig;
import dev.throng.internal.server.db.StorageConfig;
import dev.throng.internal.server.shared.ServerTimeouts;
import dev.throng.internal.server.spi.GameSettings;
import dev.throng.token.ServerKey;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.time.InstantSource;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.slf4j.LoggerFactory;

class ServerWarmupTest {
    private static final Duration FOR_EVER = Duration.ofDays(1);

    private final Logger logger = (Logger) LoggerFactory.getLogger("throng");
    private final ListAppender<ILoggingEvent> lines = new ListAppender<>();

    @BeforeEach
    void listen() {
        lines.start();
        logger.addAppender(lines);
    }

    @AfterEach
    void stopListening() {
        logger.detachAppender(lines);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void everyBotPlaysUntilItIsReplaced(boolean hasScene) {
        try (var server = new WarmupServer(realConfig(), hasScene);
                WarmupBots bots = server.newBots()) {
            while (bots.loginCount() < 2 * WarmupBots.COUNT) {
                server.requireRunning();
                bots.play();
            }

            assertThat(bots.playedTicks()).isGreaterThanOrEqualTo((long) WarmupBots.COUNT * WarmupBots.STAY_TICKS);
            assertThat(server.drops()).doesNotContainKey("game_exception");
        }
    }

    @Test
    void aStoppedWarmupLeavesNoThreadOrDescriptor() throws InterruptedException {
        // The first run opens what the JVM keeps for good, such as its jars.
        playUntilStopped();
        long descriptorCount = descriptorCount();

        playUntilStopped();

        assertThat(descriptorCount()).isLessThanOrEqualTo(descriptorCount);
    }

    @Test
    void aFailureEndsTheWaitAndIsTheOnlyLineInTheLog() throws InterruptedException {
        ServerWarmup warmup = ServerWarmup.start(
                () -> {
                    logger.error("a line of the warm-up's server");
                    throw new OutOfMemoryError("planted");
                },
                FOR_EVER);

        await(() -> !warmup.isRunning());

        assertThat(lines.list)
                .singleElement()
                .extracting(ILoggingEvent::getFormattedMessage)
                .asString()
                .contains("the warm-up failed", "planted");
    }

    @Test
    void aStuckWarmupEndsTheWait() throws InterruptedException {
        var stuck = new CompletableFuture<WarmupServer>();
        ServerWarmup warmup = ServerWarmup.start(stuck::join, Duration.ofMillis(1));

        await(() -> !warmup.isRunning());

        assertThat(hasThreads()).isTrue();
        stuck.cancel(false);
        await(() -> !hasThreads());
    }

    private static void playUntilStopped() throws InterruptedException {
        var started = new CompletableFuture<WarmupServer>();
        try (ServerWarmup warmup = ServerWarmup.start(
                () -> {
                    started.complete(new WarmupServer(realConfig(), true));
                    return started.join();
                },
                FOR_EVER)) {
            await(() -> started.isDone() && !started.join().isEmpty());
            assertThat(warmup.isRunning()).isTrue();
        }
        await(() -> !hasThreads());
    }

    private static boolean hasThreads() {
        return Thread.getAllStackTraces().keySet().stream()
                .map(Thread::getThreadGroup)
                .anyMatch(group -> group != null && group.getName().equals(ServerWarmup.THREAD_NAME));
    }

    private static long descriptorCount() {
        return ManagementFactory.getOperatingSystemMXBean() instanceof UnixOperatingSystemMXBean unix
                ? unix.getOpenFileDescriptorCount()
                : 0;
    }

    private static void await(BooleanSupplier condition) throws InterruptedException {
        while (!condition.getAsBoolean()) {
            Thread.sleep(10);
        }
    }

    private static ServerConfig realConfig() {
        DriverKind driver = DriverKind.best();
        return new ServerConfig(
                new Ping(),
                GameSettings.NONE,
                ValueParsers.address("127.0.0.1", 0),
                driver,
                driver.supportsZeroBuffers(),
                true,
                DriverSettings.DEFAULT_UDP_BUFFER_BYTES,
                /* ioThreadCount= */ 2,
                /* tickThreadCount= */ 1,
                /* worldCount= */ 1,
                /* tickRate= */ 20,
                /* clientsMax= */ 1,
                /* pinsThreads= */ false,
                /* spins= */ false,
                ServerTimeouts.DEFAULT,
                StorageConfig.MEMORY,
                SecurityConfig.local(ServerKey.generate(), InstantSource.system()));
    }
}
