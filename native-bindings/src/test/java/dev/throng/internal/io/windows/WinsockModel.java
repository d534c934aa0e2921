package dev.throng.internal.io.windows;

import static dev.throng.internal.io.windows.WindowsAbi.MSG_PUSH_IMMEDIATE;
import static dev.throng.internal.io.windows.WindowsAbi.SOCK_STREAM;
import static dev.throng.internal.io.windows.WindowsAbi.SOL_SOCKET;
import static dev.throng.internal.io.windows.WindowsAbi.SO_REUSEADDR;
import static dev.throng.internal.io.windows.WindowsAbi.STATUS_CONNECTION_ABORTED;
import static dev.throng.internal.io.windows.WindowsAbi.WSAEACCES;
import static dev.throng.internal.io.windows.WindowsAbi.WSAEADDRINUSE;
import static dev.throng.internal.io.windows.WindowsAbi.WSAECONNRESET;
import static dev.throng.internal.io.windows.WindowsAbi.WSAEMFILE;
import static dev.throng.internal.io.windows.WindowsAbi.WSAENOBUFS;
import static dev.throng.internal.io.windows.WindowsAbi.WSA_FLAG_OVERLAPPED;
import static dev.throng.internal.io.windows.WindowsAbi.WSA_IO_PENDING;

import dev.throng.internal.io.DriverSettings;
import dev.throng.internal.io.SocketAddressBuffer;
import dev.throng.internal.io.SocketDriverGroup;
import dev.throng.internal.io.common.SockAddr;
import dev.throng.internal.memory.RawMemory;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * A strict, seeded stand-in for Windows, with the behaviour that Wine hides. Its network moves only while a driver
 * dequeues, packets come back late and in any order, handles are reused at once, and a broken rule fails the test.
 */
public final class WinsockModel implements Winsock {
    static final int PROCESSOR_COUNT = 3;
    private static final int FIRST_EPHEMERAL_PORT = 49_152;

    /** Aborted, cancelled, and Wine's "handles closed". */
    private static final int[] CLOSED_STATUSES = {
        STATUS_CONNECTION_ABORTED, ModelOperation.STATUS_CANCELLED, 0x8000_000A
    };

    final Random random;
    final OwnedMemory memory = new OwnedMemory();
    final ModelClock clock = new ModelClock();
    final List<ModelSocket> lingering = new ArrayList<>();

    /** Whether SIO_CPU_AFFINITY, USO and the switches for ICMP errors exist. */
    final boolean hasModernUdp;

    /** The share of overlapped calls, other than UDP sends, that fail with WSAENOBUFS. */
    double shortageRate;

    /** What comes back for a datagram that no socket takes. */
    IcmpError icmpError = IcmpError.PORT;

    /** The status with which a segmented send fails after it was posted, or zero. */
    int lateSegmentStatus;

    int datagramBytesMax = Integer.MAX_VALUE;
    boolean refusesBacklogHint;
    boolean reservesUdpPorts;
    boolean outOfSockets;
    boolean withholdsAcks;

    /** How long the next thread that polls after the last socket was closed is held up. */
    int closingPauseMs;

    boolean shortensSends;
    boolean refusesSegments;

    /** What the next datagram sends fail with, where zero lets one through. */
    final ArrayDeque<Integer> sendErrors = new ArrayDeque<>();

    int sendsInFlightPeak;
    int segmentedSendCount;
    int lostDatagramCount;
    int socketCallCount;

    private final long seed;
    private final TreeMap<Long, ModelSocket> sockets = new TreeMap<>();
    private final Map<Long, ModelPort> ports = new HashMap<>();
    private final ModelOptions options = new ModelOptions(this);
    private final ModelTcp tcp = new ModelTcp(this);
    private final ModelUdp udp = new ModelUdp(this);
    private long nextPortHandle = 1 << 20;
    private int nextLocalPort = FIRST_EPHEMERAL_PORT;

    public WinsockModel(long seed, boolean hasModernUdp) {
        this.seed = seed;
        this.hasModernUdp = hasModernUdp;
        random = new Random(seed);
    }

    static void require(boolean rule, String broken) {
        if (!rule) {
            throw new AssertionError("Winsock model: " + broken);
        }
    }

    static SocketAddressBuffer loopback(SocketAddressBuffer sameFamily, int port) {
        return SocketAddressBuffer.of(
                new InetSocketAddress(InetAddress.ofLiteral(sameFamily.isIpv4() ? "127.0.0.1" : "::1"), port));
    }

    public SocketDriverGroup open(int driverCount, DriverSettings settings) throws IOException {
        return IocpDriverGroup.open(driverCount, settings, arena -> {
            memory.watch(arena);
            return this;
        });
    }

    /** A datagram from outside the drivers. */
    public synchronized void inject(InetSocketAddress target, byte[] bytes) {
        udp.route(new ModelUdp.Arrival(
                loopback(SocketAddressBuffer.of(target), 9), SocketAddressBuffer.of(target), bytes, null));
    }

    public synchronized void requireAllReleased() {
        memory.requireNotFreed();
        require(sockets.isEmpty() && ports.isEmpty(), "handles were left open, seed " + seed);
    }

    Stream<ModelSocket> sockets() {
        return sockets.values().stream();
    }

    SocketAddressBuffer readAddress(ModelSocket socket, long struct) {
        require(RawMemory.getUnsignedShort(struct) == socket.family, "an address of the wrong family");
        var address = new SocketAddressBuffer();
        SockAddr.read(struct, address);
        return address;
    }

    ModelSocket socket(long handle) {
        require(sockets.containsKey(handle), "a closed socket was used");
        return sockets.get(handle);
    }

    private ModelSocket usableSocket(long handle) {
        socket(handle).requireContext();
        return socket(handle);
    }

    private boolean isShort() {
        return random.nextDouble() < shortageRate;
    }

    @Override
    public synchronized long WSASocketW(int family, int type, int flags) {
        require((flags & WSA_FLAG_OVERLAPPED) != 0, "a socket is not overlapped");
        socketCallCount++;
        if (outOfSockets) {
            return -WSAEMFILE;
        }
        long handle = 4;
        while (sockets.containsKey(handle)) {
            handle += 4;
        }
        sockets.put(handle, new ModelSocket(family, type == SOCK_STREAM));
        return handle;
    }

    @Override
    public synchronized int bind(long handle, long struct, int addressBytes) {
        ModelSocket socket = socket(handle);
        SocketAddressBuffer address = readAddress(socket, struct);
        if (address.port() == 0) {
            address.setIpv6(address.high(), address.low(), nextLocalPort++, 0);
        }
        if (!socket.stream && reservesUdpPorts && address.port() >= FIRST_EPHEMERAL_PORT) {
            return -WSAEACCES;
        }
        require(socket.processor < 0 || socket.option(SOL_SOCKET, SO_REUSEADDR) == 0, "SO_REUSEADDR with a processor");
        if (sockets().anyMatch(other -> other.excludes(socket, address)) || tcp.holdsPort(socket, address)) {
            return -WSAEADDRINUSE;
        }
        socket.local = address;
        return 0;
    }

    @Override
    public synchronized int listen(long handle, int backlog) {
        return tcp.listen(socket(handle), backlog);
    }

    @Override
    public synchronized int connect(long handle, long struct, int addressBytes) {
        ModelSocket socket = socket(handle);
        require(!socket.stream, "connect would block on TCP");
        socket.remote = readAddress(socket, struct);
        socket.local = loopback(socket.remote, nextLocalPort++);
        return 0;
    }

    @Override
    public synchronized int getsockname(long handle, long struct, long addressBytes) {
        ModelSocket socket = usableSocket(handle);
        RawMemory.putInt(addressBytes, WindowsSockets.SOCKADDR.write(struct, socket.local, socket.family));
        return 0;
    }

    @Override
    public synchronized int setsockopt(long handle, int level, int name, long value, int valueBytes) {
        return options.set(socket(handle), level, name, value, valueBytes);
    }

    @Override
    public synchronized int getsockopt(long handle, int level, int name, long value, long valueBytes) {
        return options.get(socket(handle), level, name, value);
    }

    @Override
    public synchronized int shutdown(long handle, int how) {
        ModelSocket socket = usableSocket(handle);
        socket.outputEnded = true;
        return socket.reset ? -WSAECONNRESET : 0;
    }

    @Override
    public synchronized int WSAIoctl(long handle, int code, long in, int inBytes, long out, int outBytes) {
        return options.ioctl(socket(handle), code, in, inBytes);
    }

    @Override
    public synchronized int AcceptEx(long listener, long blank, long addresses, int addressBytes, long overlapped) {
        require(socket(blank).local == null && socket(blank).peer == null, "AcceptEx needs a fresh socket");
        require(socket(blank).family == socket(listener).family, "AcceptEx needs a socket of the listener's family");
        require(addressBytes >= SockAddr.IPV6_BYTES + 16, "an address slot is too small");
        if (isShort()) {
            return -WSAENOBUFS;
        }
        if (tcp.dropLeaver(socket(listener))) {
            return -WSAECONNRESET;
        }
        var accept = new ModelOperation(memory, socket(listener), overlapped);
        accept.borrow(addresses, 2 * addressBytes, true);
        accept.blank = socket(blank);
        socket(listener).accepts.add(accept);
        return tcp.acceptAtOnce(socket(listener)) ? 0 : -WSA_IO_PENDING;
    }

    @Override
    public synchronized int ConnectEx(long handle, long struct, int addressBytes, long overlapped) {
        ModelSocket socket = socket(handle);
        require(socket.local != null, "ConnectEx needs a bound socket");
        socket.remote = readAddress(socket, struct);
        socket.connecting = new ModelOperation(memory, socket, overlapped);
        socket.connecting.borrow(struct, addressBytes, false);
        return -WSA_IO_PENDING;
    }

    @Override
    public synchronized int WSASend(long handle, long buffers, int bufferCount, long overlapped) {
        ModelSocket socket = usableSocket(handle);
        require(socket.peer != null && !socket.outputEnded, "WSASend before the connect, or after the shutdown");
        if (socket.reset || isShort()) {
            return socket.reset ? -WSAECONNRESET : -WSAENOBUFS;
        }
        var send = new ModelOperation(memory, socket, overlapped);
        send.borrowBuffers(buffers, bufferCount, false);
        return tcp.send(send) ? 0 : -WSA_IO_PENDING;
    }

    @Override
    public synchronized int WSARecv(long handle, long buffers, int bufferCount, long flags, long overlapped) {
        ModelSocket socket = usableSocket(handle);
        require(socket.peer != null, "WSARecv before the connect");
        if (socket.reset || isShort()) {
            return socket.reset ? -WSAECONNRESET : -WSAENOBUFS;
        }
        var receive = new ModelOperation(memory, socket, overlapped);
        receive.borrowBuffers(buffers, bufferCount, true);
        receive.waitsToFill = (RawMemory.getInt(flags) & MSG_PUSH_IMMEDIATE) == 0;
        socket.receives.add(receive);
        tcp.receiveBuffered(socket);
        return socket.receives.isEmpty() ? 0 : -WSA_IO_PENDING;
    }

    @Override
    public synchronized int WSASendMsg(long handle, long message, long overlapped) {
        int error = sendErrors.isEmpty() ? 0 : sendErrors.remove();
        return error != 0 ? -error : udp.send(socket(handle), message, overlapped);
    }

    @Override
    public synchronized int WSARecvMsg(long handle, long message, long overlapped) {
        return isShort() ? -WSAENOBUFS : udp.receive(socket(handle), message, overlapped);
    }

    @Override
    public synchronized long CreateIoCompletionPort(long handle, long port) {
        if (handle == INVALID_HANDLE) {
            ports.put(++nextPortHandle, new ModelPort());
            return nextPortHandle;
        }
        require(socket(handle).port == null, "a socket stays on one port until it is closed");
        socket(handle).port = ports.get(port);
        return port;
    }

    @Override
    public synchronized int GetQueuedCompletionStatusEx(long port, long entries, int entriesMax, int timeoutMs) {
        clock.onWait(timeoutMs);
        if (closingPauseMs > 0 && sockets.isEmpty()) {
            pause(closingPauseMs);
            closingPauseMs = 0;
        }
        if (!stepNetwork() && ports.get(port).packets.isEmpty() && timeoutMs > 0) {
            // The alarm never fires, so a short wait stands for it.
            pause(timeoutMs < 100 ? 1 : timeoutMs);
        }
        return ports.get(port).dequeue(random, entries, entriesMax);
    }

    @SuppressWarnings("WaitNotInLoop") // A port's wait may end early.
    private synchronized void pause(int timeoutMs) {
        try {
            wait(timeoutMs);
        } catch (InterruptedException interrupted) {
            throw new AssertionError(interrupted);
        }
    }

    private boolean stepNetwork() {
        memory.requireNotFreed();
        lingering.removeIf(socket -> socket.reset || socket.peer.inputEnded);
        boolean moved = false;
        for (ModelSocket socket : Stream.concat(sockets(), lingering.stream()).toList()) {
            socket.cancelForEndedThreads();
            moved |= socket.stream ? tcp.step(socket) : udp.step(socket);
        }
        return moved;
    }

    @Override
    public synchronized boolean PostQueuedCompletionStatus(long port, int transferredBytes, long overlapped) {
        require(ports.containsKey(port), "a packet was posted to a closed port");
        ports.get(port).packets.add(new ModelPort.Packet(overlapped, transferredBytes, null));
        notifyAll();
        return true;
    }

    @Override
    public synchronized void closesocket(long handle) {
        ModelSocket socket = socket(handle);
        sockets.remove(handle);
        socket.closed = true;
        boolean hadPending = socket.failPending(() -> CLOSED_STATUSES[random.nextInt(CLOSED_STATUSES.length)]);
        if (socket.stream) {
            tcp.close(socket, hadPending);
        }
    }

    @Override
    public synchronized void CloseHandle(long port) {
        require(
                ports.remove(port).packets.stream().allMatch(packet -> packet.overlapped() == 0),
                "a port was closed too early");
    }

    @Override
    public int processorCount() {
        return PROCESSOR_COUNT;
    }

    @Override
    public Alarm openAlarm(Runnable action) {
        return clock;
    }
}
