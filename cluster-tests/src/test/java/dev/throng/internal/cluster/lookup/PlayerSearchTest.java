package dev.throng.internal.cluster.lookup;

import static dev.throng.internal.cluster.lookup.PlayerSearch.Verdict.ABSENT;
import static dev.throng.internal.cluster.lookup.PlayerSearch.Verdict.INCOMPLETE;
import static dev.throng.internal.cluster.lookup.PlayerSearch.Verdict.MOVING;
import static org.assertj.core.api.Assertions.assertThat;

import dev.throng.internal.cluster.lookup.LookupMessage.Departure;
import dev.throng.internal.cluster.lookup.LookupMessage.PlayerReport;
import dev.throng.internal.cluster.map.ClusterView;
import dev.throng.internal.server.shared.transfer.PlayerPresence;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

/** Orders of reports that are too rare for the simulator to meet. Servers 1 and 3 are members, and 2 has left. */
class PlayerSearchTest {
    private static final long LEASE_END_NS = 100;

    private final ClusterView view = new ClusterView(1, LEASE_END_NS, 3, new TreeMap<>(), null, Map.of());
    private final PlayerSearch search = new PlayerSearch();

    PlayerSearchTest() {
        view.members().put(1, null);
        view.members().put(3, null);
    }

    /** A round in which server 1 reports a departure, and server 3 a standby connection. */
    private PlayerSearch.Verdict round(Departure departure, long standbyTicket) {
        search.startRound();
        search.add(1, new PlayerReport(0, new PlayerPresence(false, 0), departure));
        assertThat(search.verdict(view, 0)).isEqualTo(INCOMPLETE);
        search.add(3, new PlayerReport(0, new PlayerPresence(false, standbyTicket), Departure.NONE));
        return search.verdict(view, 0);
    }

    @Test
    void aStandbyConnectionAloneIsNoPlayer() {
        assertThat(round(Departure.NONE, 7)).isEqualTo(ABSENT);
        assertThat(search.verdict(view, LEASE_END_NS)).isEqualTo(INCOMPLETE);
    }

    @Test
    void eachNewDepartureTakesAnotherRound() {
        assertThat(round(new Departure(3, 7), 0)).isEqualTo(MOVING);
        assertThat(round(new Departure(3, 8), 0)).isEqualTo(MOVING);
        assertThat(round(new Departure(3, 8), 9)).isEqualTo(ABSENT);
    }

    @Test
    void aPlayerIsOnTheWayWhileTheirStandbyConnectionWaits() {
        round(new Departure(3, 7), 7);

        assertThat(round(new Departure(3, 7), 7)).isEqualTo(MOVING);
        assertThat(round(new Departure(3, 7), 0)).isEqualTo(ABSENT);
    }

    @Test
    void aServerThatIsNotYetKnownMayHaveThePlayerButOneThatHasLeftDoesNot() {
        round(new Departure(4, 7), 0);
        assertThat(round(new Departure(4, 7), 0)).isEqualTo(MOVING);

        round(new Departure(2, 7), 0);
        assertThat(round(new Departure(2, 7), 0)).isEqualTo(ABSENT);
    }
}
