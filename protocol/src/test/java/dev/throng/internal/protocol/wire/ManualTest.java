package dev.throng.internal.protocol.wire;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MICROSECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.throng.internal.protocol.channel.ChannelPools;
import dev.throng.internal.protocol.channel.ConnectionChannels;
import dev.throng.internal.protocol.channel.ConnectionStatsGauges;
import dev.throng.internal.protocol.channel.SendBacklog;
import dev.throng.internal.protocol.channel.ServerClockEstimator;
import dev.throng.internal.protocol.cipher.CipherKind;
import dev.throng.internal.protocol.sim.RecordingSocket;
import dev.throng.net.Channel;
import dev.throng.net.EndReason;
import dev.throng.net.Ending;
import dev.throng.net.Message;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The examples in docs/reference/protocol.md are what the code writes. Their ciphertexts were made with libsodium. */
class ManualTest {
    private static final HexFormat HEX = HexFormat.of();
    private static final int CONNECTION_ID = 0x400005;
    private static final PacketKeys KEYS =
            new PacketKeys(0x1122334455667788L, HEX.parseHex("11".repeat(32)), HEX.parseHex("22".repeat(32)));
    private static final ChannelTable TABLE = new ChannelTable(List.of(Channel.UNRELIABLE, Channel.ORDERED));

    private static String manual() throws IOException {
        return Files.readString(Path.of(System.getProperty("throng.root"), "docs/reference/protocol.md"));
    }

    private static String example(String name) throws IOException {
        Matcher block = Pattern.compile("(?s)```" + name + "\\R(.*?)```").matcher(manual());
        assertThat(block.find()).isTrue();
        return block.group(1)
                .lines()
                .map(line -> line.substring(0, line.indexOf(' ')))
                .collect(Collectors.joining());
    }

    private static String written(Consumer<ByteWriter> content) {
        byte[] bytes = new byte[NetcodeConstants.PACKET_BYTES_MAX];
        var out = new ByteWriter(bytes);
        content.accept(out);
        return HEX.formatHex(bytes, 0, out.position());
    }

    @Test
    void terms() throws IOException {
        var addresses = Stream.of("192.0.2.1", "2001:db8::1")
                .map(ip -> new InetSocketAddress(InetAddress.ofLiteral(ip), 7777))
                .toList();

        assertThat(written(new TokenConnectionData(15, addresses, KEYS)::write))
                .isEqualTo(example("terms") + "11".repeat(32) + "22".repeat(32));
    }

    @Test
    void welcome() throws IOException {
        assertThat(written(new WelcomePacket(CONNECTION_ID, 3, 1 << 20, 1_000_000, TABLE)::write))
                .isEqualTo(example("welcome"));
    }

    @Test
    void data() throws IOException {
        var window = new ReplayWindow();
        var setup = new ConnectionChannels.Setup(
                TABLE,
                false,
                1 << 20,
                new ServerClockEstimator(0, 0),
                window,
                new SendBacklog(TABLE),
                new ConnectionStatsGauges(0),
                (_, _, _, _) -> true);
        var channels = new ConnectionChannels(setup, new ChannelPools(), _ -> {});
        for (long sequence : new long[] {0, 2, 3}) {
            window.add(sequence, 0);
            assertThat(channels.onPacket(new ByteReader(new byte[7]), sequence, 0, 0))
                    .isTrue();
        }
        channels.send(Channel.UNRELIABLE, new Message(), Message.of("hi".getBytes(UTF_8)), 0);
        channels.send(Channel.ORDERED, new Message(), Message.of("hello".getBytes(UTF_8)), 0);

        assertThat(written(out -> channels.write(out, 300, MICROSECONDS.toNanos(1500))))
                .isEqualTo(example("data"));
    }

    @Test
    void datagram() throws IOException {
        var codec = new PacketCodec(CipherKind.best().create(), true);
        var socket = new RecordingSocket(false);
        codec.begin(PacketType.DATA, 300, CONNECTION_ID).bytes(HEX.parseHex(example("data")));
        codec.send(KEYS, socket);

        assertThat(HEX.formatHex(socket.sent.getFirst())).isEqualTo(example("datagram"));
    }

    @Test
    void reason() throws IOException {
        var codec = new PacketCodec(CipherKind.best().create(), false);
        var socket = new RecordingSocket(true);
        DisconnectReasonCodec.write(
                new Ending(EndReason.KICKED, "afk"), codec.begin(PacketType.REASON, 7, CONNECTION_ID));
        codec.send(KEYS, socket);

        assertThat(HEX.formatHex(socket.sent.getFirst())).isEqualTo(example("reason"));
    }

    @ParameterizedTest
    @EnumSource(names = "UNKNOWN", mode = EnumSource.Mode.EXCLUDE)
    void reasonCodes(EndReason reason) throws IOException {
        int code = Integer.parseInt(written(out -> DisconnectReasonCodec.write(new Ending(reason), out)), 16);

        assertThat(manual()).contains("| " + code + " | `" + reason + "` |");
    }
}
