package dev.throng.internal.load;

import dev.throng.internal.load.plan.GeneratorConfig;
import dev.throng.internal.load.plan.LoadPlan;
import dev.throng.internal.load.plan.LoadScenario;
import dev.throng.internal.load.plan.LoadShape;
import dev.throng.internal.load.plan.LoadTransport;
import dev.throng.internal.load.plan.MessageSizes;
import dev.throng.internal.load.plan.PhaseDurations;
import dev.throng.internal.load.plan.TrafficConfig;
import dev.throng.internal.os.DriverKind;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;

/** A plan whose parts a test changes one at a time. */
final class Plans {
    LoadScenario scenario = new LoadScenario.Echo();
    InetSocketAddress target = new InetSocketAddress(InetAddress.getLoopbackAddress(), 7);
    LoadTransport transport = LoadTransport.UDP;
    int clients = 5;
    double rate = 40;
    MessageSizes sizes = new MessageSizes(61, 61);
    LoadShape shape = new LoadShape.Constant();
    double churn;
    double packetLoss;
    long seed = 1;
    Duration warmup = Duration.ofMillis(100);
    Duration duration = Duration.ofMillis(500);
    Duration timeout = Duration.ofSeconds(20);
    DriverKind driver = DriverKind.best();
    int threads = 1;
    List<InetAddress> sources = List.of();
    int shardIndex = 1;
    int shardCount = 1;

    LoadPlan make() {
        return new LoadPlan(
                scenario,
                target,
                transport,
                clients,
                new TrafficConfig(rate, false, sizes, shape, churn, packetLoss, seed),
                new PhaseDurations(warmup, duration, timeout, null),
                new GeneratorConfig(
                        driver, driver.supportsZeroBuffers(), true, threads, sources, shardIndex, shardCount, null));
    }
}
