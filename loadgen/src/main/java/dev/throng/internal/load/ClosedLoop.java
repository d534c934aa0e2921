package dev.throng.internal.load;

import dev.throng.internal.load.client.Client;
import dev.throng.internal.load.client.Station;
import dev.throng.internal.protocol.channel.Time;
import java.util.ArrayDeque;

/** Keeps so many messages in flight for each client. A stall is then charged to those few alone. */
final class ClosedLoop implements Pace {
    private final Station station;
    private final int inFlight;
    private final int sendsPerTurnMax;

    /** A client, once for each message that it may send. */
    private final ArrayDeque<Client> ready = new ArrayDeque<>();

    ClosedLoop(Station station, int inFlight, int sendsPerTurnMax) {
        this.station = station;
        this.inFlight = inFlight;
        this.sendsPerTurnMax = sendsPerTurnMax;
    }

    @Override
    public long sendDue(Crowd crowd) {
        for (int i = 0; i < sendsPerTurnMax && !ready.isEmpty(); i++) {
            long nowNs = station.timetable().nowNs();
            if (nowNs >= station.timetable().startNs()) {
                station.ledger().startMeasuring();
            }
            Client client = ready.remove();
            if (client.state() == Client.State.CONNECTED) {
                client.issue(nowNs, nowNs);
            }
        }
        return ready.isEmpty() ? Time.NEVER : station.timetable().nowNs();
    }

    @Override
    public boolean isOver(long nowNs) {
        return nowNs >= station.timetable().endNs();
    }

    @Override
    public void onConnected(Client client) {
        for (int i = 0; i < inFlight; i++) {
            ready.add(client);
        }
    }

    @Override
    public void onSettled(Client client) {
        ready.add(client);
    }
}
