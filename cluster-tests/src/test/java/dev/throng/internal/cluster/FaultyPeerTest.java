package dev.throng.internal.cluster;

import static dev.throng.internal.cluster.MeshScenario.FRONTIER;
import static dev.throng.internal.cluster.MeshScenario.INSIDE;
import static dev.throng.internal.cluster.TalkativeGame.GOLD;
import static dev.throng.internal.cluster.handoff.ClusterCounter.ENTITY_SENT;
import static dev.throng.internal.cluster.handoff.ClusterCounter.MESSAGE_REJECTED;
import static dev.throng.internal.cluster.handoff.ClusterCounter.PLAYER_SENT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.throng.game.Atlas;
import dev.throng.game.Entity;
import dev.throng.internal.cluster.handoff.ClusterCounter;
import dev.throng.internal.cluster.handoff.ClusterMessages;
import dev.throng.internal.cluster.handoff.MalformedMessageException;
import dev.throng.internal.cluster.mesh.ServerMesh;
import dev.throng.internal.protocol.world.WorldProtocol;
import dev.throng.internal.server.shared.transfer.GroupMessage;
import dev.throng.net.Channel;
import dev.throng.net.Message;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The west sends what no sound server would, of the sorts that {@link MeshFuzzer} has found. The east must carry on. */
class FaultyPeerTest {
    private final MeshScenario scenario = new MeshScenario(false);
    private final SimulatedCluster cluster = scenario.cluster;
    private final SimulatedNode west = scenario.west;
    private final SimulatedNode east = scenario.east;
    private final TalkativeGame game = MeshScenario.gameOf(west);

    @BeforeEach
    void expectRejections() {
        cluster.onRejected = cause -> assertThat(cause).isInstanceOf(MalformedMessageException.class);
    }

    @AfterEach
    void nobodyElseHasSuffered() {
        try (scenario) {
            cluster.runTicks(10);
            assertThat(scenario.bystanders).extracting(player -> player.ending).containsOnlyNulls();
        }
    }

    @Test
    void eachMalformedMessageIsCountedAndEndsItsConnectionAndTheGhostsComeBack() {
        long id = west.world().scene().spawn(game.horse, FRONTIER - INSIDE, 0).id();
        List<byte[]> malformed = new ArrayList<>();
        IntStream.range(0, 16).forEach(kind -> malformed.add(new byte[] {(byte) kind}));
        malformed.add(groupMessage(9, new byte[1]));
        malformed.add(groupMessage(Channel.UNRELIABLE.id(), new byte[2000]));
        malformed.add(groupMessage(Channel.ORDERED.id(), new byte[20_000]));
        malformed.add(groupMessage(WorldProtocol.ORDERED.id(), new byte[] {WorldProtocol.EVENT, 0}));

        for (int i = 0; i < malformed.size(); i++) {
            ServerMesh.Pipe pipe = west.node.pipeTo(east.node.number());
            pipe.send(malformed.get(i));
            cluster.runTicks(3);

            assertThat(east.countOf(MESSAGE_REJECTED)).isEqualTo(i + 1);
            assertThat(west.node.pipeTo(east.node.number())).isNotNull().isNotSameAs(pipe);
        }
        cluster.runTicks(3);
        assertThat(east.world().scene().get(id).isGhost()).isTrue();
    }

    @Test
    @Tag("slow")
    void aPlayerWhoseHandoffIsCutShortLeavesNoAvatarAndCanLogInAgain() {
        SimulatedPlayer player = cluster.join(2, west);
        long id = player.id();
        cutShortAfter(PLAYER_SENT);

        player.avatar().jumpTo(FRONTIER + INSIDE, 0);
        cluster.runUntil(() -> player.ending != null);

        assertThat(east.countOf(MESSAGE_REJECTED)).isOne();
        assertThat(cluster.ownerOf(id)).isEmpty();
        cluster.join(2, west).moveTo(FRONTIER + INSIDE, 0, east);
    }

    @Test
    @Tag("slow")
    void noHalfOfAnEntityStays() {
        Entity horse = west.world().scene().spawn(game.horse, FRONTIER - INSIDE, 0);
        long id = horse.id();
        cluster.runTicks(5);
        cutShortAfter(ENTITY_SENT);

        horse.jumpTo(FRONTIER + INSIDE, 0);
        cluster.runTicks(20);

        assertThat(east.countOf(MESSAGE_REJECTED)).isOne();
        assertThat(east.world().scene().find(id)).isNull();
    }

    @Test
    @Tag("slow")
    void aPersistentEntityWhoseHandoffIsCutShortComesBackFromItsRow() {
        Entity chest = west.world().scene().spawn(game.chest, FRONTIER - INSIDE, 0);
        chest.set(GOLD, 77);
        cluster.runTicks(40);
        cutShortAfter(ENTITY_SENT);

        chest.jumpTo(FRONTIER + INSIDE, 0);
        cluster.runUntil(() -> east.countOf(MESSAGE_REJECTED) == 1);
        cluster.run(Duration.ofSeconds(60));

        assertThat(cluster.machines.stream().flatMap(server -> server.world().scene().all(game.chest).stream()))
                .singleElement()
                .matches(found -> found.get(GOLD) == 77);
    }

    @Test
    @Tag("slow")
    void anEntityThatIsHandedOffTwiceKeepsItsState() {
        Entity horse = west.world().scene().spawn(game.horse, FRONTIER - INSIDE, 0);
        long id = horse.id();
        cluster.runTicks(5);
        List<byte[]> sent = new ArrayList<>();
        cluster.tap = message -> {
            sent.add(message);
            return message;
        };
        horse.jumpTo(FRONTIER + INSIDE, 0);
        cluster.runUntil(() -> east.own(id) != null);
        east.own(id).set(GOLD, 5);

        west.node.pipeTo(east.node.number()).send(sent.getFirst());
        cluster.runTicks(3);

        assertThat(east.countOf(MESSAGE_REJECTED)).isOne();
        assertThat(east.own(id).get(GOLD)).isEqualTo(5);
    }

    @Test
    @Tag("slow")
    void aReceiptForMoreTellsThanWereSentIsRejected() {
        cluster.tap = message -> {
            // A receipt has 3 in the three bits after its kind and id. Its count comes next.
            if (message[0] == ClusterMessages.LOOKUP && (message[9] & 7) == 3) {
                message[10] = 1;
            }
            return message;
        };
        List<Atlas.TellOutcome> outcomes = new ArrayList<>();

        east.world().atlas().tell(scenario.bystanders.getFirst().clientId, new byte[1], outcomes::add);
        cluster.runUntil(() -> !outcomes.isEmpty());

        assertThat(east.countOf(MESSAGE_REJECTED)).isOne();
        assertThat(outcomes).containsExactly(Atlas.TellOutcome.UNKNOWN);
    }

    /** Takes the last bytes off the west's first message after the counter has risen. */
    private void cutShortAfter(ClusterCounter counter) {
        long before = west.countOf(counter);
        cluster.tap = message -> {
            if (west.countOf(counter) == before) {
                return message;
            }
            cluster.tap = whole -> whole;
            return Arrays.copyOf(message, message.length - 4);
        };
    }

    private static byte[] groupMessage(int channel, byte[] bytes) {
        return ClusterMessages.write(new GroupMessage("guild", channel, Message.of(bytes)));
    }
}
