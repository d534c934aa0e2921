package dev.throng.internal.cluster.lookup;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.throng.game.Atlas.TellOutcome;
import dev.throng.internal.cluster.handoff.MalformedMessageException;
import dev.throng.internal.cluster.lookup.LookupMessage.FindPlayer;
import dev.throng.internal.cluster.lookup.LookupMessage.PlayerReport;
import dev.throng.internal.cluster.lookup.LookupMessage.Tell;
import dev.throng.internal.cluster.lookup.LookupMessage.TellReceipt;
import dev.throng.internal.server.shared.transfer.TellBatch;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.function.Consumer;

/**
 * Takes this server's tells to their players, wherever those are. The lookups' lock guards it.
 *
 * <p>A message is with one server at a time, and goes to another only once that one has said that the player is not
 * there. So a game hears it at most once. A player has one batch on its way at a time, so the messages keep their
 * order.
 */
final class TellSender {
    private static final long TIMEOUT_NS = SECONDS.toNanos(10);
    private static final long REPEAT_NS = MILLISECONDS.toNanos(500);
    private static final long WAITING_BYTES_MAX = 16 << 20;

    /** A batch takes no further message once it has this much. */
    private static final int BATCH_BYTES = 256 << 10;

    @SuppressWarnings("ArrayRecordComponent")
    private record Waiting(byte[] message, Consumer<TellOutcome> onDone, long deadlineNs) {
        int heldBytes() {
            return TellBatch.OVERHEAD_BYTES + message.length;
        }
    }

    private final LookupContext context;
    private final Map<Long, Recipient> byClientId = new HashMap<>();

    /** By the id of the one question whose answer counts. */
    private final Map<Long, Recipient> byQuestion = new HashMap<>();

    private long waitingBytes;

    TellSender(LookupContext context) {
        this.context = context;
    }

    void add(long clientId, byte[] message, Consumer<TellOutcome> onDone) {
        var tell = new Waiting(message, onDone, context.nowNs() + TIMEOUT_NS);
        if (waitingBytes + tell.heldBytes() > WAITING_BYTES_MAX) {
            onDone.accept(TellOutcome.UNKNOWN);
            return;
        }
        waitingBytes += tell.heldBytes();
        Recipient recipient = byClientId.computeIfAbsent(clientId, Recipient::new);
        recipient.tells.add(tell);
        if (recipient.tells.size() == 1) {
            recipient.sendTo(LookupContext.SELF);
        }
    }

    void onReport(int from, PlayerReport report) {
        Recipient recipient = byQuestion.get(report.id());
        if (recipient != null && report.presence().isHere()) {
            recipient.sendTo(from);
        } else if (recipient != null) {
            recipient.search.add(from, report);
            recipient.finishIfAbsent();
        }
    }

    void onReceipt(TellReceipt receipt) {
        Recipient recipient = byQuestion.get(receipt.id());
        if (recipient != null) {
            recipient.onReceipt(receipt);
        }
    }

    void poll() {
        if (!byClientId.isEmpty()) {
            List.copyOf(byClientId.values()).forEach(Recipient::poll);
        }
    }

    /** A player for whom tells wait. Either a batch is on its way to them, or the servers are being asked for them. */
    private final class Recipient {
        final Queue<Waiting> tells = new ArrayDeque<>();
        PlayerSearch search = new PlayerSearch();
        private final long clientId;
        private long questionId;
        private boolean isSearching;

        /** Where the batch has gone. */
        private int server;

        /** How many of the first tells the answer is about: those in the batch, or made before the round began. */
        private int coveredCount;

        private long repeatNs;

        Recipient(long clientId) {
            this.clientId = clientId;
        }

        void sendTo(int destination) {
            List<byte[]> batch = new ArrayList<>();
            int batchBytes = 0;
            for (var rest = tells.iterator(); rest.hasNext() && batchBytes < BATCH_BYTES; ) {
                Waiting tell = rest.next();
                batch.add(tell.message());
                batchBytes += tell.heldBytes();
            }
            server = destination;
            ask(false, batch.size());
            if (!context.trySend(destination, new Tell(questionId, clientId, batch))) {
                startRound();
            }
        }

        void onReceipt(TellReceipt receipt) {
            if (isSearching || receipt.deliveredCount() < 0 || receipt.deliveredCount() > coveredCount) {
                throw new MalformedMessageException();
            }
            int restCount = coveredCount - receipt.deliveredCount();
            finish(receipt.deliveredCount(), TellOutcome.DELIVERED);
            if (restCount > 0 && !receipt.isFull()) {
                search = new PlayerSearch();
                startRound();
            } else {
                finish(restCount, TellOutcome.UNKNOWN);
                continueAt(server);
            }
        }

        void finishIfAbsent() {
            if (search.verdict(context.view(), context.nowNs()) == PlayerSearch.Verdict.ABSENT) {
                finish(coveredCount, TellOutcome.ABSENT);
                continueAt(LookupContext.SELF);
            }
        }

        void poll() {
            if (context.nowNs() >= tells.element().deadlineNs()) {
                giveUp();
            } else if (isSearching) {
                switch (search.verdict(context.view(), context.nowNs())) {
                    case ABSENT -> finishIfAbsent();
                    case MOVING -> startRound();
                    case INCOMPLETE -> askSilentServers();
                }
            }
        }

        /** A batch that has no receipt may have been delivered, so all of it is given up. */
        private void giveUp() {
            finish(isSearching ? 0 : coveredCount, TellOutcome.UNKNOWN);
            while (!tells.isEmpty() && context.nowNs() >= tells.element().deadlineNs()) {
                finish(1, TellOutcome.UNKNOWN);
            }
            continueAt(LookupContext.SELF);
        }

        private void startRound() {
            search.startRound();
            ask(true, tells.size());
            repeatNs = context.nowNs();
            askSilentServers();
        }

        private void askSilentServers() {
            if (context.nowNs() >= repeatNs) {
                repeatNs = context.nowNs() + REPEAT_NS;
                search.silentServers(context.view())
                        .forEach(silent -> context.trySend(silent, new FindPlayer(questionId, clientId)));
            }
        }

        private void ask(boolean isSearch, int count) {
            byQuestion.remove(questionId);
            questionId = context.nextId();
            byQuestion.put(questionId, this);
            isSearching = isSearch;
            coveredCount = count;
        }

        private void continueAt(int destination) {
            if (tells.isEmpty()) {
                byQuestion.remove(questionId);
                byClientId.remove(clientId);
            } else {
                sendTo(destination);
            }
        }

        private void finish(int count, TellOutcome outcome) {
            for (int i = 0; i < count; i++) {
                Waiting tell = tells.remove();
                waitingBytes -= tell.heldBytes();
                tell.onDone().accept(outcome);
            }
        }
    }
}
