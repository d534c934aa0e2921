package dev.throng.internal.cluster.handoff;

import static dev.throng.internal.cluster.handoff.ClusterMessages.readBytes;
import static dev.throng.internal.cluster.handoff.ClusterMessages.readList;
import static dev.throng.internal.cluster.handoff.ClusterMessages.writeBytes;
import static dev.throng.internal.cluster.handoff.ClusterMessages.writeList;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toUnmodifiableMap;

import dev.throng.internal.protocol.server.Login;
import dev.throng.internal.protocol.wire.NetcodeConstants;
import dev.throng.internal.protocol.world.BitReader;
import dev.throng.internal.protocol.world.BitWriter;
import dev.throng.internal.server.shared.transfer.TransferState;
import dev.throng.internal.server.shared.transfer.TransferState.AvatarState;
import java.util.List;
import java.util.Map;

/** Writes and reads the transfer state of a player who moves between servers. */
final class TransferStateCodec {
    private TransferStateCodec() {}

    /** @param isToSameRelease whether the receiver is known to have this server's schema */
    static void write(TransferState transfer, boolean isToSameRelease, BitWriter out) {
        write(transfer.login(), out);
        writeBytes(transfer.note(), out);
        writeList(List.copyOf(transfer.groups().keySet()), out, out::text);
        TransferState.MirrorProgress progress = transfer.progress();
        out.bits(progress.viewFlags(), Byte.SIZE).golomb(progress.world(), 0).golomb(progress.epoch(), 4);
        out.golomb(progress.input(), 12).golomb(progress.appliedCount(), 12).bits(progress.creditSinceNs(), Long.SIZE);
        ClientSchemaCodec.write(requireNonNull(progress.schema()), isToSameRelease, out);
        TransferState.Save character = transfer.character();
        writeBytes(character.saved(), out.golomb(character.epoch(), 8).golomb(character.version(), 2));
        AvatarState avatar = transfer.avatarState();
        out.flag(avatar != null);
        if (avatar != null) {
            writeList(avatar.ownedIds(), out.id(avatar.avatarId()), out::id);
            out.real(avatar.x()).real(avatar.y()).real(avatar.z()).real(avatar.focus());
        }
        writeList(transfer.debtsNs(), out, debtNs -> out.golomb(debtNs, 0));
    }

    static void write(Login login, BitWriter out) {
        writeBytes(login.userData(), out.bits(login.clientId(), Long.SIZE));
        out.bits(login.clientVersion(), Integer.SIZE).golomb(login.timeoutSeconds(), 4);
    }

    static Login readLogin(BitReader in) {
        var login = new Login(
                in.bits(Long.SIZE), readBytes(in), (int) in.bits(Integer.SIZE), false, in.below(Integer.MAX_VALUE, 4));
        // Otherwise no token could be minted for the player's next crossing.
        if (login.userData().length > NetcodeConstants.USER_DATA_BYTES || login.timeoutSeconds() == 0) {
            in.fail();
        }
        return login;
    }

    static TransferState read(BitReader in, ClientSchemaCodec schemas) {
        Login login = readLogin(in);
        byte[] note = readBytes(in);
        Map<String, Long> groups = readList(in, in::text).stream()
                .distinct()
                .collect(toUnmodifiableMap(group -> group, _ -> TransferState.FROM_NOW));
        var progress = new TransferState.MirrorProgress(
                (int) in.bits(Byte.SIZE),
                in.golomb(0),
                in.golomb(4),
                in.golomb(12),
                in.golomb(12),
                in.bits(Long.SIZE),
                schemas.read(in));
        var character = new TransferState.Save(in.golomb(8), in.below(Integer.MAX_VALUE, 2), readBytes(in));
        AvatarState avatar = in.flag()
                ? new AvatarState(in.id(), readList(in, in::id), in.real(), in.real(), in.real(), in.real())
                : null;
        if (avatar != null
                && !(Double.isFinite(avatar.x() + avatar.y() + avatar.z())
                        && Double.isFinite(avatar.focus())
                        && avatar.focus() > 0)) {
            in.fail();
        }
        return new TransferState(login, note, groups, progress, character, avatar, readList(in, () -> in.golomb(0)));
    }
}
