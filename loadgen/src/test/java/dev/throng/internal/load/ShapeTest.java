package dev.throng.internal.load;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.throng.internal.load.plan.LoadShape;
import dev.throng.internal.load.plan.LoadTransport;
import dev.throng.internal.load.plan.MessageSizes;
import dev.throng.internal.report.model.RunCounts;
import dev.throng.internal.report.model.RunOutcome;
import dev.throng.internal.report.model.RunStats;
import java.io.IOException;
import java.net.InetAddress;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

@Tag("slow")
class ShapeTest extends LoadSuite {
    private final AtomicInteger probeCount = new AtomicInteger();

    private List<byte[]> countProbes(byte[] request) {
        probeCount.addAndGet(numberOf(request) < 0 ? 1 : 0);
        return List.of(request);
    }

    @Test
    void churnReplacesClientsAndLosesNoMessage() throws IOException {
        plans.transport = LoadTransport.TCP;
        plans.clients = 20;
        plans.churn = 20;
        plans.duration = Duration.ofSeconds(1);
        RunStats run = run(List::of);

        assertThat(run.verdict()).isNotEqualTo(RunOutcome.FAILED);
        assertThat(run.counts().connects()).isBetween(25L, 41L);
        assertThat(server.peers())
                .hasSizeGreaterThanOrEqualTo((int) run.counts().connects());
        assertThat(run.counts().lost()).isZero();
    }

    /** Each bound is five standard deviations from 36%. */
    @Test
    void packetLossIsOfTheRoundTripAndIsRecorded() throws IOException {
        plans.packetLoss = 0.36;
        plans.clients = 20;
        plans.rate = 100;
        plans.warmup = Duration.ZERO;
        plans.duration = Duration.ofSeconds(1);
        plans.timeout = Duration.ofSeconds(3);
        RunStats run = run(List::of);

        assertThat(run.counts().planned()).isEqualTo(2000);
        assertThat(run.counts().lossPercent()).isBetween(30.6, 41.4);
        assertThat(run.settings().shape()).isEqualTo("constant, packet loss of 36.000%");
        assertThat(plans.make().withRate(20).traffic().packetLoss()).isEqualTo(0.36);
    }

    @Test
    void inAStormEveryClientJoinsAgainWithinTheWindow() throws IOException {
        plans.shape = new LoadShape.Storm();
        RunStats run = run(this::countProbes);

        assertThat(probeCount).hasValueGreaterThanOrEqualTo(10);
        assertThat(run.counts().connects()).isEqualTo(5);
        assertThat(run.counts().lost()).isZero();
    }

    @Test
    void aRampHasHalfOfTheClientsOnAverage() throws IOException {
        plans.shape = new LoadShape.Ramp();
        plans.clients = 40;
        plans.rate = 10;
        plans.duration = Duration.ofSeconds(2);
        RunCounts counts = run(List::of).counts();

        assertThat(counts.connects()).isEqualTo(40);
        assertThat(counts.clientSeconds()).isBetween(20.0, 41.1);
        assertThat(counts.planned()).isBetween(200L, 440L);
    }

    @Test
    void aClosedLoopWaitsForTheServerAndSaysSo() throws IOException {
        plans.shape = new LoadShape.ClosedLoop(2);
        RunStats run = run(request -> {
            Thread.sleep(10);
            return List.of(request);
        });

        assertThat(run.counts().planned())
                .isBetween(1L, 60L)
                .isEqualTo(run.counts().received());
        assertThat(run.latencyNs().getValueAtPercentile(50)).isGreaterThan(MILLISECONDS.toNanos(80));
        assertThat(folder.resolve("report.html")).content().containsIgnoringCase("closed loop");
    }

    @Test
    @EnabledOnOs({OS.LINUX, OS.WINDOWS})
    void sizesFillTheirRangeAndClientsTakeTurnsAtTheSources() throws IOException {
        plans.sizes = new MessageSizes(20, 23);
        plans.sources = List.of(InetAddress.ofLiteral("127.0.0.2"), InetAddress.ofLiteral("127.0.0.3"));
        Set<Integer> lengths = ConcurrentHashMap.newKeySet();
        RunStats run = run(request -> {
            lengths.add(request.length);
            return List.of(request);
        });

        assertThat(run.counts().received()).isEqualTo(100);
        assertThat(lengths).containsExactlyInAnyOrder(20, 21, 22, 23);
        assertThat(server.peers().stream().map(peer -> peer.getAddress().getAddress()[3]))
                .containsExactlyInAnyOrder((byte) 2, (byte) 2, (byte) 2, (byte) 3, (byte) 3);
    }
}
