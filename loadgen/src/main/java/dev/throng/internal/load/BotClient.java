package dev.throng.internal.load;

import dev.throng.internal.client.Desk;

import static java.util.Objects.requireNonNull;

import dev.throng.client.Bot;
import dev.throng.client.Mirror;
import dev.throng.internal.client.Tether;
import dev.throng.internal.client.WorldSession;
import dev.throng.internal.protocol.wire.Welcome;
import dev.throng.internal.protocol.world.WorldWire;
import dev.throng.net.Channel;
import dev.throng.net.EndReason;
import dev.throng.net.Ending;
import dev.throng.net.Message;
import java.lang.foreign.MemorySegment;

/**
 * A bot behind the same mirror that a game has. Each planned message is one input, and is answered by the first snapshot
 * that reflects it. The bot counts as connected once it has had a snapshot.
 */
final class BotClient extends SecureClient implements Tether {
    private final Bot bot;
    private final double rate;
    private final WorldSession session;
    private final Message input = new Message();
    private long answeredCount;

    BotClient(int index, LoadPlan plan, Ledger ledger, Payloads payloads, Bot bot, Desk desk, long epochNs) {
        super(index, plan.clients(), ledger, payloads, epochNs);
        this.bot = bot; session = new WorldSession(this, desk);
        rate = plan.rate();
    }

    @Override
    void send(long number) {
        Mirror world = session.mirror();
        if (world != null && state() == State.CONNECTED) {
            try {
                bot.onTick(world);
                world.sendInput();
                ledger.onSent(number);
            } catch (RuntimeException thrown) {
                onBotFailed(thrown);
            }
        }
    }

    @Override
    public void onConnected(Welcome welcome) {
        if (!welcome.channels().channels().contains(WorldWire.ORDERED)) {
            abort(new Ending(EndReason.REFUSED, "the server's game has no scene for a bot to play in"));
        }
    }

    @Override
    public boolean tryTake(Channel channel, MemorySegment buffer, int offset, int lengthBytes) {
        try {
            if (WorldWire.isReserved(channel)) {
                session.onMessage(input.wrap(buffer, offset, lengthBytes), bot);
            }
        } catch (RuntimeException thrown) {
            onBotFailed(thrown);
        }
        return true;
    }

    @Override
    public void onSnapshot(MemorySegment buffer, int offset, int lengthBytes) {
        try {
            session.onSnapshot(input.wrap(buffer, offset, lengthBytes), bot);
        } catch (RuntimeException thrown) {
            onBotFailed(thrown);
        }
        Mirror world = session.mirror();
        if (world == null) {
            return;
        }
        if (state() == State.PROBING && rate > world.tickRate()) {
            abort(new Ending(
                    EndReason.REFUSED, "the server takes " + world.tickRate() + " inputs a second; lower --rate"));
        } else if (state() == State.PROBING) {
            onEcho(probeNumber());
        }
        // A bot that sends inputs of its own accord gets no credit for them.
        for (long number = index + answeredCount * clientCount;
                answeredCount < world.confirmedInput() && number < ledger.issuedCount();
                number += clientCount) {
            answeredCount++;
            onEcho(number);
        }
    }

    @Override
    public long serverTimeNs() {
        return requireNonNull(connection().clock()).serverTimeNs(nowNs());
    }

    @Override
    public void abort(Ending ending) {
        connection().abort(ending);
    }

    private void onBotFailed(RuntimeException thrown) {
        abort(new Ending(EndReason.LEFT, "the bot threw " + thrown));
    }
}
