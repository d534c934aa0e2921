package dev.throng.internal.io.windows;

import static dev.throng.internal.io.windows.WindowsAbi.IPPROTO_IP;
import static dev.throng.internal.io.windows.WindowsAbi.IPPROTO_IPV6;
import static dev.throng.internal.io.windows.WindowsAbi.IPV6_PKTINFO;
import static dev.throng.internal.io.windows.WindowsAbi.IP_PKTINFO;
import static dev.throng.internal.io.windows.WindowsAbi.STATUS_BUFFER_OVERFLOW;
import static dev.throng.internal.io.windows.WindowsAbi.STATUS_CONNECTION_REFUSED;
import static dev.throng.internal.io.windows.WindowsAbi.STATUS_CONNECTION_RESET;
import static dev.throng.internal.io.windows.WindowsAbi.STATUS_HOPLIMIT_EXCEEDED;
import static dev.throng.internal.io.windows.WindowsAbi.STATUS_HOST_UNREACHABLE;
import static dev.throng.internal.io.windows.WindowsAbi.STATUS_NETWORK_UNREACHABLE;
import static dev.throng.internal.io.windows.WindowsAbi.STATUS_PORT_UNREACHABLE;
import static dev.throng.internal.io.windows.WindowsAbi.STATUS_PROTOCOL_UNREACHABLE;
import static dev.throng.internal.io.windows.WindowsAbi.STATUS_SUCCESS;
import static dev.throng.internal.io.windows.WindowsAbi.WSAECONNREFUSED;
import static dev.throng.internal.io.windows.WindowsAbi.WSAECONNRESET;
import static dev.throng.internal.io.windows.WindowsAbi.WSAEHOSTUNREACH;
import static dev.throng.internal.io.windows.WindowsAbi.WSAEMSGSIZE;
import static dev.throng.internal.io.windows.WindowsAbi.WSAENETRESET;
import static dev.throng.internal.io.windows.WindowsAbi.WSAENETUNREACH;

import dev.throng.internal.io.DatagramRoute;
import dev.throng.internal.io.IoFault;
import dev.throng.internal.io.SocketAddressBuffer;
import dev.throng.internal.io.common.BaseUdpSocket;
import dev.throng.internal.io.common.ControlMessages;
import dev.throng.internal.io.common.SockAddr;
import dev.throng.internal.io.windows.WindowsAbi.IN6_PKTINFO;
import dev.throng.internal.io.windows.WindowsAbi.IN_PKTINFO;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** A UDP socket on a completion port. It keeps receives posted, whatever error any one of them ends with. */
final class IocpUdpSocket extends BaseUdpSocket implements OverlappedOperation.Owner {
    enum Role {
        CONNECTED,
        /** For multicast and broadcast. */
        MULTICAST,
        /** One of a binding's sockets. Several drivers may send on it, so their group closes the handle. */
        LISTENING,
        /** Another driver's listening socket, used only to send. That driver passes the completions on to ours. */
        BORROWED
    }

    private static final int CONNECTED_RECEIVES = 2;
    private static final int BUFFERED_RECEIVES = 256;

    /** With no receive buffer, a datagram that finds no receive posted is lost. */
    private static final int UNBUFFERED_RECEIVES = 1024;

    private final IocpDriver driver;
    final long handle;
    private final Role role;
    private final int receivesWanted;
    private final DatagramRoute route = new DatagramRoute();
    private int receiveCount;
    private int sendCount;

    IocpUdpSocket(IocpDriver driver, long handle, SocketAddressBuffer local, Role role) {
        super(driver, local, role == Role.CONNECTED, driver.sockets.hasSegmentOffload(handle));
        this.driver = driver;
        this.handle = handle;
        this.role = role;
        receivesWanted = switch (role) {
            case CONNECTED -> CONNECTED_RECEIVES;
            case MULTICAST, LISTENING ->
                driver.settings.udpReceiveBufferBytes() == 0 ? UNBUFFERED_RECEIVES : BUFFERED_RECEIVES;
            case BORROWED -> 0;
        };
    }

    @Override
    protected void enqueue(@Nullable DatagramRoute to, MemorySegment buffer, long offset, int lengthBytes) {
        driver.datagramSender.add(this, to, buffer, offset, lengthBytes);
    }

    @Override
    protected void flush() {
        driver.datagramSender.flush();
    }

    @Override
    protected boolean trySendNow(@Nullable DatagramRoute to, MemorySegment buffer, int lengthBytes) {
        return driver.datagramSender.trySendAlone(this, to, buffer, lengthBytes);
    }

    @Override
    protected void receiveMore() {
        for (int attemptsLeft = receivesWanted - receiveCount; attemptsLeft > 0 && !isBackingOff(); attemptsLeft--) {
            postReceive();
        }
    }

    private void postReceive() {
        OverlappedOperation receive = driver.operations.tryTake(OverlappedOperation.Kind.RECEIVE);
        if (receive == null) {
            backOff();
            return;
        }
        receive.usePayload(DATAGRAM_BYTES_MAX);
        long message =
                receive.prepareMessage(SockAddr.IPV6_BYTES, local.isWildcard() ? OverlappedOperation.CONTROL_BYTES : 0);
        int result = driver.winsock.WSARecvMsg(handle, message, receive.overlapped());
        // Truncation is a warning and not an error, so an immediate WSAEMSGSIZE still brings a packet.
        if (driver.operations.onPosted(receive, this, WsaError.isPosted(result) || result == -WSAEMSGSIZE)) {
            receiveCount++;
        } else {
            boolean portClosed = result == -WSAECONNRESET || result == -WSAECONNREFUSED;
            boolean pathFailed = result == -WSAENETRESET || result == -WSAENETUNREACH || result == -WSAEHOSTUNREACH;
            onReceiveFailed(portClosed, pathFailed);
        }
    }

    @Override
    public void onCompleted(OverlappedOperation operation) {
        if (operation.kind != OverlappedOperation.Kind.RECEIVE) {
            driver.datagramSender.onCompleted(this, operation);
            if (--sendCount == 0 && !isOpen()) {
                driver.closingSockets.closeIfWaiting(this);
            }
            return;
        }
        receiveCount--;
        schedule();
        if (isOpen()) {
            switch (operation.status) {
                case STATUS_SUCCESS -> deliver(operation);
                case STATUS_BUFFER_OVERFLOW -> count(IoFault.DATAGRAM_TOO_LARGE);
                default -> onReceiveFailed(isPortClosed(operation.status), isPathFailure(operation.status));
            }
        }
        driver.operations.recycle(operation);
    }

    private void deliver(OverlappedOperation receive) {
        SockAddr.read(receive.addresses(), route.remote());
        route.local().set(local);
        long end = local.isWildcard() ? receive.controlEnd() : receive.control();
        for (long cmsg = receive.control(); ControlMessages.fits(cmsg, end); cmsg = ControlMessages.next(cmsg)) {
            long info = cmsg + ControlMessages.DATA_OFFSET;
            if (ControlMessages.is(cmsg, IPPROTO_IP, IP_PKTINFO)) {
                SockAddr.readIpv4(info + IN_PKTINFO.ipi_addr, local.port(), route.local());
            } else if (ControlMessages.is(cmsg, IPPROTO_IPV6, IPV6_PKTINFO)) {
                SockAddr.readIpv6(info + IN6_PKTINFO.ipi6_addr, local.port(), 0, route.local());
            }
        }
        onDatagram(route, System.nanoTime(), receive.payload, 0, receive.transferredBytes);
    }

    /** An ICMP error concerns one datagram that we sent. Anything else may last, and would spin without a pause. */
    private void onReceiveFailed(boolean portClosed, boolean pathFailed) {
        if (portClosed && isConnected()) {
            onUnreachable();
            return;
        }
        count(IoFault.RECEIVE_FAILED);
        if (portClosed || pathFailed) {
            schedule();
        } else {
            backOff();
        }
    }

    /** Windows reports the first status, and Wine the other two. */
    static boolean isPortClosed(int status) {
        return status == STATUS_PORT_UNREACHABLE
                || status == STATUS_CONNECTION_REFUSED
                || status == STATUS_CONNECTION_RESET;
    }

    private static boolean isPathFailure(int status) {
        return status == STATUS_HOPLIMIT_EXCEEDED
                || status == STATUS_NETWORK_UNREACHABLE
                || status == STATUS_HOST_UNREACHABLE
                || status == STATUS_PROTOCOL_UNREACHABLE;
    }

    /** A multicast socket closes at once: its sends are buffered, and its port may be wanted again right away. */
    @Override
    protected void closeFlushed() {
        if (role == Role.CONNECTED && sendCount > 0) {
            driver.closingSockets.add(this);
        } else if (role == Role.CONNECTED || role == Role.MULTICAST) {
            driver.winsock.closesocket(handle);
        }
    }

    /** Sends own their memory, so only receives hold a closed socket back. */
    @Override
    protected boolean isBusy() {
        return receiveCount > 0;
    }

    void onSendPosted() {
        sendCount++;
    }
}
