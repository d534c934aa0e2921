package dev.throng.internal.server.io.snapshot;

import static dev.throng.internal.server.shared.frame.EntityRecords.NEVER;

import dev.throng.internal.protocol.world.BitWriter;
import dev.throng.internal.protocol.world.CompiledSchema;
import dev.throng.internal.protocol.world.Keyframe;
import dev.throng.internal.protocol.world.Kinematics;
import dev.throng.internal.protocol.world.MotionQuantization;
import dev.throng.internal.protocol.world.MovementGoal;
import dev.throng.internal.protocol.world.RecordFormat;
import dev.throng.internal.protocol.world.WorldProtocol;
import dev.throng.internal.server.shared.frame.EntityRecords;
import dev.throng.internal.server.shared.frame.ViewSettings;
import dev.throng.internal.server.shared.frame.WorldFrame;

/**
 * Writes what has changed in one entity since the tick that a client last acked, as a record and its notes. Most of
 * that is copied from the entity's record, where the tick has encoded it once for all clients. An I/O thread owns it.
 */
final class EntityDeltaWriter {
    /**
     * A despawn is sent again at the next tick, but only on a link that has lost a snapshot within this time. Despawns
     * are far more common than abrupt keyframes.
     */
    private static final int LOSSY_SECONDS = 30;

    private final MotionQuantization space;
    private final ListPartWriter lists;
    private final boolean hasFog;
    private final long lingerTicks;
    private final Kinematics pose = new Kinematics();
    private final Keyframe keyframe = new Keyframe();
    private final MovementGoal goal = new MovementGoal();

    EntityDeltaWriter(ViewSettings settings, ListPartWriter lists) {
        this.lists = lists;
        space = settings.space;
        hasFog = settings.hasFog;
        lingerTicks = WorldProtocol.WAIT_SECONDS_MAX * space.tickRate();
    }

    void write(SnapshotRecipient client, int handle, WorldFrame frame, int entry, long tag, SnapshotBody body) {
        ReplicationState known = client.known;
        EntityRecords records = frame.records;
        BitWriter out = body.records;
        CompiledSchema.Kind kind = records.layout(tag).kind;
        int role = known.role(handle);
        RecordFormat format = client.formatOf(handle, tag);
        long baseTick = kind.isFullState() ? NEVER : known.ackedTick(handle);
        writeHead(handle, role, format, baseTick, records, tag, out);
        if (baseTick == NEVER
                || out.flag(role == WorldProtocol.AVATAR || known.motionTick(handle, kind, records, tag) > baseTick)) {
            boolean byGoal = kind.hasGoals() && known.goesByGoal(handle);
            writeMotion(frame, entry, tag, kind, byGoal || role == WorldProtocol.AVATAR, out);
            if (kind.hasGoals() && out.flag(byGoal)) {
                records.readGoal(tag, goal).write(frame.tick, kind.dimensions(), space, out);
            }
            if (known.mayMissJump(handle, records.jumpTick(tag), frame.tick - lingerTicks)) {
                body.startNote(WorldProtocol.JUMP_NOTE).golomb(frame.tick - records.jumpTick(tag), 0);
            }
            if (role == WorldProtocol.AVATAR && records.has(tag, EntityRecords.STANDS)) {
                writeAt(frame.tick, frame.readPose(entry, pose), frame, kind, body.startNote(WorldProtocol.EXACT_NOTE));
            }
        }
        writeFields(role, format, baseTick, records, tag, out);
    }

    /** A despawned entity whose tombstone has expired leaves with no final record. */
    void writeLeave(SnapshotRecipient client, int handle, WorldFrame frame, SnapshotBody body) {
        ReplicationState known = client.known;
        body.records.bits(WorldProtocol.LEAVE, 2).golomb(handle, WorldProtocol.HANDLE_ORDER);
        if (!known.isDespawned(handle)) {
            return;
        }
        int tombstone = frame.findTombstone(known.slotPlusOne(handle) - 1, known.generation(handle));
        boolean isKept = tombstone != WorldFrame.NO_ENTRY;
        long ageTicks = isKept ? frame.tick - frame.despawnTick(tombstone) : 0;
        boolean isLossy = client.lostTick > frame.tick - (long) LOSSY_SECONDS * space.tickRate();
        known.setRepeatsLeave(handle, isKept && ageTicks == 0 && isLossy);
        BitWriter note = body.startNote(WorldProtocol.DESPAWN_NOTE).golomb(ageTicks, 0);
        note.flag(isKept && frame.records.has(frame.tag(tombstone), EntityRecords.STANDS));
        if (!isKept || !tryWriteFinal(client, handle, frame, tombstone, body)) {
            note.bits(WorldProtocol.END, 2);
        }
    }

    /** Returns false if the client has acked all that the final record would say. */
    private boolean tryWriteFinal(
            SnapshotRecipient client, int handle, WorldFrame frame, int tombstone, SnapshotBody body) {
        ReplicationState known = client.known;
        EntityRecords records = frame.records;
        long tag = frame.tag(tombstone);
        CompiledSchema.Kind kind = records.layout(tag).kind;
        int role = known.role(handle);
        RecordFormat format = client.formatOf(handle, tag);
        long ackedTick = known.finalBaseTick(handle);
        long baseTick = kind.isFullState() ? NEVER : ackedTick;
        boolean moves = records.keyframeTick(tag) > baseTick || known.goesByGoal(handle);
        boolean hasLists = format.hasLists();
        boolean hasDelta = hasLists && lists.tryEncodeFinal(client, handle, frame, tag);
        if (!moves && !hasDelta && records.fieldsTick(tag, role) <= baseTick) {
            return false;
        }
        BitWriter out = body.notes;
        writeHead(handle, role, format, baseTick, records, tag, out);
        if (baseTick == NEVER || out.flag(moves)) {
            long tick = frame.despawnTick(tombstone) - (records.has(tag, EntityRecords.STANDS) ? 1 : 0);
            if (hasFog) {
                writeAt(tick, records.readKeyframe(tag, keyframe).reckon((double) tick, space, pose), frame, kind, out);
            } else {
                records.writeMotion(tag, out.golomb(frame.tick - records.keyframeTick(tag), 0));
            }
            out.bits(0, kind.hasGoals() ? 1 : 0);
        }
        writeFields(role, format, baseTick, records, tag, out);
        if (hasDelta) {
            lists.writeEncoded(frame.tick, out);
        } else if (hasLists) {
            out.flag(false);
        }
        if (moves && records.jumpTick(tag) > ackedTick) {
            body.startNote(WorldProtocol.JUMP_NOTE).golomb(frame.tick - records.jumpTick(tag), 0);
        }
        return true;
    }

    private static void writeHead(
            int handle, int role, RecordFormat format, long baseTick, EntityRecords records, long tag, BitWriter out) {
        boolean enters = baseTick == NEVER;
        out.bits(enters ? WorldProtocol.ENTER : WorldProtocol.UPDATE, 2).golomb(handle, WorldProtocol.HANDLE_ORDER);
        if (enters) {
            out.golomb(format.kindIndex, 1)
                    .id(records.id(tag))
                    .bits(role == WorldProtocol.MEMBER ? WorldProtocol.OTHERS : role, 2);
        } else {
            // The entity's type gives the record's length, so a client that no longer has the entity can skip it.
            out.golomb(format.kindIndex, 0).flag(WorldProtocol.isOwned(role));
        }
    }

    private static void writeFields(
            int role, RecordFormat format, long baseTick, EntityRecords records, long tag, BitWriter out) {
        CompiledSchema.Kind kind = records.layout(tag).kind;
        if (out.flag(kind.isFullState() || records.fieldsTick(tag, role) > baseTick)) {
            records.writeFields(tag, format, kind.isFullState() ? Long.MIN_VALUE : baseTick, out);
        }
    }

    private void writeMotion(
            WorldFrame frame, int entry, long tag, CompiledSchema.Kind kind, boolean isExact, BitWriter out) {
        EntityRecords records = frame.records;
        if (kind.isFullState() || (entry < 0 && (isExact || hasFog))) {
            // This record's keyframe is exact, and is as true of this tick as of its own.
            records.writeMotion(tag, out.golomb(0, 0));
        } else if (isExact) {
            frame.readPose(entry, pose);
            if (records.has(tag, EntityRecords.STANDS)) {
                pose.setVelocity(0, 0, 0);
            }
            writeAt(frame.tick, pose, frame, kind, out);
        } else if (hasFog) {
            // An old keyframe would reveal where the entity was while hidden. Moving it to the present tick is safe,
            // because an estimate in a fog goes straight.
            records.readKeyframe(tag, keyframe).reckon((double) frame.tick, space, pose);
            writeAt(frame.tick, pose, frame, kind, out);
        } else {
            records.writeMotion(tag, out.golomb(frame.tick - records.keyframeTick(tag), 0));
        }
    }

    private void writeAt(long tick, Kinematics motion, WorldFrame frame, CompiledSchema.Kind kind, BitWriter out) {
        keyframe.set(tick, motion, space).write(frame.tick, kind.dimensions(), space, out);
    }
}
