package dev.throng.internal.cluster.handoff;

import dev.throng.internal.protocol.world.BitReader;
import dev.throng.internal.protocol.world.BitWriter;
import dev.throng.internal.protocol.world.WorldProtocol;
import dev.throng.internal.server.shared.transfer.GroupMessage;
import dev.throng.internal.server.shared.transfer.TopicMessage;
import dev.throng.internal.server.shared.transfer.WorldAddress;
import dev.throng.net.Message;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * The messages between servers. Only servers with the same terms connect, so any release may change the format.
 *
 * <pre>
 * message  = 0(8)  group(text)  channel(4)  bytes                                   a group message
 *          | 1(8)  world  tick(g 16)  map's revision(g 4), records, and END(4)      for a world
 *          | 2(8)  as LoginMessages has it                                          ends a client's connection
 *          | 3(8)  topic(text)  bytes                                               an announcement
 *          | 4(8)  as LookupCodec has it                                            finds a player or an instance
 *          | 5(8)  as LoginMessages has it                                          the answer to a 2
 *          | 6(8)  world, and the rest as LoginMessages has it                      a login that is passed on
 *          | 7(8)  as GraceMessages has it                                          asks to keep tiles without etcd
 *          | 8(8)  as GraceMessages has it                                          the answer to a 7
 * </pre>
 */
public final class ClusterMessages {
    /** Raise this with any change to the format, to keep servers of different releases out of one cluster. */
    public static final int VERSION = 7;

    public static final int GROUP = 0;
    static final int WORLD = 1;
    public static final int RECALL = 2;
    public static final int ANNOUNCEMENT = 3;
    public static final int LOOKUP = 4;
    public static final int RECALL_ANSWER = 5;
    static final int LOGIN = 6;
    public static final int GRACE_REQUEST = 7;
    public static final int GRACE_ANSWER = 8;

    // The kinds of record in a message for a world.
    static final int KIND_BITS = 4;
    static final int END = 0;
    static final int GHOST = 1;
    static final int GHOST_GONE = 2;
    static final int ENTITY = 3;
    static final int PLAYER = 4;
    static final int EFFECT = 5;
    static final int EVENT = 6;
    static final int VIEWER_EVENT = 7;
    static final int CHECK = 8;
    static final int SCENERY_WATCH = 9;
    static final int SCENERY_REPORT = 10;
    static final int SCENERY_PIECE = 11;
    static final int SUBSCRIPTION = 12;

    private ClusterMessages() {}

    public static byte[] write(GroupMessage message) {
        BitWriter out = new BitWriter().bits(GROUP, Byte.SIZE).text(message.group());
        writeBytes(message.message().toByteArray(), out.bits(message.channel(), 4));
        return out.message().toByteArray();
    }

    public static GroupMessage readGroupMessage(byte[] message) {
        BitReader in = open(message, new BitReader());
        return checked(new GroupMessage(in.text(), (int) in.bits(4), Message.of(readBytes(in))), in);
    }

    public static byte[] write(TopicMessage announcement) {
        BitWriter out = new BitWriter().bits(ANNOUNCEMENT, Byte.SIZE).text(announcement.topic());
        writeBytes(announcement.message(), out);
        return out.message().toByteArray();
    }

    public static TopicMessage readAnnouncement(byte[] message) {
        BitReader in = open(message, new BitReader());
        return checked(new TopicMessage(in.text(), readBytes(in)), in);
    }

    /** The world that a message is addressed to. A message of any other kind is malformed. */
    public static WorldAddress worldOf(byte[] message) {
        BitReader in = open(message, new BitReader());
        if (message[0] != WORLD && message[0] != LOGIN) {
            in.fail();
        }
        return checked(WorldAddress.read(in), in);
    }

    /** Reads past the first byte. */
    public static BitReader open(byte[] message, BitReader in) {
        in.reset(Message.of(message)).bits(Byte.SIZE);
        return in;
    }

    /** Returns what was read, or throws a {@link MalformedMessageException} if its message is malformed. */
    public static <T> T checked(T read, BitReader in) {
        if (in.failed()) {
            throw new MalformedMessageException();
        }
        return read;
    }

    static void start(WorldAddress world, long tick, long revision, BitWriter out) {
        world.write(out.rewind(0).bits(WORLD, Byte.SIZE));
        out.golomb(tick, WorldProtocol.TICK_ORDER).golomb(revision, 4);
    }

    static byte[] finish(BitWriter out) {
        return out.bits(END, KIND_BITS).message().toByteArray();
    }

    public static void writeBytes(byte[] bytes, BitWriter out) {
        out.golomb(bytes.length, 4);
        for (byte next : bytes) {
            out.bits(next, Byte.SIZE);
        }
    }

    static void writeBytes(Message message, BitWriter out) {
        out.golomb(message.length(), 4);
        for (int i = 0; i < message.length(); i++) {
            out.bits(message.byteAt(i), Byte.SIZE);
        }
    }

    /** Allocates no more than the rest of the message could fill. */
    public static byte[] readBytes(BitReader in) {
        byte[] bytes = new byte[in.below(in.remainingBits() / Byte.SIZE + 1, 4)];
        for (int i = 0; i < bytes.length; i++) {
            bytes[i] = (byte) in.bits(Byte.SIZE);
        }
        return bytes;
    }

    static <T> void writeList(List<T> items, BitWriter out, Consumer<T> writer) {
        out.golomb(items.size(), 0);
        items.forEach(writer);
    }

    static <T> List<T> readList(BitReader in, Supplier<T> reader) {
        return Stream.generate(reader)
                .limit(in.below(WorldProtocol.HANDLES_MAX, 0))
                .toList();
    }
}
