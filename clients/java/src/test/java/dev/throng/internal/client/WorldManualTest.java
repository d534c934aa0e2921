package dev.throng.internal.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.throng.client.LeaveReason;
import dev.throng.client.Mirror;
import dev.throng.client.RemoteEntity;
import dev.throng.client.RemoteEvent;
import dev.throng.client.WorldListener;
import dev.throng.internal.protocol.channel.ChannelPools;
import dev.throng.internal.protocol.channel.ConnectionChannels;
import dev.throng.internal.protocol.channel.ConnectionStatsGauges;
import dev.throng.internal.protocol.channel.MessageSink;
import dev.throng.internal.protocol.channel.SendBacklog;
import dev.throng.internal.protocol.channel.ServerClockEstimator;
import dev.throng.internal.protocol.wire.ByteReader;
import dev.throng.internal.protocol.wire.ChannelTable;
import dev.throng.internal.protocol.wire.ReplayWindow;
import dev.throng.internal.protocol.world.BitWriter;
import dev.throng.internal.protocol.world.CompiledSchema;
import dev.throng.internal.protocol.world.SchemaCodec;
import dev.throng.internal.protocol.world.StandbyMessages;
import dev.throng.internal.protocol.world.WorldProtocol;
import dev.throng.net.Channel;
import dev.throng.net.Ending;
import dev.throng.net.Message;
import dev.throng.world.EntityType;
import dev.throng.world.EventType;
import dev.throng.world.Field;
import dev.throng.world.Pose;
import dev.throng.world.Replication;
import dev.throng.world.RequestType;
import dev.throng.world.Schema;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The Java client reads and writes the manual's examples of a world. clients/c/tests holds the C client to the same. */
class WorldManualTest implements MirrorConnection, WorldListener {
    private static final HexFormat HEX = HexFormat.of();
    private static final long TRAVELLER = (1L << 52) + (1 << 20) + 8;

    private static final Field.Whole HULL = new Field.Whole("hull", 0, 4);
    private static final Field.Text NAME = new Field.Text("name", 8);
    private static final Field.Wholes BAG = new Field.Wholes("bag", 3, -2, 5);
    private static final Field.Real FUEL = new Field.Real("fuel", 0, 10, 0.5);
    private static final Field.Flag FIRE = new Field.Flag("fire");
    private static final Field.Angle AIM = new Field.Angle("aim", 8);
    private static final Field.Text TEXT = new Field.Text("text", 8);
    private static final Field.Whole SLOT = new Field.Whole("slot", 0, 5);
    private static final Field.Whole ITEM = new Field.Whole("item", -1, 1);
    private static final RequestType USE = new RequestType("use", List.of(SLOT), List.of(ITEM));
    private static final Schema SCHEMA = new Schema(100, 0.25)
            .withEntities(
                    new EntityType("ship", new Replication.DeadReckoning(1, 1))
                            .withFields(HULL, NAME)
                            .withOwnerFields(BAG, FUEL),
                    new EntityType("drone", new Replication.Goals(1)).inThreeDimensions())
            .withInput(FIRE, AIM)
            .withEvents(EventType.reliable("said", TEXT))
            .withRequests(USE);

    private final WorldMessageReader session = new WorldMessageReader(this, new MirrorScratch(false));
    private final List<String> sent = new ArrayList<>();
    private final List<String> heard = new ArrayList<>();
    private long serverTimeNs = SECONDS.toNanos(5);
    private Mirror world;

    private static String example(String name) throws IOException {
        Path docs = Path.of(System.getProperty("throng.root"), "docs/reference");
        Matcher block = Pattern.compile("(?s)```" + name + "\\R(.*?)```")
                .matcher(Files.readString(docs.resolve("protocol.md"))
                        + Files.readString(docs.resolve("replication-protocol.md")));
        assertThat(block.find()).as(name).isTrue();
        return block.group(1).lines().map(line -> line.split(" ", 2)[0]).collect(joining());
    }

    private static Message message(String name) throws IOException {
        return Message.of(HEX.parseHex(example(name)));
    }

    private static String hex(Message message) {
        return HEX.formatHex(message.toByteArray());
    }

    private static void assertAt(Pose pose, double... place) {
        assertThat(new double[] {pose.x(), pose.y(), pose.z()}).containsExactly(place, within(1e-4));
    }

    @Override
    public boolean trySend(Channel channel, Message message) {
        return sent.add(hex(message));
    }

    @Override
    public long serverTimeNs() {
        return serverTimeNs;
    }

    @Override
    public void abort(Ending ending) {
        throw new AssertionError(ending);
    }

    @Override
    public void onEvent(RemoteEvent event) {
        heard.add(event.get(TEXT) + " at " + event.tick());
    }

    @Override
    public void onLeave(RemoteEntity entity) {
        heard.add(entity.id() + " left");
    }

    @BeforeEach
    void join() throws IOException {
        session.onMessage(WorldProtocol.ORDERED, message("schema"), this);
        session.onSnapshot(message("enters"), 0, this);
        world = session.mirror();
    }

    @Test
    void schemaAndReady() throws IOException {
        BitWriter out = WorldProtocol.start(WorldProtocol.SCHEMA, new BitWriter());
        SchemaCodec.write(new CompiledSchema(SCHEMA, 20), out);

        assertThat(hex(out.message())).isEqualTo(example("schema"));
        assertThat(sent).containsExactly(example("ready"));
    }

    @Test
    void enters() {
        RemoteEntity ship = world.avatar();

        assertThat(world.entities()).extracting(RemoteEntity::id).containsExactly(7L, TRAVELLER, 9L);
        assertThat(world.entities()).extracting(RemoteEntity::isOwned).containsExactly(true, false, true);
        assertThat(List.of(ship.id(), ship.get(HULL), ship.get(NAME), ship.get(FUEL)))
                .isEqualTo(List.of(7L, 3L, "Ann", 7.5));
        assertThat(List.of(ship.size(BAG), ship.get(BAG, 0), ship.get(BAG, 1))).containsExactly(2, -2, 5);
        assertThat(ship.estimate(140).heading()).isCloseTo(Math.PI / 2 + 2, within(1e-9));
        assertAt(ship.estimate(140), 23.2047, -4.5271, 0);
        assertAt(world.find(TRAVELLER).estimate(140), 20, 0, 2);
        assertAt(world.find(9).estimate(140), 2.6733, 0, 9.3067);
    }

    @Test
    void inputsAndChanges() throws IOException {
        world.input().set(FIRE, true).set(AIM, Math.PI / 2);
        world.sendInput();
        serverTimeNs += MILLISECONDS.toNanos(50);
        world.input().set(FIRE, false);
        world.sendInput();
        session.onSnapshot(message("changes"), 0, this);

        assertThat(sent.getLast()).isEqualTo(example("inputs"));
        assertThat(world.confirmedInput()).isEqualTo(2);
        assertThat(world.avatar().get(HULL)).isEqualTo(2);
        assertThat(world.avatar().updatedTick()).isEqualTo(102);
        assertThat(world.find(9)).isNull();
    }

    private void askAndHear() throws IOException {
        for (int number = 0; number < 2; number++) {
            Mirror.Call call = world.request(USE);
            call.fields().set(SLOT, 5);
            call.send(reply -> heard.add("item " + reply.get(ITEM)), heard::add);
        }
        for (String name : List.of("event", "reply", "failure")) {
            session.onMessage(WorldProtocol.ORDERED, message(name), this);
        }
    }

    @Test
    void eventAndRequests() throws IOException {
        askAndHear();

        assertThat(sent.get(1)).isEqualTo(example("request"));
        assertThat(heard).containsExactly("hi at 101", "item -1", "no");
    }

    @Test
    void stampsAndNotes() throws IOException {
        RemoteEntity drone = world.find(TRAVELLER);
        world.avatar().extrapolated();
        askAndHear();
        heard.clear();
        session.onSnapshot(message("changes"), 0, this);
        session.onMessage(WorldProtocol.ORDERED, message("stamped"), this);
        assertThat(heard).containsExactly("9 left");
        session.onSnapshot(message("noted"), 0, this);

        assertThat(heard).containsExactly("9 left", "bye at 103", TRAVELLER + " left");
        assertThat(drone.leaveReason()).isEqualTo(LeaveReason.DESPAWNED);
        assertAt(drone, 3, 0, 2);
        assertAt(world.avatar().extrapolated(), 12, -5, 0);
        assertThat(hex(WorldProtocol.start(WorldProtocol.ARRIVED, new BitWriter())
                        .golomb(1, 0)
                        .golomb(1, 0)
                        .message()))
                .isEqualTo(example("arrived"));
    }

    @Test
    void standbys() throws IOException {
        assertThat(hex(StandbyMessages.invite(2, 4, new byte[2048]))).isEqualTo(example("invite") + "00".repeat(2048));
        assertThat(StandbyMessages.read(message("summon"))).isEqualTo(new StandbyMessages.SwitchRequest(2));
        assertThat(hex(StandbyMessages.write(WorldProtocol.SWITCHED, 2))).isEqualTo(example("cleared"));
    }

    @Test
    void frames() throws IOException {
        var sink = new MessageSink() {
            @Override
            public boolean tryTake(Channel channel, MemorySegment buffer, int offset, int lengthBytes) {
                return heard.add(new String(
                        new Message().wrap(buffer, offset, lengthBytes).toByteArray(), UTF_8));
            }

            @Override
            public void onSnapshot(MemorySegment buffer, int offset, int lengthBytes) {
                tryTake(Channel.UNRELIABLE, buffer, offset, lengthBytes);
            }
        };
        var table = new ChannelTable(List.of(Channel.UNRELIABLE, Channel.ORDERED));
        var setup = new ConnectionChannels.Setup(
                table,
                false,
                1 << 20,
                new ServerClockEstimator(0, 0),
                new ReplayWindow(),
                new SendBacklog(table),
                new ConnectionStatsGauges(0),
                sink);
        var channels = new ConnectionChannels(setup, new ChannelPools(), _ -> {});

        assertThat(channels.onPacket(new ByteReader(message("frames").toByteArray()), 1, 0, 0))
                .isTrue();
        assertThat(channels.advance(0)).isTrue();
        assertThat(heard).containsExactlyInAnyOrder("hello", "snap");
    }
}
