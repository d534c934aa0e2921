package dev.throng.testkit;

import static dev.throng.testkit.ListExamples.BAG;
import static dev.throng.testkit.ListExamples.CHANGED_ROW;
import static dev.throng.testkit.ListExamples.FIRST_FRAGMENT;
import static dev.throng.testkit.ListExamples.ITEM;
import static dev.throng.testkit.ListExamples.NAME;
import static dev.throng.testkit.ListExamples.NOTE;
import static dev.throng.testkit.ListExamples.SECOND_FRAGMENT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.throng.client.RemoteEntity;
import dev.throng.net.EndReason;
import dev.throng.net.Ending;
import dev.throng.net.Message;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

/** The Java client's reading of {@link ListExamples}. */
class ListWireTest {
    @Test
    void theManualHasTheseExamples() throws IOException {
        Path page = Path.of(System.getProperty("throng.root"), "docs/reference/replication-protocol.md");
        String manual = Files.readString(page).replaceAll("\\s", "");
        Map.of(
                        "list-schema", ListExamples.SCHEMA,
                        "first-fragment", FIRST_FRAGMENT,
                        "second-fragment", SECOND_FRAGMENT,
                        "changed-row", CHANGED_ROW,
                        "list-event", ListExamples.EVENT)
                .forEach((name, bytes) -> {
                    String block = "```" + name + HexFormat.of().formatHex(bytes) + "```";
                    assertThat(manual.contains(block)).as(block).isTrue();
                });
    }

    @Test
    void anOvertakenFragmentStillCompletesItsDelta() {
        var client = new DetachedMirror(ListExamples.SCHEMA);
        client.session.onSnapshot(Message.of(SECOND_FRAGMENT), 0, client);
        assertThat(client.look()).isZero();
        client.session.onSnapshot(Message.of(FIRST_FRAGMENT), 0, client);
        client.session.onSnapshot(Message.of(CHANGED_ROW), 0, client);

        RemoteEntity chest = client.session.mirror().find(7);
        assertThat(chest.size(BAG)).isEqualTo(3);
        assertThat(chest.row(BAG, 1).get(NAME)).isEqualTo("axe");
        assertThat(chest.row(BAG, 2).get(ITEM)).isEqualTo(9);
        assertThat(chest.get(NOTE))
                .hasSize(ListExamples.NOTE_BYTES)
                .startsWith(0, 1)
                .endsWith(62, 63);
    }

    @Test
    void noGarbledDeltaMakesAMirrorThrowOrShowAValueOutOfRange() {
        var random = new SplittableRandom(1);
        var endings = new ArrayList<Ending>();
        int entityCount = 0;
        for (int run = 0; run < 3000; run++) {
            var client = new DetachedMirror(ListExamples.SCHEMA);
            for (byte[] snapshot : List.of(FIRST_FRAGMENT, SECOND_FRAGMENT, CHANGED_ROW)) {
                byte[] garbled = snapshot.clone();
                garbled[random.nextInt(garbled.length)] ^= (byte) (random.nextInt(2) << random.nextInt(8));
                client.session.onSnapshot(Message.of(garbled), 0, client);
                entityCount += client.look();
            }
            endings.addAll(client.endings);
        }
        assertThat(entityCount).isGreaterThan(1000);
        assertThat(endings).extracting(Ending::reason).containsOnly(EndReason.PROTOCOL_ERROR);
    }
}
