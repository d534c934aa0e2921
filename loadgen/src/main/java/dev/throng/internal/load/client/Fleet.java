package dev.throng.internal.load.client;

import dev.throng.internal.load.plan.Scenario;
import java.io.IOException;

/** Makes one thread's clients, and does what they need besides sending. */
public sealed interface Fleet permits EchoFleet, SecureFleet {
    /** Clients that log in count their ids from the first of the whole run. */
    static Fleet of(Station station, long firstClientId) {
        return switch (station.plan().scenario()) {
            case Scenario.Echo _ -> new EchoFleet(station);
            case Scenario.Secure secure -> new SecureFleet(station, secure, firstClientId);
        };
    }

    /** The generation is how many have had this index before. */
    Client open(int index, int generation, Client.Watcher watcher) throws IOException;

    /** Does what is due, and waits at most so long for the sockets. */
    void poll(long timeoutNs);

    /** How many overdue messages go before the sockets are read again. */
    int sendsPerTurnMax();

    /** Gives the clients that were closed a moment to say so. */
    default void awaitClosing() {}
}
