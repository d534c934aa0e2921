package dev.throng.internal.load.client;

import dev.throng.internal.protocol.client.ClientConnection;
import dev.throng.internal.protocol.wire.ConnectToken;
import dev.throng.net.Channel;
import dev.throng.net.EndReason;
import dev.throng.net.Ending;
import dev.throng.net.Message;
import java.io.IOException;

/** A client with a real connection. */
abstract sealed class SecureClient extends Client implements ClientConnection.Listener permits PingClient, BotClient {
    private static final Message NO_HEADER = new Message();

    final DriverCarrier carrier;
    final ClientConnection connection;
    private final SecureFleet fleet;

    SecureClient(int index, Station station, Watcher watcher, SecureFleet fleet, ConnectToken token)
            throws IOException {
        super(index, station, watcher);
        this.fleet = fleet;
        carrier = DriverCarrier.open(station, index);
        connection = fleet.connect(token, carrier, this);
        carrier.attach(connection, this);
    }

    /** Queues a message, and returns whether there was room. */
    abstract boolean tryQueue(long number);

    public final boolean trySend(Channel channel, Message message) {
        connection.flush();
        return connection.trySend(channel, NO_HEADER, message, station.nowNs());
    }

    @Override
    public final void probe() {
        connection.flush();
    }

    /** It goes at once, or it would queue here and not show as the generator's lag. */
    @Override
    final void send(long number, long nowNs) {
        if (tryQueue(number)) {
            ledger.onSent(number, nowNs);
        }
        fleet.runTasks();
    }

    @Override
    void close() {
        carrier.readOnArrival();
        connection.close(new Ending(EndReason.LEFT));
    }

    @Override
    public final void onEnded(Ending ending) {
        onFailed(ending);
    }
}
