package dev.throng.internal.server.tick.save;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.throng.game.Storage;
import dev.throng.internal.server.db.DatabaseJob;
import dev.throng.internal.server.db.FencingToken;
import dev.throng.internal.server.db.HeldSaves;
import dev.throng.internal.server.db.RecordNames;
import dev.throng.internal.server.shared.GameArgumentChecks;
import dev.throng.internal.server.shared.transfer.WorldRegistry;
import dev.throng.internal.server.tick.player.PendingWork;
import dev.throng.internal.server.tick.player.WorldContext;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The named records that a world's game has open, on the tick thread. A record has one holder in the process, until it
 * is closed or its world ends.
 */
final class OpenRecords {
    /** Longer than it takes to notice that a server has died. */
    static final int HOLDER_WAIT_SECONDS = 15;

    private final WorldContext world;
    private final SaveQueue saveQueue;

    /** Whether claims take records from live servers. In a cluster players move, and their records must follow. */
    private final boolean forces;

    private final Set<OpenRecord> records = new LinkedHashSet<>();

    /** Retried a few times a second: claims of records that another server holds, and saves that were refused. */
    private final List<Runnable> retries = new ArrayList<>();

    private long retriedNs;

    OpenRecords(WorldContext world, SaveQueue saveQueue) {
        this.world = world;
        this.saveQueue = saveQueue;
        forces = world.cluster != null;
    }

    void open(String name, Consumer<Storage.NamedRecord> onOpened, Consumer<String> onFailure) {
        OpenRecord record;
        try {
            record = new OpenRecord(name, onOpened, onFailure);
        } catch (IllegalStateException isOpen) {
            saveQueue.answer(onFailure, requireNonNull(isOpen.getMessage()));
            return;
        }
        records.add(record);
        record.claim();
    }

    void retry(long nowNs) {
        if (nowNs - retriedNs >= CharacterLoader.CLAIM_PAUSE_NS) {
            retriedNs = nowNs;
            List<Runnable> due = List.copyOf(retries);
            retries.clear();
            due.forEach(world.game::run);
            world.setPending(PendingWork.RECORD_RETRIES, !retries.isEmpty());
        }
    }

    /** Submits the saves that were refused for want of room, since there may be no later chance. */
    void onGameStopped() {
        for (OpenRecord record : records) {
            record.submitRefused();
            record.hold.onGameStopped();
        }
    }

    void closeAll() {
        List.copyOf(records).forEach(OpenRecord::close);
    }

    private void retryLater(Runnable attempt) {
        retries.add(attempt);
        world.setPending(PendingWork.RECORD_RETRIES, true);
    }

    private final class OpenRecord implements Storage.NamedRecord {
        private final String name;
        private final HeldSaves.Hold hold;
        private final Consumer<Storage.NamedRecord> onOpened;
        private final Consumer<String> onFailure;

        /** Null unless a cluster's zone has opened the record in {@code create}. */
        private final @Nullable ZoneRecordWait wait;

        /** Whether the database may have granted a claim whose answer has not come. */
        private boolean isClaimInDoubt;

        private long waitedNs;
        private byte[] saved = new byte[0];

        /** Null until the record is loaded, and once it is closed. */
        private @Nullable FencingToken token;

        /** The record's latest contents, if the queue had no room for them. */
        private byte @Nullable [] refused;

        private int openSaveCount;

        OpenRecord(String name, Consumer<Storage.NamedRecord> onOpened, Consumer<String> onFailure) {
            this.name = name;
            // A forced claim has taken the record already, so the game may reopen it. Any other must wait.
            Runnable letGo = forces ? this::onTaken : () -> {};
            String holder = "the world " + world.address;
            hold = saveQueue
                    .database
                    .held()
                    .holdRecord(RecordNames.escape(name), holder, saveQueue.onWanted(() -> token, letGo));
            this.onOpened = onOpened;
            this.onFailure = onFailure;
            boolean isInZonesCreate = !world.address.isInstance() && world.entry.state == WorldRegistry.State.UNMADE;
            wait = world.cluster != null && isInZonesCreate
                    ? new ZoneRecordWait(world.cluster, world.address, RecordNames.escape(name))
                    : null;
        }

        @Override
        public byte[] saved() {
            return saved.clone();
        }

        @Override
        public void save(byte[] bytes, Consumer<Storage.Outcome> onDone) {
            world.requireOwnThread();
            requireNonNull(onDone);
            byte[] copy = GameArgumentChecks.copyOfSave(bytes);
            if (token == null) {
                saveQueue.answer(onDone, Storage.Outcome.FAILED);
            } else if (saveQueue.hasRoomBeside(openSaveCount)) {
                submit(copy, onDone);
            } else {
                if (refused == null) {
                    retryLater(this::retryRefused);
                }
                refused = copy;
                saveQueue.refuse(onDone);
            }
        }

        @Override
        public void close() {
            world.requireOwnThread();
            submitRefused();
            if (token != null) {
                saveQueue.release(token);
                token = null;
            } else if (isClaimInDoubt) {
                isClaimInDoubt = false;
                var disclaim = new DatabaseJob.Disclaim(FencingToken.Kind.RECORD, RecordNames.escape(name));
                saveQueue.database.submit(disclaim, _ -> {});
            }
            hold.end();
            records.remove(this);
        }

        void claim() {
            ZoneRecordWait.Step step = wait == null ? null : wait.nextStep(world.nowNs);
            if (step == ZoneRecordWait.Step.WAIT) {
                retryLater(this::claim);
            } else if (saveQueue.database.hasRoom()) {
                boolean takes = step == null ? forces : step == ZoneRecordWait.Step.TAKE;
                var claim = new DatabaseJob.Claim(FencingToken.Kind.RECORD, RecordNames.escape(name), takes);
                isClaimInDoubt = true;
                saveQueue.claim(claim, this::onClaimed);
            } else {
                saveQueue.answer(this::onClaimed, new DatabaseJob.Claimed.Unavailable());
            }
        }

        void submitRefused() {
            if (refused != null) {
                submit(refused, _ -> {});
            }
        }

        private void onClaimed(DatabaseJob.Claimed claimed) {
            token = claimed instanceof DatabaseJob.Claimed.Granted granted ? granted.token() : null;
            isClaimInDoubt &= claimed instanceof DatabaseJob.Claimed.Unavailable;
            if (!records.contains(this)) {
                close();
                return;
            }
            if (wait != null && token == null && !(claimed instanceof DatabaseJob.Claimed.Newer)) {
                wait.onRefused(claimed instanceof DatabaseJob.Claimed.Held, world.nowNs);
                retryLater(this::claim);
                return;
            }
            switch (claimed) {
                case DatabaseJob.Claimed.Granted granted -> onGranted(granted);
                case DatabaseJob.Claimed.Held _
                when waitedNs < SECONDS.toNanos(HOLDER_WAIT_SECONDS) -> {
                    waitedNs += Math.max(CharacterLoader.CLAIM_PAUSE_NS, SECONDS.toNanos(1) / world.tickRate);
                    retryLater(this::claim);
                }
                case DatabaseJob.Claimed.Held _ -> fail("another server has it open");
                case DatabaseJob.Claimed.Newer(int version) -> fail("it was saved by the newer version " + version);
                case DatabaseJob.Claimed.Unavailable _ -> fail("the database did not answer");
            }
        }

        private void onGranted(DatabaseJob.Claimed.Granted granted) {
            byte[] upgraded =
                    world.game.upgradeRecord(name, granted.version(), saveQueue.database.version(), granted.bytes());
            if (upgraded == null) {
                fail("the game could not upgrade it");
            } else {
                saved = upgraded;
                hold.setLength(saved.length);
                onOpened.accept(this);
            }
        }

        /** The fencing token stays, so that a save through this handle is fenced off and reported as lost. */
        private void onTaken() {
            hold.end();
        }

        private void fail(String reason) {
            close();
            onFailure.accept(reason);
        }

        private void retryRefused() {
            if (saveQueue.hasRoomBeside(openSaveCount)) {
                submitRefused();
            } else if (refused != null) {
                retryLater(this::retryRefused);
            }
        }

        private void submit(byte[] bytes, Consumer<Storage.Outcome> onDone) {
            refused = null;
            openSaveCount++;
            hold.setLength(bytes.length);
            var write = new DatabaseJob.Write(requireNonNull(token), bytes);
            saveQueue.write(new DatabaseJob.Save(write, false), written -> {
                openSaveCount--;
                if (written == DatabaseJob.Written.FENCED || written == DatabaseJob.Written.HANDED_OVER) {
                    close();
                }
                onDone.accept(SaveQueue.outcomeOf(written));
            });
        }
    }
}
