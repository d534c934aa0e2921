package dev.throng.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.throng.client.Mirror;
import dev.throng.net.Message;
import dev.throng.world.Pose;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.Map;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;

/** The manual's examples of orientations, attachments and stopping distances, as the Java client reads them. */
class MotionWireTest {
    private final DetachedMirror client = new DetachedMirror(MotionExamples.SCHEMA);
    private final Mirror world = client.session.mirror();

    @Test
    void theManualHasTheseBytes() throws IOException {
        Path page = Path.of(System.getProperty("throng.root"), "docs/reference/replication-protocol.md");
        String manual = Files.readString(page).replaceAll("\\s", "");
        Map<String, byte[]> examples = Map.of(
                "motion-schema", MotionExamples.SCHEMA,
                "mounted", MotionExamples.MOUNTED,
                "dismounted", MotionExamples.DISMOUNTED);

        SoftAssertions.assertSoftly(softly -> examples.forEach((name, bytes) -> {
            String block = "```" + name + HexFormat.of().formatHex(bytes) + "```";
            softly.assertThat(manual.contains(block)).as(block).isTrue();
        }));
    }

    @Test
    void theEntitiesAreWhereTheManualSays() {
        client.session.onSnapshot(Message.of(MotionExamples.MOUNTED), 0, client);

        assertAt(world.find(8).estimate(140), 14, 1.8186, -0.8323);
        assertAt(world.find(9).estimate(140), 11, 0, 0);
        assertThat(world.find(8).parentId()).isEqualTo(7);

        client.session.onSnapshot(Message.of(MotionExamples.DISMOUNTED), 0, client);

        assertAt(world.find(8).estimate(140), 10, 0, 0);
        assertThat(world.find(8).parentId()).isZero();
    }

    @Test
    void aCycleOfAttachmentsCanBeDrawn() {
        client.session.onSnapshot(Message.of(MotionExamples.cycle()), 0, client);

        assertThat(client.look()).isEqualTo(2);
        assertThat(client.endings).isEmpty();
    }

    private static void assertAt(Pose pose, double x, double y, double z) {
        assertThat(new double[] {pose.x(), pose.y(), pose.z()}).containsExactly(new double[] {x, y, z}, within(1e-4));
    }
}
