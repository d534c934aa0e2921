package dev.throng.internal.server.view;

import dev.throng.internal.protocol.world.BitWriter;
import dev.throng.internal.protocol.world.Catalogue;
import dev.throng.internal.protocol.world.Space;
import dev.throng.internal.protocol.world.WorldWire;
import dev.throng.internal.server.frame.EntityState;
import dev.throng.internal.server.frame.Frame;

/** Writes what a client lacks of one entity: whatever has changed since the tick that it last acked. */
final class Records {
    private Records() {}

    static void write(Sightings sightings, int handle, Frame frame, Space space, BitWriter out) {
        if (sightings.isLeaving(handle)) {
            out.bits(WorldWire.LEAVE, 2).golomb(handle, WorldWire.HANDLE_ORDER);
            return;
        }
        EntityState state = frame.state(sightings.id(handle));
        int role = sightings.role(handle);
        Catalogue.Kind kind = state.kind();
        boolean enters = sightings.ackedTick(handle) == Sightings.NEVER || kind.isFullState();
        long baseTick = enters ? Sightings.NEVER : sightings.ackedTick(handle);
        out.bits(enters ? WorldWire.ENTER : WorldWire.UPDATE, 2).golomb(handle, WorldWire.HANDLE_ORDER);
        if (enters) {
            out.golomb(kind.index(), 1).id(state.id).bits(role, 2);
        } else {
            // Its type says how long the record is, so a client that no longer has the entity can step over it.
            out.golomb(kind.index(), 0).flag(role != WorldWire.OTHERS);
        }
        if (enters || out.flag(role == WorldWire.AVATAR || sightings.motionTick(handle, state) > baseTick)) {
            writeMotion(role, sightings.goesByGoal(handle), state, frame.tick, space, out);
        }
        if (out.flag(kind.isFullState() || sightings.fieldsTick(handle, state) > baseTick)) {
            for (int index = 0; index < kind.visibleCount(role != WorldWire.OTHERS); index++) {
                if (out.flag(kind.isFullState() || state.fieldTicks[index] > baseTick)) {
                    state.write(index, out);
                }
            }
        }
    }

    private static void writeMotion(
            int role, boolean byGoal, EntityState state, long tick, Space space, BitWriter out) {
        Catalogue.Kind kind = state.kind();
        boolean exact = byGoal || kind.isFullState() || role == WorldWire.AVATAR;
        (exact ? state.exact : state.reckoned).write(tick, kind.dimensions(), space, out);
        if (kind.hasGoals() && out.flag(byGoal)) {
            state.goal.write(tick, kind.dimensions(), space, out);
        }
    }
}
