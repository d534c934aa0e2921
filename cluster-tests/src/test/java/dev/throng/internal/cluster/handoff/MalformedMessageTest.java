package dev.throng.internal.cluster.handoff;

import static dev.throng.internal.cluster.handoff.LoneReplicator.HORSE;
import static dev.throng.internal.cluster.handoff.LoneReplicator.RIDER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.throng.game.Entity;
import dev.throng.game.Views;
import dev.throng.internal.protocol.server.Login;
import dev.throng.internal.protocol.world.BitReader;
import dev.throng.internal.protocol.world.BitWriter;
import dev.throng.internal.protocol.world.CompiledSchema;
import dev.throng.internal.protocol.world.WorldProtocol;
import dev.throng.internal.server.shared.frame.ViewSettings;
import dev.throng.internal.server.shared.transfer.HandoffTicket;
import dev.throng.internal.server.shared.transfer.RoutedLogin;
import dev.throng.internal.server.shared.transfer.TopicMessage;
import dev.throng.internal.server.shared.transfer.TransferState;
import dev.throng.internal.server.shared.transfer.WorldAddress;
import dev.throng.internal.server.spi.ClusteredEntity;
import dev.throng.internal.server.spi.SphereArea;
import dev.throng.net.Channel;
import dev.throng.net.Delivery;
import dev.throng.net.Message;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Damaged messages between servers, of the sorts that the fuzz targets look for. */
class MalformedMessageTest {
    private final LoneReplicator sender = new LoneReplicator(1, 2);
    private final LoneReplicator receiver = new LoneReplicator(2, 1);

    @Test
    void theFuzzersSeedsAreAccepted() {
        assertThat(GhostFuzzer.VALID_MESSAGES).hasSizeGreaterThan(5).allMatch(GhostFuzzer::tryApply);
        assertThat(SceneryFuzzer.VALID_MESSAGES).hasSizeGreaterThan(3).allMatch(SceneryFuzzer::tryApply);
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            # A coordinate, a velocity, an orientation, an offset, a goal, a speed and a stopping distance
            11.1, 1e100
            12.1, NaN
            0.6, Infinity
            13.25, NaN
            14.1, 101
            15.1, 0
            16.1, NaN
            """)
    void anEntityWithAnImpossibleNumberIsRefused(double valid, double impossible) {
        Entity horse = sender.scene.spawn(HORSE, 11.1, 0);
        Entity rider = sender.scene.spawn(RIDER, 0, 0);
        Entity hunter = sender.scene.spawn(RIDER, 0, 0);
        sender.tick();
        hunter.setVelocity(12.1, 0);
        hunter.setOrientation(0.6, 0, 0, 0.8);
        rider.attachTo(horse, 13.25, 0, 0);
        horse.travelTo(14.1, 0, 0, 15.1);
        hunter.pursue(horse, 1, 16.1);
        sender.handOff(horse);
        sender.handOff(rider);
        sender.handOff(hunter);
        sender.tick();
        byte[] message = sender.sent.getLast();

        assertThat(new LoneReplicator(2, 1).tryReceive(message)).isTrue();
        assertThat(receiver.tryReceive(replaced(message, valid, impossible))).isFalse();
    }

    @Test
    void aGhostOrAnEntityCannotChangeItsType() {
        var impostor = new LoneReplicator(1, 2);
        Entity rider = impostor.scene.spawn(RIDER, 0, 0);
        assertThat(sender.scene.spawn(HORSE, 0, 0).id()).isEqualTo(rider.id());
        sender.tick();
        impostor.tick();
        impostor.handOff(rider);
        impostor.tick();

        assertThat(receiver.tryReceive(sender.sent.getFirst())).isTrue();
        assertThat(impostor.sent).hasSize(2).noneMatch(receiver::tryReceive);
    }

    @Test
    void aPieceOfSceneryFromOutsideTheMapIsRefused() {
        int tileCount = LoneReplicator.GRID.count();

        assertThat(receiver.tryReceive(despawnIn(tileCount - 1))).isTrue();
        assertThat(receiver.tryReceive(despawnIn(tileCount))).isFalse();
    }

    @Test
    void aLengthThatTheMessageCannotFillAllocatesNothing() {
        BitReader in =
                new BitReader().reset(new BitWriter().golomb(16_000_000, 4).message());

        assertThat(ClusterMessages.readBytes(in).length).isZero();
        assertThat(in.failed()).isTrue();
    }

    @Test
    void anAnnouncementThatIsCutShortIsRefused() {
        byte[] whole = ClusterMessages.write(new TopicMessage("news", new byte[] {1, 2, 3}));

        assertThatThrownBy(() -> ClusterMessages.readAnnouncement(Arrays.copyOf(whole, whole.length - 1)))
                .hasMessageContaining("cannot be read");
    }

    @Test
    void aTextThatIsNotUtf8IsRefused() {
        byte[] message = ClusterMessages.write(new TopicMessage("a", new byte[0]));
        message[2] = (byte) 0xFF;

        assertThatThrownBy(() -> ClusterMessages.readAnnouncement(message)).hasMessageContaining("cannot be read");
    }

    @Test
    void aLoginWhoseTimeoutOverflowsIsRefused() {
        BitWriter out = new BitWriter().bits(7, Long.SIZE).golomb(0, 4).bits(1, Integer.SIZE);
        BitReader in = new BitReader().reset(out.golomb(1L << 31, 4).message());

        TransferStateCodec.readLogin(in);

        assertThat(in.failed()).isTrue();
    }

    private static byte[] despawnIn(int tile) {
        var out = new BitWriter();
        ClusterMessages.start(WorldAddress.ofZone("", ""), 0, 0, out);
        out.bits(ClusterMessages.SCENERY_PIECE, ClusterMessages.KIND_BITS);
        out.bits(SceneryKeys.of(tile, 7), SceneryKeys.BITS).flag(false);
        return ClusterMessages.finish(out);
    }

    @ParameterizedTest
    @CsvSource({"256, 0", "257, 10"})
    void aLoginForWhichNoTokenCanBeMintedIsRefused(int userDataBytes, int timeoutSeconds) {
        var out = new BitWriter();
        TransferStateCodec.write(new Login(7, new byte[userDataBytes], 1, false, timeoutSeconds), out);
        BitReader in = new BitReader().reset(out.message());

        TransferStateCodec.readLogin(in);

        assertThat(in.failed()).isTrue();
    }

    @ParameterizedTest
    @CsvSource({"1, 30, false", "NaN, 30, true", "1, 0, true", "1, Infinity, true"})
    void aPlayerWhoLooksFromNowhereIsRefused(double x, double focus, boolean isRefused) {
        CompiledSchema schema = receiver.scene.schema();
        var transfer = new TransferState(
                new Login(7, new byte[0], 1, false, 10),
                new byte[0],
                Map.of(),
                new TransferState.MirrorProgress(
                        0, 0, 1, 0, 0, 0, new ViewSettings(schema, new Views(50)).clientSchema),
                TransferState.Save.NONE,
                new TransferState.AvatarState(0, List.of(), x, 0, 0, focus),
                List.of());
        var out = new BitWriter();
        TransferStateCodec.write(transfer, /* isToSameRelease= */ true, out);
        BitReader in = new BitReader().reset(out.message());

        TransferStateCodec.read(in, new ClientSchemaCodec(schema));

        assertThat(in.failed()).isEqualTo(isRefused);
    }

    @Test
    void aLoginThatHasSentOnAnUnknownChannelIsRefused() {
        WorldAddress zone = WorldAddress.ofZone("1", "plains");
        var held = new RoutedLogin.HeldMessage(9, Message.of(new byte[1]));
        var login = new RoutedLogin(new Login(7, new byte[0], 1, false, 10), 0, true, zone, true, List.of(held));
        byte[] message = LoginMessages.write(new LoginMessages.Forward(new HandoffTicket(zone, 5), login));

        new ChannelCheck(List.of(new Channel(9, Delivery.RELIABLE_ORDERED, 1))).checkIfLogin(message);
        assertThatThrownBy(() -> new ChannelCheck(Channel.DEFAULTS).checkIfLogin(message))
                .isInstanceOf(MalformedMessageException.class);
    }

    @Test
    void anEventThatClientsCouldNotReadIsRefused() {
        Message cutShort = Message.of(new byte[] {WorldProtocol.EVENT, 1});
        Entity horse = sender.scene.spawn(HORSE, 0, 0);
        sender.tick();
        sender.ghosts.sendEvent(new SphereArea(0, 0, 0, 20), true, cutShort);
        sender.tick();
        sender.ghosts.sendToViewers((ClusteredEntity) horse, true, cutShort);
        sender.tick();

        assertThat(sender.sent).map(receiver::tryReceive).containsExactly(true, false, false);
    }

    /** Replaces the first copy of a number, at whichever bit it starts. */
    private static byte[] replaced(byte[] message, double number, double replacement) {
        BitReader in = new BitReader().reset(Message.of(message));
        var out = new BitWriter();
        for (int start = 0; in.real() != number; start++) {
            assertThat(in.failed()).as("the message lacks " + number).isFalse();
            in.seek(start);
            out.flag(in.flag());
        }
        out.real(replacement);
        while (in.remainingBits() > 0) {
            out.flag(in.flag());
        }
        return out.message().toByteArray();
    }
}
