package dev.throng.internal.cli.doctor;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.throng.internal.io.AcceptedSocket;
import dev.throng.internal.io.DriverSettings;
import dev.throng.internal.io.PortBinding;
import dev.throng.internal.io.SocketDriver;
import dev.throng.internal.io.SocketDriverGroup;
import dev.throng.internal.io.TcpHandler;
import dev.throng.internal.io.TcpSocket;
import dev.throng.internal.io.UdpSocket;
import dev.throng.internal.os.DriverKind;
import dev.throng.internal.os.HostOs;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;

/**
 * The checks that play a driver against itself over loopback.
 *
 * @param opener opens a group with this many drivers
 * @param playTime how long the clients of one echo go on sending, at most
 */
record SelfTest(
        DoctorReport.Needs needs, BiFunction<Integer, DriverSettings, SocketDriverGroup> opener, Duration playTime) {
    private static final int CLIENT_COUNT = 8;

    /** No two neighbours can share a segmented send, since each is longer than the one before. */
    private static final int[] SINGLE_LENGTHS = {16, 340, 1200};

    /** A run as a server sends it: equal datagrams, and then a shorter one. */
    private static final int[] RUN_LENGTHS = {340, 340, 340, 340, 340, 340, 340, 340, 340, 100};

    private static final long WAIT_NS = SECONDS.toNanos(20);

    private interface Play {
        CheckResult on(LoopbackDrivers loopback) throws IOException;
    }

    List<DoctorCheck> checks() {
        List<DoctorCheck> checks = new ArrayList<>();
        if (needs.driver().supportsZeroBuffers()) {
            checks.addAll(socketChecks(true));
        }
        checks.addAll(socketChecks(false));
        checks.add(check("driver's timer and wake-up", false, loopback -> waits(loopback.clients(), WAIT_NS)));
        checks.add(new DoctorCheck(
                "encryption", () -> CipherCheck.run(needs.cipher().create())));
        return checks;
    }

    private List<DoctorCheck> socketChecks(boolean zeroBuffers) {
        String buffers = zeroBuffers ? ", zero buffers" : ", system buffers";
        String fix = "check for a firewall or filter on loopback"
                + (zeroBuffers
                        ? ", or serve with --socket-buffers system"
                        : needs.driver() == DriverKind.NIO ? "" : ", or serve with --io nio");
        return List.of(
                check("UDP" + buffers, zeroBuffers, loopback -> udp(loopback, false, fix)),
                check("UDP runs" + buffers, zeroBuffers, loopback -> udp(loopback, true, fix)),
                check("TCP, 64 bytes" + buffers, zeroBuffers, loopback -> tcp(loopback, 64, 50, fix)),
                check("TCP, 64 KiB" + buffers, zeroBuffers, loopback -> tcp(loopback, 64 << 10, 8, fix)));
    }

    private DoctorCheck check(String name, boolean zeroBuffers, Play play) {
        var settings = new DriverSettings(
                4 * CLIENT_COUNT,
                zeroBuffers,
                DriverSettings.DEFAULT_UDP_BUFFER_BYTES,
                needs.sockets().allowsSegmentation());
        return new DoctorCheck(name, () -> {
            try (SocketDriverGroup server = opener.apply(LoopbackDrivers.SERVER_DRIVER_COUNT, settings);
                    SocketDriverGroup clients = opener.apply(1, settings)) {
                return play.on(new LoopbackDrivers(server, clients.drivers().getFirst()));
            } catch (UncheckedIOException failure) {
                throw failure.getCause();
            }
        });
    }

    private CheckResult udp(LoopbackDrivers loopback, boolean sendsRuns, String fix) throws IOException {
        PortBinding binding = loopback.bind(AcceptedSocket::refuse);
        for (UdpSocket socket : binding.udpSockets()) {
            socket.attach((route, _, buffer, offset, lengthBytes) -> socket.send(route, buffer, offset, lengthBytes));
        }
        var tally = new EchoTally(CLIENT_COUNT, playTime);
        for (int i = 0; i < CLIENT_COUNT; i++) {
            UdpSocket socket = loopback.clients().dial(binding.address());
            new UdpEchoClient(i, socket, sendsRuns ? RUN_LENGTHS : SINGLE_LENGTHS, tally).start();
        }
        loopback.play(tally);
        if (sendsRuns && binding.segmentsSends()) {
            return tally.toResult("; segmentation is on", "if plain UDP passed, serve with --udp-segmentation off");
        }
        return tally.toResult(sendsRuns ? "; segmentation is off, or the OS has none" : "", fix);
    }

    private CheckResult tcp(LoopbackDrivers loopback, int messageBytes, int messageCount, String fix)
            throws IOException {
        var adopters = new ArrayDeque<SocketDriver>(loopback.server().drivers());
        PortBinding binding = loopback.bind(accepted -> {
            SocketDriver driver = adopters.remove();
            adopters.add(driver);
            try {
                TcpSocket socket = driver.adopt(accepted);
                socket.attach(new TcpEcho(socket));
            } catch (IOException failure) {
                throw new UncheckedIOException(failure);
            }
        });
        var tally = new EchoTally(CLIENT_COUNT, playTime);
        for (int i = 0; i < CLIENT_COUNT; i++) {
            TcpSocket socket = loopback.clients().connect(binding.address());
            socket.attach(new TcpEchoClient(i, socket, messageBytes, messageCount, tally));
        }
        loopback.play(tally);
        return tally.toResult("", fix);
    }

    /**
     * A driver has a timer of its own, and must leave its wait when another thread wakes it. A poll may also end early
     * by itself, as a long one on Windows always does, so the wake-up gets only half of the wait.
     */
    static CheckResult waits(SocketDriver driver, long waitNs) {
        HostOs.sharpenTimers();
        long lateNs = MachineChecks.measureOversleepNs(driver::poll);
        var wokenNs = new CompletableFuture<Long>();
        CompletableFuture<Void> wakeUp = CompletableFuture.runAsync(
                () -> {
                    wokenNs.complete(System.nanoTime());
                    driver.wakeUp();
                },
                CompletableFuture.delayedExecutor(20, MILLISECONDS));
        do {
            driver.poll(waitNs);
        } while (!wokenNs.isDone());
        long waitedNs = System.nanoTime() - wokenNs.join();
        wakeUp.join();
        return waitedNs < waitNs / 2
                ? MachineChecks.timer(lateNs)
                : CheckResult.ofTest(
                        false,
                        "a wake-up had not ended a wait after " + NANOSECONDS.toSeconds(waitedNs) + " s",
                        "serve with another --io");
    }

    private record TcpEcho(TcpSocket socket) implements TcpHandler {
        @Override
        public void onReceived(MemorySegment buffer, long offset, int lengthBytes) {
            if (!socket.trySend(buffer, offset, lengthBytes)) {
                socket.abort();
            }
        }

        @Override
        public void onEndOfStream() {
            socket.finish();
        }
    }
}
