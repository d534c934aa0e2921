package dev.throng.internal.cli.doctor;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.throng.internal.base.SetupException;
import dev.throng.internal.io.DriverSettings;
import dev.throng.internal.io.SocketDriver;
import dev.throng.internal.io.SocketDriverGroup;
import dev.throng.internal.io.TcpSocket;
import dev.throng.internal.io.UdpSocket;
import dev.throng.internal.os.DriverKind;
import dev.throng.internal.protocol.cipher.Aead;
import dev.throng.internal.protocol.cipher.CipherKind;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.lang.foreign.MemorySegment;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

@Tag("slow")
class SelfTestTest {
    private final StringWriter out = new StringWriter();
    private Duration playTime = Duration.ofDays(1);

    /** Stands between a caller and the real object. */
    private interface Fault {
        Object call(String method, Object[] arguments, Callable<Object> real) throws Exception;
    }

    /** Applies the fault to the object, and to the drivers and sockets that it hands out. */
    private static <T> T faulty(Class<T> type, T real, Fault fault) {
        return type.cast(Proxy.newProxyInstance(
                type.getClassLoader(), new Class<?>[] {type}, (_, method, arguments) -> switch (fault.call(
                        method.getName(), arguments, () -> method.invoke(real, arguments))) {
                    case UdpSocket socket -> faulty(UdpSocket.class, socket, fault);
                    case TcpSocket socket -> faulty(TcpSocket.class, socket, fault);
                    case List<?> drivers ->
                        drivers.stream()
                                .map(driver -> faulty(SocketDriver.class, (SocketDriver) driver, fault))
                                .toList();
                    case null -> null;
                    case Object other -> other;
                }));
    }

    private int run(DriverKind kind, String namePrefix, Fault fault) {
        var needs = new DoctorReport.Needs(kind, DriverSettings.withSystemBuffers(1), CipherKind.best(), 1, 1);
        var test = new SelfTest(
                needs,
                (count, settings) -> faulty(SocketDriverGroup.class, kind.open(count, settings), fault),
                playTime);
        return run(
                Duration.ofSeconds(150),
                test.checks().stream()
                        .filter(check -> check.name().startsWith(namePrefix))
                        .toList());
    }

    private int run(Duration timeLimit, List<DoctorCheck> checks) {
        return new DoctorReport(new PrintWriter(out), timeLimit).runSelfTest(checks);
    }

    static List<DriverKind> drivers() {
        return DriverKind.available();
    }

    @ParameterizedTest
    @MethodSource("drivers")
    void eachDriverPasses(DriverKind kind) {
        assertThat(run(kind, "", (_, _, real) -> real.call())).as("%s", out).isZero();
        assertThat(out.toString()).contains("UDP runs, system buffers: 4000 of 4000 came back", "self-test passed");
    }

    @Test
    void aMachineWithTimeForOnlyOneRoundPasses() {
        playTime = Duration.ZERO;

        assertThat(run(DriverKind.best(), "", (_, _, real) -> real.call()))
                .as("%s", out)
                .isZero();
        assertThat(out.toString())
                .contains("UDP runs, system buffers: 80 of 80", "TCP, 64 KiB, system buffers: 8 of 8");
    }

    @Test
    void oneDatagramOfARunThatVanishesFailsIt() {
        var tailCount = new AtomicInteger();

        int exitCode = run(
                DriverKind.best(),
                "UDP",
                (method, arguments, real) ->
                        method.equals("send") && arguments[3].equals(100) && tailCount.incrementAndGet() == 200
                                ? null
                                : real.call());

        assertThat(exitCode).isEqualTo(1);
        assertThat(out.toString()).contains("ok   UDP, ", "FAIL UDP runs", "1 client stalled", "self-test FAILED");
    }

    @Test
    void oneChangedByteOfAStreamFailsIt() {
        var sendCount = new AtomicInteger();

        int exitCode = run(DriverKind.best(), "TCP, 64 bytes", (method, arguments, real) -> {
            if (method.equals("trySend") && sendCount.incrementAndGet() == 100) {
                var buffer = (MemorySegment) arguments[0];
                long offset = (long) arguments[1];
                buffer.set(JAVA_BYTE, offset, (byte) ~buffer.get(JAVA_BYTE, offset));
            }
            return real.call();
        });

        assertThat(exitCode).isEqualTo(1);
        assertThat(out.toString()).contains("FAIL TCP, 64 bytes", "1 were damaged");
    }

    @Test
    void aLostWakeUpFailsItEvenIfLongWaitsEndEarlyAsOnWindows() {
        try (SocketDriverGroup group = DriverKind.best().open(1, DriverSettings.withSystemBuffers(1))) {
            SocketDriver real = group.drivers().getFirst();
            SocketDriver deaf = faulty(
                    SocketDriver.class,
                    real,
                    (method, arguments, _) -> method.equals("poll") ? real.poll((long) arguments[0] * 9 / 10) : null);

            // A wake-up that a busy machine sends late in a wait proves nothing, so it may take several tries.
            assertThat(Stream.generate(() -> SelfTest.waits(deaf, MILLISECONDS.toNanos(400)))
                            .limit(20)
                            .anyMatch(result -> result.status() == CheckResult.Status.FAIL))
                    .isTrue();
        }
    }

    @Test
    void aLibraryThatDoesNotLoadIsReportedWithoutItsPath() {
        var check = new DoctorCheck("first", () -> {
            throw new SetupException("cannot start: /home/someone", new UnsatisfiedLinkError("/home/someone"));
        });

        assertThat(run(Duration.ofMinutes(1), List.of(check))).isEqualTo(1);
        assertThat(out.toString()).contains("UnsatisfiedLinkError").doesNotContain("someone");
    }

    @Test
    void aCipherThatAcceptsAForgeryFails() {
        Aead gullible =
                faulty(Aead.class, CipherKind.best().create(), (_, _, real) -> real.call() == null ? null : true);

        assertThat(CipherCheck.run(gullible).status()).isEqualTo(CheckResult.Status.FAIL);
    }

    @Test
    void aCheckThatHangsIsNamedAndEndsTheRun() {
        var never = new CompletableFuture<CheckResult>();

        int exitCode = run(
                Duration.ofMillis(50),
                List.of(new DoctorCheck("first", never::get), new DoctorCheck("second", never::get)));

        never.cancel(false);
        assertThat(exitCode).isEqualTo(1);
        assertThat(out.toString()).contains("FAIL first: the time ran out").doesNotContain("second");
    }

    @Test
    void anUnexpectedFailureIsReportedWithoutItsMessage() {
        var check = new DoctorCheck("first", () -> {
            throw new UnsatisfiedLinkError("/home/someone");
        });

        assertThat(run(Duration.ofMinutes(1), List.of(check))).isEqualTo(1);
        assertThat(out.toString())
                .contains("FAIL first: java.lang.UnsatisfiedLinkError at ")
                .doesNotContain("someone");
    }
}
