package dev.throng.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.throng.client.Bot;
import dev.throng.client.BotProvider;
import dev.throng.game.Game;
import dev.throng.game.GameProvider;
import dev.throng.game.Player;
import dev.throng.game.Request;
import dev.throng.game.Scene;
import dev.throng.game.SceneGame;
import dev.throng.game.Views;
import dev.throng.game.World;
import dev.throng.internal.cli.command.SocketDriverOptions;
import dev.throng.internal.cli.serve.LocalServer;
import dev.throng.internal.cli.serve.ServerOptions;
import dev.throng.internal.load.LoadRun;
import dev.throng.internal.load.plan.GeneratorConfig;
import dev.throng.internal.load.plan.LoadPlan;
import dev.throng.internal.load.plan.LoadScenario;
import dev.throng.internal.load.plan.LoadShape;
import dev.throng.internal.load.plan.LoadTransport;
import dev.throng.internal.load.plan.MessageSizes;
import dev.throng.internal.load.plan.PhaseDurations;
import dev.throng.internal.load.plan.TrafficConfig;
import dev.throng.internal.report.model.DurationMetric;
import dev.throng.internal.report.model.RequestStats;
import dev.throng.internal.report.model.RunCommandAndVersion;
import dev.throng.internal.report.model.RunStats;
import dev.throng.world.EntityType;
import dev.throng.world.Field;
import dev.throng.world.Replication;
import dev.throng.world.RequestType;
import dev.throng.world.Schema;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import org.assertj.core.groups.Tuple;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Bots in a game that ticks 30 times a second, refuses a kind of request, and has far too small a budget. */
@Tag("slow")
class PlayerFiguresTest {
    private static final Field.Whole STAMP = new Field.Whole("stamp", 0, 1_000_000_000);
    private static final EntityType CLOCK =
            new EntityType("clock", new Replication.DeadReckoning(0.25, 0.2)).withFields(STAMP);
    private static final RequestType BUY = new RequestType("buy", List.of(), List.of());
    private static final RequestType LOOK = new RequestType("look", List.of(), List.of());

    private static final class Clocks implements GameProvider.Ticked {
        final Set<Long> clientIds = ConcurrentHashMap.newKeySet();

        @Override
        public String name() {
            return "clocks";
        }

        @Override
        public Schema schema() {
            return new Schema(100, 1.0 / 32)
                    .withEntities(CLOCK)
                    .withInput(STAMP)
                    .withRequests(BUY, LOOK);
        }

        @Override
        public Views views() {
            return new Views(300).withBytesPerSecond(4000);
        }

        @Override
        public Game create(World world) {
            Scene scene = world.scene();
            IntStream.range(0, 1000).forEach(_ -> scene.spawn(CLOCK, 1, 1));
            return new SceneGame() {
                @Override
                public void onJoin(Player player) {
                    clientIds.add(player.clientId());
                    scene.setAvatar(player, scene.spawn(CLOCK, 0, 0));
                }

                @Override
                public void onRequest(Request request) {
                    if (request.is(BUY)) {
                        request.fail("no gold");
                    } else {
                        request.reply();
                    }
                }

                @Override
                public void onTick(long tick) {
                    scene.all(CLOCK).forEach(clock -> clock.set(STAMP, tick));
                }
            };
        }
    }

    private static final class Shoppers implements BotProvider {
        @Override
        public String name() {
            return "shoppers";
        }

        @Override
        public Bot create(int index, RandomGenerator random) {
            return world -> {
                if (random.nextInt(4) == 0) {
                    world.request(index == 0 ? BUY : LOOK).send(_ -> {}, _ -> {});
                }
            };
        }
    }

    @Test
    void botsFollowTheTickRateAndReportStalenessAndRequests(@TempDir Path folder) throws InterruptedException {
        var game = new Clocks();
        var driver = new SocketDriverOptions();
        var options = new ServerOptions();
        options.tickRate = 30;
        TrafficConfig traffic =
                new TrafficConfig(20, true, new MessageSizes(64, 64), new LoadShape.Constant(), 0, 0, 1);

        try (LocalServer local = LocalServer.start(game, options, 2, driver, null)) {
            var plan = new LoadPlan(
                    new LoadScenario.Bots(local.minter(), new Shoppers()),
                    local.address(),
                    LoadTransport.UDP,
                    2,
                    traffic,
                    new PhaseDurations(Duration.ofSeconds(1), Duration.ofSeconds(2), Duration.ofSeconds(20), null),
                    GeneratorConfig.single(driver.kind, driver.zeroBuffers()));
            var out = new PrintWriter(new StringWriter());
            RunStats run = LoadRun.run(
                            plan, RunCommandAndVersion.here(List.of(), "test"), List.of(), folder, out, () -> false)
                    .run();

            assertThat(game.clientIds)
                    .as("the bots start again as the same accounts")
                    .hasSize(2);
            assertThat(run.conclusion().partial()).as("%s", run.problems()).isFalse();
            assertThat(run.settings().ratePerClient()).isEqualTo(30);
            assertThat(run.counts().planned() + run.details().generatorPauses().withheld())
                    .isEqualTo(120);
            assertThat(run.details().players().count()).isEqualTo(2);
            assertThat(run.durations(DurationMetric.STALENESS).valueNs(50)).isGreaterThan(0.5e9);
            assertThat(run.details().requests())
                    .extracting(RequestStats::name, RequestStats::failedPercent, RequestStats::firstFailure)
                    .containsExactly(Tuple.tuple("buy", 100.0, "no gold"), Tuple.tuple("look", 0.0, ""));
        }
    }
}
