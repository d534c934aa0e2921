package dev.throng.internal.server.tick.scene;

import dev.throng.internal.protocol.world.BitReader;
import dev.throng.internal.protocol.world.FieldLayout;
import dev.throng.internal.protocol.world.FieldMapping;
import dev.throng.internal.protocol.world.FieldValues;
import dev.throng.internal.protocol.world.WorldProtocol;
import org.jspecify.annotations.Nullable;

/**
 * One player's inputs, between their arrival and their tick. It belongs to the tick thread.
 *
 * <p>The buffer adds no delay of its own. A late input leaves the inputs behind it waiting a tick longer, so the depth
 * grows to what the jitter needs. Depth that has not been needed for a while is then used up. What has piled up
 * because the server stalled is applied at once.
 *
 * <p>Each tick earns one credit and each input spends one, so sending faster gains nothing.
 */
final class InputBuffer {
    private static final int DEPTH_MAX = 16;

    /** Room for all the inputs that follow an outage, on top of the depth. */
    private static final int CAPACITY = DEPTH_MAX + WorldProtocol.INPUTS_PER_MESSAGE_MAX;

    private static final double CREDIT_SECONDS_MAX = 0.5;
    private static final double CALM_SECONDS = 1;

    /** A greater depth is a backlog from a stall, and no use against jitter. */
    private static final double DEPTH_SECONDS_MAX = 0.2;

    private static final Input[] NO_INPUTS = {};

    static final class Input extends FieldValues {
        long number;
        double viewTick;
        long arrivedNs;
        long takenNs;

        Input(FieldLayout layout) {
            super(layout);
        }
    }

    /** The ring's element 0, which is all that a link without jitter uses. Made with the buffer, it lies next to it. */
    private final Input zeroth;

    /** The ring's other elements, each made when it is first needed. */
    private @Nullable Input[] ring = NO_INPUTS;

    /** From the client's fields to the server's. */
    private final FieldMapping fields;

    private final long tickNs;
    private final int creditMax;
    private final int calmTicks;
    private final int depthMax;
    private int first;
    private int depth;
    private long newest;
    private long consumed;
    private int credit;
    private int takesLeft;

    /** For how many ticks in a row an input has been left over. */
    private int surplusTicks;

    InputBuffer(FieldMapping fields, int tickRate) {
        this.fields = fields;
        zeroth = new Input(fields.to);
        tickNs = 1_000_000_000L / tickRate;
        creditMax = (int) Math.max(2, CREDIT_SECONDS_MAX * tickRate);
        calmTicks = (int) (CALM_SECONDS * tickRate);
        depthMax = (int) Math.clamp(DEPTH_SECONDS_MAX * tickRate, 2, DEPTH_MAX);
    }

    /** The number of the last input that was applied or given up. */
    long consumed() {
        return consumed;
    }

    long creditSinceNs(long tickStartNs) {
        return tickStartNs - credit * tickNs;
    }

    /**
     * Continues after the last input that the previous world took. The player keeps their credit and earns more for the
     * transfer's ticks, or the inputs that waited meanwhile would be skipped. This tick's credit is still to come.
     */
    void resume(long number, long creditSinceNs, long tickStartNs) {
        credit = Math.clamp(Math.ceilDiv(tickStartNs - creditSinceNs, tickNs) - 1, 0, creditMax);
        consumed = number;
        newest = number;
    }

    /**
     * Reads a message of inputs. Skips repeats, and any input that a later input has overtaken. The older inputs come
     * last in the message, and are looked at only after a gap.
     */
    void read(BitReader in, FieldValues spare, long arrivedNs, long takenNs) {
        if (fields.from.fieldCount() < fields.to.fieldCount()) {
            // The fields that this client lacks would keep the values of another player's input.
            spare.reset(fields.to);
        }
        long number = in.golomb(12);
        long viewParts = in.golomb(20);
        int count = in.below(WorldProtocol.NEWEST_INPUTS_MAX, 0) + 1;
        if (number >= 1L << 61) {
            in.fail();
        } else if (number > newest + 1) {
            int start = in.position();
            // Numbered as repeats, the newest inputs are only stepped over.
            readRun(in, -count, count, viewParts, spare, arrivedNs, takenNs);
            if (in.flagIfAny()) {
                int olderCount = in.below(WorldProtocol.INPUTS_PER_MESSAGE_MAX - count, 3) + 1;
                readRun(in, number - olderCount, olderCount, viewParts, spare, arrivedNs, takenNs);
            }
            in.seek(start);
        }
        readRun(in, number, count, viewParts, spare, arrivedNs, takenNs);
    }

    void startTick(InputAllowance allowance) {
        credit = Math.min(credit + allowance.earnedCount, creditMax);
        surplusTicks = depth > 1 ? surplusTicks + 1 : 0;
        if (allowance.isCatchingUp) {
            takesLeft = depth;
            while (depth > credit + 1) {
                remove();
            }
            return;
        }
        boolean hurries = depth > depthMax + 1 || surplusTicks > calmTicks;
        takesLeft = hurries ? 2 : 1;
        // With no credit to catch up on, the client has sent more than time allows.
        while (hurries && credit < 2 && depth > 1) {
            remove();
        }
    }

    /** The next input of this tick, which is valid until the next message. */
    @Nullable
    Input poll() {
        if (takesLeft == 0 || depth == 0 || credit == 0) {
            return null;
        }
        takesLeft--;
        credit--;
        return remove();
    }

    private void readRun(
            BitReader in,
            long firstNumber,
            int count,
            long baseViewParts,
            FieldValues spare,
            long arrivedNs,
            long takenNs) {
        long viewParts = baseViewParts;
        for (long number = firstNumber; number < firstNumber + count && !in.failed(); number++) {
            viewParts += in.signed(5);
            fields.readAll(in, spare);
            if (number > newest && !in.failed()) {
                Input input = add(number);
                input.copyFrom(spare);
                input.viewTick = (double) viewParts / WorldProtocol.VIEW_TICK_PARTS;
                input.arrivedNs = arrivedNs;
                input.takenNs = takenNs;
            }
        }
    }

    private Input add(long number) {
        if (depth == CAPACITY) {
            remove();
        }
        // An empty ring restarts at index 0, so that a link without jitter touches only one element.
        first = depth == 0 ? 0 : first;
        Input input = elementAt((first + depth++) % CAPACITY);
        input.number = number;
        newest = number;
        return input;
    }

    private Input remove() {
        Input input = elementAt(first);
        first = (first + 1) % CAPACITY;
        depth--;
        consumed = input.number;
        return input;
    }

    private Input elementAt(int index) {
        if (index == 0) {
            return zeroth;
        }
        if (ring.length == 0) {
            ring = new Input[CAPACITY];
        }
        Input input = ring[index];
        if (input == null) {
            input = new Input(fields.to);
            ring[index] = input;
        }
        return input;
    }
}
