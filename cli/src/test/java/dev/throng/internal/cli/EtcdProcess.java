package dev.throng.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.throng.internal.cli.local.FreePorts;
import java.io.IOException;
import java.net.InetAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** One member of a real etcd on loopback, which keeps its ports and data when it is started again. */
final class EtcdProcess implements AutoCloseable {
    final int peerPort = FreePorts.next(InetAddress.getLoopbackAddress());
    final URI url = URI.create("http://127.0.0.1:" + FreePorts.next(InetAddress.getLoopbackAddress()));
    final URI tlsUrl = URI.create("https://127.0.0.1:" + FreePorts.next(InetAddress.getLoopbackAddress()));
    final String name;
    String peerUrl = "http://127.0.0.1:" + peerPort;
    Product product;

    private final Path folder;

    EtcdProcess(Path folder, String name) throws IOException {
        this.folder = folder;
        this.name = name;
    }

    /** Starts it as the only member. With a --cert-file among the flags it listens on {@link #tlsUrl} too. */
    void startAlone(String flags) throws IOException, InterruptedException {
        launch(name + "=" + peerUrl, " --heartbeat-interval 20 --election-timeout 100" + flags);
        awaitReady();
    }

    void launch(String members, String flags) throws IOException {
        String urls = url + (flags.contains("--cert-file") ? "," + tlsUrl : "");
        String command = "etcd --name " + name + " --data-dir " + folder.resolve(name) + " --listen-client-urls " + urls
                + " --advertise-client-urls " + urls + " --listen-peer-urls http://127.0.0.1:" + peerPort
                + " --initial-advertise-peer-urls " + peerUrl + " --initial-cluster " + members + flags;
        product = new Product(Product.NATIVE, List.of(command.split(" ", -1)));
    }

    void awaitReady() throws IOException, InterruptedException {
        product.awaitOutput("serving .*" + url.getAuthority());
    }

    boolean isLeader() throws IOException, InterruptedException {
        JsonNode status = post("maintenance/status", Map.of(), "");
        return status.path("leader").equals(status.at("/header/member_id"));
    }

    /** Calls etcd's JSON gateway, with a token or with none. */
    JsonNode post(String method, Map<String, ?> body, String token) throws IOException, InterruptedException {
        var json = new ObjectMapper();
        HttpRequest.Builder request = HttpRequest.newBuilder(url.resolve("/v3/" + method))
                .POST(HttpRequest.BodyPublishers.ofString(json.writeValueAsString(body)));
        if (!token.isEmpty()) {
            request.header("Authorization", token);
        }
        try (HttpClient http =
                HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build()) {
            HttpResponse<String> response = http.send(request.build(), HttpResponse.BodyHandlers.ofString());
            assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
            return json.readTree(response.body());
        }
    }

    @Override
    public void close() throws IOException {
        if (product != null) {
            product.close();
        }
    }
}
