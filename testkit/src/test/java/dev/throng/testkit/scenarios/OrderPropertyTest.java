package dev.throng.testkit.scenarios;

import static dev.throng.testkit.scenarios.LaterRelease.CHIME;
import static dev.throng.testkit.scenarios.LaterRelease.RANK;
import static dev.throng.testkit.scenarios.LaterRelease.WISP;
import static dev.throng.testkit.scenarios.ScenarioGame.NEWS;
import static dev.throng.testkit.scenarios.ScenarioGame.NOISE;
import static dev.throng.testkit.scenarios.ScenarioGame.VALUE;
import static dev.throng.testkit.scenarios.ScenarioGame.send;
import static dev.throng.testkit.scenarios.ScenarioGame.teleportToOtherZone;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import dev.throng.client.Timeline;
import dev.throng.game.Entity;
import dev.throng.game.Packing;
import dev.throng.game.Request;
import dev.throng.game.Scene;
import dev.throng.game.Views;
import dev.throng.game.World;
import dev.throng.testkit.Network;
import dev.throng.testkit.scenarios.ServerHistory.Sent;
import dev.throng.testkit.scenarios.ServerHistory.Stay;
import dev.throng.world.EventType;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Random spawns, changes, jumps, events, answers, despawns and teleports, under loss and reordering. One seed in five
 * has a clean link and sends everything at every tick, and there the order must be exact.
 */
class OrderPropertyTest extends ScenarioSuite {
    private static final double FOCUS = 50;
    private static final List<Packing> PACKINGS = List.of(
            Packing.EVERY_TICK, Packing.PACKET_HEAVY, Packing.PACKET_LITE, new Packing(128, Duration.ZERO, 1, false));

    /** Starts the reason of a failure that the game sent, before its serial number. */
    private static final String REFUSAL = "refused ";

    private final ServerHistory history = new ServerHistory(FOCUS, this::nowSeconds);
    private final Map<World, RandomScene> scenes = new HashMap<>();
    private final Queue<Request> deferred = new ArrayDeque<>();
    private RandomGenerator random;
    private ScenarioClient client;
    private OrderChecker checker;
    private boolean hasRoll;
    private boolean isTeleporting;
    private int unansweredCount;

    static Stream<Arguments> seeds() {
        return seedsAndTimelines(20);
    }

    static Stream<Arguments> fewerSeeds() {
        return seedsAndTimelines(6);
    }

    private static Stream<Arguments> seedsAndTimelines(int defaultCount) {
        long first = Long.getLong("throng.seed", 0);
        return LongStream.range(first, first + Integer.getInteger("throng.seeds", defaultCount))
                .boxed()
                .flatMap(seed -> Stream.of(Timeline.values()).map(timeline -> Arguments.of(seed, timeline)));
    }

    @ParameterizedTest(name = "seed {0}, {1}")
    @MethodSource("seeds")
    void whatIsHeardComesWithItsWorldAndItsTick(long seed, Timeline timeline) {
        check(seed, timeline);
    }

    @Tag("slow")
    @ParameterizedTest(name = "seed {0}, {1}")
    @MethodSource("fewerSeeds")
    void soItDoesForAClientOfAnEarlierRelease(long seed, Timeline timeline) {
        hasRoll = true;
        check(seed, timeline);
    }

    private void check(long seed, Timeline timeline) {
        random = new SplittableRandom(seed);
        boolean isExact = seed % 5 == 0;
        int tickRate = List.of(10, 20, 20, 60).get(random.nextInt(4));
        Network network = isExact
                ? network(random.nextInt(1, 80), 0, 0)
                : network(random.nextInt(1, 80), random.nextInt(150), random.nextDouble(0.2));
        game.views = isExact ? new Views(FOCUS) : randomViews();
        try {
            if (hasRoll) {
                joinAndRoll(tickRate, seed, network, timeline);
            } else {
                start(tickRate, seed);
                game.onJoin = history::onJoin;
                client = join(network, timeline);
            }
            startChecking(timeline, isExact);
            playAtRandom();
            assertSettles(isExact);
        } catch (AssertionError | RuntimeException failure) {
            throw new AssertionError(
                    "seed %d, %s client, %s, %d ticks a second, %s, %s, %d bytes a second, %d ticks apart at the edge: %s"
                            .formatted(
                                    seed,
                                    kind,
                                    timeline,
                                    tickRate,
                                    network,
                                    game.views.packing(),
                                    game.views.bytesPerSecond(),
                                    game.views.edgeIntervalTicks(),
                                    failure.getMessage()),
                    failure);
        }
    }

    private Views randomViews() {
        return new Views(FOCUS)
                .withPacking(PACKINGS.get(random.nextInt(PACKINGS.size())))
                .withDetail(10, random.nextBoolean() ? 1 : random.nextInt(2, 9))
                .withBytesPerSecond(random.nextInt(3) == 0 ? 2500 : 64_000);
    }

    private void joinAndRoll(int tickRate, long seed, Network network, Timeline timeline) {
        var earlier = new ScenarioGame();
        game.schema = LaterRelease.schemaAfter(earlier.schema);
        startBeforeRoll(earlier, tickRate, seed);
        client = join(network, timeline);
        roll();
        play(3);
        history.onJoin(worlds().getFirst(), lastPlayer());
    }

    private void startChecking(Timeline timeline, boolean isExact) {
        worlds().forEach(world -> scenes.put(world, new RandomScene(world.scene(), random)));
        game.onLeave = (_, _) -> {
            history.onLeave();
            deferred.clear();
            isTeleporting = false;
        };
        long ticksPerSend = Math.round(game.views.packing().interval().toNanos() / 1e9 / scene.tickSeconds());
        checker = new OrderChecker(history, client, timeline, isExact, ticksPerSend, this::nowSeconds);
        client.setListener(checker);
    }

    private void playAtRandom() {
        // Each stay has an event, so the client must hear of each teleport.
        game.onJoin = (world, player) -> {
            history.onJoin(world, player);
            sendEvent(history.stayIn(world), NEWS);
        };
        game.onRequest = request -> {
            if (random.nextBoolean()) {
                deferred.add(request);
            } else {
                scenes.get(history.stays.getLast().world).spawn();
                answer(request);
            }
        };
        atEachTickOfEachWorld(world -> {
            Stay stay = history.stayIn(world);
            if (stay != null) {
                talk(stay);
            }
            scenes.get(world).change();
            if (stay != null) {
                talk(stay);
                teleportSometimes(stay);
            }
        });
        play(12, () -> {
            sendDueInputs(client);
            if (random.nextInt(20) == 0) {
                ask();
            }
        });
    }

    private void atEachTickOfEachWorld(Consumer<World> action) {
        game.onTick = (world, _) -> {
            action.accept(world);
            Stay stay = history.stayIn(world);
            if (stay != null) {
                history.recordTick(stay, scenes.get(world).entities);
            }
        };
    }

    private void talk(Stay stay) {
        if (hasRoll && random.nextBoolean()) {
            useWhatTheClientLacks(stay);
        }
        switch (random.nextInt(10)) {
            case 0 -> sendEvent(stay, NEWS);
            case 1 -> sendEvent(stay, NOISE);
            case 2 -> answerDeferred();
            default -> {}
        }
    }

    private void useWhatTheClientLacks(Stay stay) {
        Scene here = stay.world.scene();
        here.event(CHIME).sendTo(stay.player);
        List.copyOf(here.all(WISP)).forEach(Entity::despawn);
        here.event(CHIME).sendToViewers(here.spawn(WISP, 0, 0));
        for (Entity entity : scenes.get(stay.world).entities) {
            if (random.nextInt(20) == 0) {
                entity.set(RANK, random.nextInt(100));
                here.event(CHIME).sendToViewers(entity);
            }
        }
    }

    private void teleportSometimes(Stay stay) {
        if (!isTeleporting && random.nextInt(5 * stay.world.tickRate()) == 0) {
            isTeleporting = true;
            teleportToOtherZone(stay.world, stay.player);
        }
    }

    private void sendEvent(Stay stay, EventType type) {
        long serial = history.nextSerial(type.reliable());
        List<Long> ids = stay.visits.entrySet().stream()
                .filter(visit -> visit.getValue().end == null)
                .map(Map.Entry::getKey)
                .sorted()
                .toList();
        send(stay.world.scene(), stay.player, type, ids.isEmpty() ? 0 : ids.get((int) (serial % ids.size())), serial);
    }

    private void answerDeferred() {
        if (!deferred.isEmpty()) {
            answer(deferred.remove());
        }
    }

    private void answer(Request request) {
        long serial = history.nextSerial(true);
        if (random.nextInt(5) == 0) {
            request.fail(REFUSAL + serial);
        } else {
            request.replyFields().set(VALUE, serial);
            request.reply();
        }
    }

    /** A request that a teleport overtakes fails without the game's answer. */
    private void ask() {
        unansweredCount++;
        client.request(
                0,
                reply -> {
                    unansweredCount--;
                    checker.onHeard(reply.get(VALUE));
                },
                reason -> {
                    unansweredCount--;
                    if (reason.startsWith(REFUSAL)) {
                        checker.onHeard(Long.parseLong(reason.substring(REFUSAL.length())));
                    }
                });
    }

    /** Once the link has healed and the world rests, nothing reliable is missing, and the mirror is the server's. */
    private void assertSettles(boolean isExact) {
        if (!isExact) {
            client.setNetwork(Link.CLEAN.network);
        }
        atEachTickOfEachWorld(world -> {
            scenes.get(world).entities.forEach(Entity::stop);
            if (history.stayIn(world) != null) {
                answerDeferred();
            }
        });
        play(6, () -> sendDueInputs(client));

        assertThat(unansweredCount).as("requests with no answer").isZero();
        assertThat(checker.heard.stream()
                        .filter(serial -> history.sent.get(serial.intValue()).isReliable()))
                .as("reliable events and answers")
                .isEqualTo(history.sent.stream()
                        .filter(Sent::isReliable)
                        .map(Sent::serial)
                        .toList());
        if (isExact) {
            assertThat(checker.heard).as("all events and answers").hasSameSizeAs(history.sent);
        }
        assertThat(checker.checkedCount).as("messages that were heard in time").isPositive();
        assertThat(client.entityIds().stream()
                        .collect(toMap(id -> id, id -> client.find(id).get(VALUE))))
                .as("the values in the mirror")
                .isEqualTo(scenes.get(history.stays.getLast().world).entities.stream()
                        .filter(history::isInView)
                        .collect(toMap(Entity::id, entity -> entity.get(VALUE))));
    }
}
