package dev.throng.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.throng.internal.cli.local.ChildProcess;
import dev.throng.internal.cli.local.ProcessGroup;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Three real members of etcd, each in a namespace. No cut parts them from the test, which asks their JSON gateway. */
final class EtcdMembers {
    static final int COUNT = 3;

    private static final int CLIENT_PORT = 2379;
    private static final int PEER_PORT = 2380;

    private final Namespaces network;
    private final int firstNamespace;
    private final ProcessGroup processes;
    private final HttpClient http;
    private final Map<Integer, ChildProcess> running = new TreeMap<>();

    /** The namespaces before the first member's are those of etcd's clients. */
    EtcdMembers(Namespaces network, int firstNamespace, ProcessGroup processes, HttpClient http) {
        this.network = network;
        this.firstNamespace = firstNamespace;
        this.processes = processes;
        this.http = http;
    }

    List<String> flags() {
        return IntStream.range(0, COUNT)
                .mapToObj(member -> "--etcd=" + urlOf(member, CLIENT_PORT))
                .toList();
    }

    /** Starts those that do not run, with the data that they had, and returns once all follow one leader. */
    void startMissing() throws Exception {
        String all = IntStream.range(0, COUNT)
                .mapToObj(member -> "m" + member + "=" + urlOf(member, PEER_PORT))
                .collect(Collectors.joining(","));
        for (int member = 0; member < COUNT; member++) {
            if (!running.containsKey(member)) {
                List<String> command = new ArrayList<>(network.enter(firstNamespace + member));
                command.addAll(List.of(
                        "etcd",
                        "--name=m" + member,
                        "--initial-cluster=" + all,
                        "--listen-client-urls=" + urlOf(member, CLIENT_PORT),
                        "--advertise-client-urls=" + urlOf(member, CLIENT_PORT),
                        "--listen-peer-urls=" + urlOf(member, PEER_PORT),
                        "--initial-advertise-peer-urls=" + urlOf(member, PEER_PORT)));
                running.put(member, processes.start("etcd" + member, command, Map.of()));
            }
        }
        Waits.untilPasses(this::leader);
    }

    void kill(int member) {
        ChildProcess child = running.remove(member);
        if (child != null) {
            child.process().destroyForcibly().onExit().join();
        }
    }

    void killAll() {
        IntStream.range(0, COUNT).forEach(this::kill);
    }

    void cutFromPeers(int member) throws IOException {
        for (int step = 1; step < COUNT; step++) {
            network.cutBetween(firstNamespace + member, firstNamespace + (member + step) % COUNT);
        }
    }

    void cutFromClients(int member) throws IOException {
        for (int client = 0; client < firstNamespace; client++) {
            network.cutBetween(firstNamespace + member, client);
        }
    }

    void cutAllFrom(int client) throws IOException {
        for (int member = 0; member < COUNT; member++) {
            network.cutBetween(firstNamespace + member, client);
        }
    }

    void cutAllFromClients() throws IOException {
        for (int member = 0; member < COUNT; member++) {
            cutFromClients(member);
        }
    }

    void makeLeader(int member) throws Exception {
        Waits.untilPasses(() -> {
            call(leader(), "maintenance/transfer-leadership", "{\"targetID\": \"" + idOf(member) + "\"}");
            assertThat(leader()).as("etcd's leader").isEqualTo(member);
        });
    }

    /** How many leases have not expired, as that member knows. */
    int leaseCount(int member) throws IOException, InterruptedException {
        return call(member, "lease/leases", "{}").path("leases").size();
    }

    private int leader() throws IOException, InterruptedException {
        List<String> ids = new ArrayList<>();
        Set<String> leaders = new HashSet<>();
        for (int member = 0; member < COUNT; member++) {
            JsonNode status = call(member, "maintenance/status", "{}");
            ids.add(status.at("/header/member_id").asText());
            leaders.add(status.path("leader").asText());
        }
        assertThat(leaders).as("whom etcd's members follow").hasSize(1).isSubsetOf(ids);
        return ids.indexOf(leaders.iterator().next());
    }

    private String idOf(int member) throws IOException, InterruptedException {
        return call(member, "maintenance/status", "{}").at("/header/member_id").asText();
    }

    private JsonNode call(int member, String path, String body) throws IOException, InterruptedException {
        HttpRequest request = HttpRequest.newBuilder(URI.create(urlOf(member, CLIENT_PORT) + "/v3/" + path))
                .timeout(Duration.ofSeconds(5))
                .POST(HttpRequest.BodyPublishers.ofString(body))
                .build();
        HttpResponse<String> response = http.send(request, HttpResponse.BodyHandlers.ofString());
        if (response.statusCode() != 200) {
            throw new IOException("etcd's member " + member + " answered " + response.body());
        }
        return new ObjectMapper().readTree(response.body());
    }

    private String urlOf(int member, int port) {
        return "http://" + network.addressOf(firstNamespace + member).getHostAddress() + ":" + port;
    }
}
