package dev.throng.testkit.scenarios;

import dev.throng.testkit.Network;
import dev.throng.testkit.SimulatedLogin;
import java.util.Locale;
import java.util.stream.Stream;

/** The clients that are held to the scenarios. */
enum ClientKind {
    JAVA,
    C;

    /** Both, unless {@code -Dthrong.client} names one. */
    static Stream<ClientKind> selected() {
        String name = System.getProperty("throng.client");
        return name == null ? Stream.of(values()) : Stream.of(valueOf(name.toUpperCase(Locale.ROOT)));
    }

    ScenarioClient connect(SimulatedLogin login, Network network) {
        return switch (this) {
            case JAVA -> new JavaClient(login, network);
            case C -> new CClient(login, network);
        };
    }
}
