package dev.throng.internal.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.throng.internal.cluster.etcd.EtcdClient;
import dev.throng.internal.cluster.etcd.EtcdCredentials;
import dev.throng.internal.cluster.etcd.EtcdSettings;
import dev.throng.internal.cluster.registry.ClusterStore;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A real etcd of three members, of which one fails. */
@Tag("full")
@EnabledOnOs(OS.LINUX)
class EtcdFailoverIT {
    private static final Duration LEASE = Duration.ofSeconds(5);

    enum Fault {
        KILLED,
        FROZEN,
        CUT_OFF
    }

    @TempDir
    Path folder;

    private final List<EtcdProcess> members = new ArrayList<>();
    private final PeerRelays relays = new PeerRelays();

    @BeforeEach
    void start() throws Exception {
        for (String name : List.of("a", "b", "c")) {
            var member = new EtcdProcess(folder, name);
            member.peerUrl = relays.open(member.peerPort);
            members.add(member);
        }
        String all =
                members.stream().map(each -> each.name + "=" + each.peerUrl).collect(joining(","));
        for (EtcdProcess member : members) {
            member.launch(all, "");
        }
        for (EtcdProcess member : members) {
            member.awaitReady();
        }
    }

    @AfterEach
    void stop() throws IOException {
        for (EtcdProcess member : members) {
            member.close();
        }
        relays.close();
    }

    /** The worst place for the victim is first or, if it leads, second: the client then moves onto it. */
    @ParameterizedTest
    @CsvSource({
        "KILLED, false, 0", "FROZEN, false, 0", "CUT_OFF, false, 0",
        "KILLED, true, 0", "FROZEN, true, 0", "CUT_OFF, true, 0",
        "FROZEN, true, 1", "CUT_OFF, true, 1"
    })
    void aLeaseAndAWatchOutlastOneMember(Fault fault, boolean leads, int place) throws Exception {
        EtcdProcess victim = memberThat(leads);
        List<URI> others = members.stream()
                .filter(each -> each != victim)
                .map(each -> each.url)
                .toList();
        List<URI> order = new ArrayList<>(others);
        order.add(place, victim.url);
        try (EtcdClient writer = clientOf(others);
                EtcdClient client = clientOf(order)) {
            // The JVM's first connection is so slow that the second member could answer first.
            writer.read("alive");
            var changes = new Semaphore(0);
            client.watch("map", changes::release);
            long lease = client.grant(LEASE);
            client.commit(List.of(), new ClusterStore.Put("alive", "yes", lease));

            switch (fault) {
                case KILLED -> victim.close();
                case FROZEN -> victim.product.signal("STOP");
                case CUT_OFF -> relays.cutOff(victim.peerUrl);
            }
            Duration gap = renewFor(client, lease, LEASE.plusSeconds(3));

            System.out.printf(
                    Locale.ROOT,
                    "%s, leads %s, place %d: %d ms with no renewal%n",
                    fault,
                    leads,
                    place,
                    gap.toMillis());
            assertThat(gap).as("a server gives up 500 ms early").isLessThan(LEASE.minusMillis(500));
            assertThat(client.read("alive")).isEqualTo("yes");
            changes.drainPermits();
            try (EtcdClient later = clientOf(others)) {
                later.commit(List.of(), new ClusterStore.Put("map", "new", 0));
            }
            assertThat(changes.tryAcquire(30, TimeUnit.SECONDS)).isTrue();
        }
    }

    /** Takes turns as a server does, and returns the longest time from asking for a renewal to having the next. */
    private static Duration renewFor(EtcdClient client, long lease, Duration length) throws InterruptedException {
        long startNs = System.nanoTime();
        long renewedNs = startNs;
        long gapNs = 0;
        boolean hurries = false;
        while (renewedNs - startNs < length.toNanos()) {
            assertThat(Duration.ofNanos(System.nanoTime() - renewedNs)).isLessThan(LEASE.multipliedBy(6));
            Thread.sleep(hurries ? 0 : 500);
            try {
                client.commit(List.of(), new ClusterStore.Put("load", "1", 0));
                client.readBefore("z");
                long askedNs = System.nanoTime();
                client.renew(lease);
                gapNs = Math.max(gapNs, System.nanoTime() - renewedNs);
                renewedNs = askedNs;
                hurries = false;
            } catch (IOException _) {
                hurries = !hurries;
            }
        }
        return Duration.ofNanos(gapNs);
    }

    private EtcdProcess memberThat(boolean leads) throws Exception {
        while (true) {
            for (EtcdProcess member : members) {
                if (member.isLeader() == leads) {
                    return member;
                }
            }
        }
    }

    private static EtcdClient clientOf(List<URI> urls) {
        var credentials = new EtcdCredentials(new EtcdSettings(urls, null, null, null), _ -> {});
        return new EtcdClient(credentials, "test", LEASE.dividedBy(3));
    }
}
