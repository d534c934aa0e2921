package dev.throng.internal.load.client;

import static java.util.Objects.requireNonNull;

import dev.throng.internal.io.CloseReason;
import dev.throng.internal.io.Route;
import dev.throng.internal.io.TcpHandler;
import dev.throng.internal.io.TcpSocket;
import dev.throng.internal.io.UdpHandler;
import dev.throng.internal.io.UdpSocket;
import dev.throng.internal.load.ledger.Count;
import dev.throng.internal.protocol.client.ClientConnection;
import dev.throng.internal.protocol.wire.Carrier;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** One client's socket on a native driver, as the protocol sees it. It counts what comes down. */
final class DriverCarrier implements Carrier, TcpHandler, UdpHandler {
    private final @Nullable TcpSocket tcp;
    private final @Nullable UdpSocket udp;
    private final Station station;
    private @Nullable ClientConnection connection;
    private @Nullable Client client;
    private long arrivalNs;
    private boolean isOnDemand;

    private DriverCarrier(@Nullable TcpSocket tcp, @Nullable UdpSocket udp, Station station) {
        this.tcp = tcp;
        this.udp = udp;
        this.station = station;
    }

    static DriverCarrier open(Station station, int index) throws IOException {
        return switch (station.plan().transport()) {
            case TCP -> new DriverCarrier(station.connect(index), null, station);
            case UDP -> new DriverCarrier(null, station.dial(index), station);
        };
    }

    /** Of what is being read: by the kernel's clock, where it tells. */
    long arrivalNs() {
        return arrivalNs;
    }

    /** Leaves what arrives for {@link #readIfOnDemand}, if its time of arrival is kept. */
    void readOnDemand() {
        isOnDemand = udp != null && udp.tryReadOnDemand();
    }

    void readIfOnDemand() {
        if (isOnDemand) {
            requireNonNull(udp).read();
        }
    }

    void readOnArrival() {
        if (isOnDemand) {
            isOnDemand = false;
            requireNonNull(udp).readOnArrival();
        }
    }

    void attach(ClientConnection owner, Client user) {
        client = user;
        connection = owner;
        if (tcp != null) {
            tcp.attach(this);
        } else {
            requireNonNull(udp).attach(this);
        }
    }

    @Override
    public boolean isStream() {
        return tcp != null;
    }

    @Override
    public boolean hasRoom() {
        return tcp == null || tcp.sendRoom() > 0;
    }

    @Override
    public void send(MemorySegment buffer, long offset, int lengthBytes) {
        if (tcp == null) {
            requireNonNull(udp).send(null, buffer, offset, lengthBytes);
        } else if (!tcp.trySend(buffer, offset, lengthBytes)) {
            tcp.abort();
        }
    }

    /** The server ends a stream when it has read the reason. Then the port lingers there, and not among ours. */
    @Override
    public void close() {
        if (udp != null) {
            udp.close();
        }
    }

    @Override
    public void abort() {
        close();
        onEndOfStream();
    }

    @Override
    public void onDatagram(Route route, long nanoTime, MemorySegment buffer, long offset, int lengthBytes) {
        onArrival(station.timetable().of(nanoTime), lengthBytes);
        requireNonNull(connection).onDatagram(this, buffer, offset, lengthBytes, arrivalNs, station.nowNs());
    }

    @Override
    public void onReceived(MemorySegment buffer, long offset, int lengthBytes) {
        onArrival(station.nowNs(), lengthBytes);
        requireNonNull(connection).onStreamBytes(this, buffer, offset, lengthBytes, arrivalNs);
    }

    @Override
    public void onUnreachable() {
        requireNonNull(connection).onFailed(this);
    }

    @Override
    public void onEndOfStream() {
        if (tcp != null) {
            tcp.abort();
        }
    }

    @Override
    public void onClosed(CloseReason reason) {
        onUnreachable();
    }

    private void onArrival(long timeNs, int lengthBytes) {
        arrivalNs = timeNs;
        if (station.timetable().isMeasuring(timeNs) && requireNonNull(client).state() == Client.State.CONNECTED) {
            station.tally().counts.add(Count.DOWN_BYTES, station.plan().wireBytes(lengthBytes));
        }
    }
}
