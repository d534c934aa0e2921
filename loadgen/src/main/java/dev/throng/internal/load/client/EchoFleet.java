package dev.throng.internal.load.client;

import java.io.IOException;

/** Clients with nothing but a socket. */
record EchoFleet(Station station) implements Fleet {
    @Override
    public Client open(int index, int generation, Client.Watcher watcher) throws IOException {
        return switch (station.plan().transport()) {
            case TCP -> new TcpEchoClient(index, station, watcher);
            case UDP -> new UdpEchoClient(index, station, watcher);
        };
    }

    @Override
    public void poll(long timeoutNs) {
        station.driver().poll(timeoutNs);
    }

    @Override
    public int sendsPerTurnMax() {
        return 64;
    }
}
