package dev.throng.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.throng.client.Bot;
import dev.throng.client.ClientListener;
import dev.throng.client.GameClient;
import dev.throng.client.Mirror;
import dev.throng.examples.realm.RealmBots;
import dev.throng.examples.realm.RealmSchema;
import dev.throng.internal.server.spi.ClusterStatus;
import dev.throng.net.Ending;
import dev.throng.world.Field;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/**
 * The realm's bots on real clients, played by a thread of their own so that a test may block. Up to 25 of them are
 * traders, which run errands all the time. Of those, 15 also keep crossing a frontier, and 5 keep visiting dungeons.
 */
final class RealmPlayers implements AutoCloseable {
    private static final Duration TURN = Duration.ofMillis(20);
    private static final int DUNGEON_SECONDS = 4;

    /** The first bots take these in turn, five times over. */
    private static final List<Role> ROLES = List.of(
            Role.TRADER, Role.TRAVELLER, Role.TRADER, Role.DELVER, Role.PLAIN, Role.TRAVELLER, Role.PLAIN, Role.PLAIN);

    private enum Role {
        PLAIN,
        TRADER,
        TRAVELLER,
        DELVER
    }

    interface Login {
        byte[] tokenFor(long clientId, byte[] userData) throws InterruptedException;
    }

    final RealmDeeds deeds = new RealmDeeds();

    private final Login login;
    private final Consumer<String> timeline;
    private final Thread thread = Thread.ofPlatform().name("bots").daemon().unstarted(this::run);
    private volatile List<FrontierWalker.Centre> map = List.of();
    private volatile boolean isResting;
    private volatile RuntimeException failure;

    // These, and each client's mirror, are used under this object's lock.
    private final List<Player> players = new ArrayList<>();
    private final List<Ending> disconnects = new ArrayList<>();

    /** The bots' client ids start at 1. */
    RealmPlayers(int count, Login login, Consumer<String> timeline) throws IOException {
        this.login = login;
        this.timeline = timeline;
        for (int index = 0; index < count; index++) {
            players.add(new Player(index));
        }
        thread.start();
    }

    void setMap(List<ClusterStatus.Tile> tiles) {
        map = tiles.stream().map(FrontierWalker.Centre::of).toList();
    }

    /** The bots stay connected, but do nothing more. */
    void rest() {
        isResting = true;
    }

    /** How each connection that a server had admitted has ended. */
    synchronized List<Ending> disconnects() {
        return List.copyOf(disconnects);
    }

    /** Until each bot has its own hero, and a server has run an input that the bot sent after this call. */
    void awaitAllPlaying() throws Exception {
        synchronized (this) {
            players.forEach(player -> player.awaitedInput = player.sentInput + 1);
        }
        Waits.untilPasses(() -> assertThat(stuck()).as("bots that cannot play").isEmpty());
    }

    /** Logs one bot out and in again, and returns a field of the hero that it then sees. */
    long readAfterNewLogin(int index, Field.Whole field) throws Exception {
        synchronized (this) {
            players.get(index).client.close();
            players.set(index, new Player(index));
        }
        awaitAllPlaying();
        var value = new AtomicLong();
        Waits.untilPasses(() -> {
            synchronized (this) {
                assertThat(players.get(index).isPlaying()).isTrue();
                value.set(players.get(index).client.world().avatar().get(field));
            }
        });
        return value.get();
    }

    @Override
    public void close() throws InterruptedException {
        thread.interrupt();
        thread.join();
        try (ExecutorService together = Executors.newVirtualThreadPerTaskExecutor()) {
            players.forEach(player -> together.execute(player.client::close));
        }
    }

    private synchronized List<String> stuck() {
        if (failure != null) {
            throw new IllegalStateException("a bot has failed", failure);
        }
        return players.stream()
                .filter(player -> !player.isPlaying())
                .map(Player::toString)
                .toList();
    }

    private void run() {
        try {
            for (; ; Thread.sleep(TURN)) {
                synchronized (this) {
                    players.forEach(Player::play);
                }
            }
        } catch (InterruptedException _) {
            // The test is over.
        } catch (RuntimeException broken) {
            failure = broken;
        }
    }

    private final class Player implements ClientListener {
        final GameClient client;
        long sentInput;
        long awaitedInput = 1;

        private final String name;
        private final Role role;
        private final Bot bot;
        private final FrontierWalker walker = new FrontierWalker();
        private Mirror watched;
        private boolean wasAdmitted;
        private Ending lastEnding;

        Player(int index) throws IOException {
            role = index < 5 * ROLES.size() ? ROLES.get(index % ROLES.size()) : Role.PLAIN;
            RealmBots bots = role == Role.PLAIN ? new RealmBots() : new RealmBots.Traders();
            byte[] userData = bots.userData(index);
            name = new String(userData, UTF_8);
            bot = bots.create(index, new SplittableRandom(index));
            client = GameClient.builder(() -> login.tokenFor(index + 1L, userData))
                    .retries(Integer.MAX_VALUE)
                    .start();
        }

        void play() {
            client.poll(this);
            Mirror world = client.world();
            while (world != null && world.isInputDue()) {
                if (isResting) {
                    world.input().set(RealmSchema.WALKS, false);
                } else if (world.avatar() != null) {
                    act(world);
                }
                sentInput = world.sendInput();
            }
        }

        /** A client that misread its server's schema would not find its own name. */
        boolean isPlaying() {
            Mirror world = client.world();
            return client.isConnected()
                    && world != null
                    && world.avatar() != null
                    && world.avatar().get(RealmSchema.NAME).equals(name)
                    && world.confirmedInput() >= awaitedInput;
        }

        @Override
        public void onConnected(int gameVersion) {
            wasAdmitted = true;
        }

        @Override
        public void onWorld(Mirror world) {
            watched = deeds.watch(world);
            sentInput = 0;
            awaitedInput = 1;
        }

        @Override
        public void onEnded(Ending ending, boolean retrying) {
            timeline.accept(name + (wasAdmitted ? " is disconnected: " : " cannot join: ") + ending);
            if (wasAdmitted) {
                disconnects.add(ending);
            }
            if (!retrying) {
                failure = new IllegalStateException(name + " has given up, after " + ending);
            }
            wasAdmitted = false;
            lastEnding = ending;
        }

        @Override
        public String toString() {
            Mirror world = client.world();
            return name
                    + (world == null || !client.isConnected()
                            ? " is out, after " + lastEnding
                            : " is at input " + world.confirmedInput() + " of " + sentInput + " as " + world.avatar());
        }

        private void act(Mirror world) {
            bot.onTick(watched);
            if (role == Role.TRAVELLER || role == Role.DELVER) {
                walker.steer(world, world.avatar(), map);
            }
            long periodTicks = (long) DUNGEON_SECONDS * world.tickRate();
            if (role == Role.DELVER && sentInput % periodTicks == 0) {
                boolean enters = sentInput / periodTicks % 2 == 0;
                watched.request(enters ? RealmSchema.ENTER_DUNGEON : RealmSchema.LEAVE_DUNGEON)
                        .send(_ -> {}, _ -> {});
            }
        }
    }
}
