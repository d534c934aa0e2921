package dev.throng.internal.io.nio;

import dev.throng.internal.io.AcceptedSocket;
import dev.throng.internal.io.DriverSettings;
import dev.throng.internal.io.PortBinding;
import dev.throng.internal.io.SocketAddressBuffer;
import dev.throng.internal.io.SocketDriverGroup;
import dev.throng.internal.io.UdpSocket;
import dev.throng.internal.io.common.BaseDriverGroup;
import dev.throng.internal.io.common.CloseOnFailure;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.channels.DatagramChannel;
import java.nio.channels.SelectionKey;
import java.nio.channels.ServerSocketChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Drivers on selectors. The first accepts TCP and receives UDP for all, and each sends on the one UDP channel. */
public final class NioDriverGroup extends BaseDriverGroup<NioDriver> {
    private static final int BACKLOG = 65_535;

    private NioDriverGroup() {}

    public static SocketDriverGroup open(int driverCount, DriverSettings settings) throws IOException {
        var group = new NioDriverGroup();
        return group.open(driverCount, () -> new NioDriver(settings, group.arena));
    }

    @Override
    protected PortBinding bindOnce(InetSocketAddress address, Consumer<AcceptedSocket> acceptor) throws IOException {
        NioDriver first = drivers.getFirst();
        try (var rollback = new CloseOnFailure()) {
            var listener = NioChannels.open(address, ServerSocketChannel::open, rollback);
            listener.bind(address, BACKLOG);
            var bound = (InetSocketAddress) listener.getLocalAddress();
            var udp = NioChannels.open(address, DatagramChannel::open, rollback);
            udp.setOption(StandardSocketOptions.SO_RCVBUF, first.settings.udpReceiveBufferBytes());
            udp.setOption(StandardSocketOptions.SO_SNDBUF, first.settings.udpSendBufferBytes());
            udp.bind(bound);

            first.registerBound(new NioListener(first, first.watch(listener, SelectionKey.OP_ACCEPT), acceptor));
            List<UdpSocket> udpSockets = new ArrayList<>();
            for (NioDriver driver : drivers) {
                SelectionKey key = driver.watch(udp, udpSockets.isEmpty() ? SelectionKey.OP_READ : 0);
                udpSockets.add(
                        driver.registerBound(new NioUdpSocket(driver, key, SocketAddressBuffer.of(bound), false)));
            }
            int receiveBytes = udp.getOption(StandardSocketOptions.SO_RCVBUF);
            int sendBytes = udp.getOption(StandardSocketOptions.SO_SNDBUF);
            rollback.commit();
            return new PortBinding(bound, udpSockets, drivers.size() == 1, false, receiveBytes, sendBytes);
        }
    }

    @Override
    public void close() {
        closeSockets();
        drivers.forEach(NioDriver::close);
        drivers.clear();
        arena.close();
    }
}
