package dev.throng.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.throng.internal.cli.local.LocalDatabases;
import dev.throng.internal.cli.local.ProcessGroup;
import dev.throng.internal.server.db.DatabaseUrl;
import dev.throng.internal.server.spi.ClusterStatus;
import dev.throng.token.ServerKey;
import dev.throng.token.TokenMinter;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ThreadLocalRandom;

/** The arena on the packaged product, with a real etcd and PostgreSQL: on loopback, or with each server in a namespace. */
final class TestCluster implements AutoCloseable {
    static final int LINK_PORT = 7778;

    private static final String TOKEN = "0123456789abcdef";

    final ServerKey key = ServerKey.generate();
    final Map<Integer, Running> servers = new ConcurrentSkipListMap<>();
    final DatabaseUrl database;

    private final ProcessGroup processGroup = new ProcessGroup(null);
    private final HttpClient http = HttpClient.newHttpClient();
    private final List<Product> processes = new ArrayList<>();
    private final Namespaces network;
    private final Map<String, String> environment;
    private final String flags;

    record Running(Product product, InetSocketAddress address, URI admin) {}

    /** The network is null for loopback. */
    TestCluster(Namespaces network, String moreFlags) throws Exception {
        this.network = network;
        Path folder = processGroup.folder;
        key.writeNew(folder.resolve("key"));
        ServerKey.generate().writeNew(folder.resolve("cluster-key"));
        Files.writeString(folder.resolve("token"), TOKEN);
        String etcd = LocalDatabases.startEtcd(
                processGroup, network == null ? InetAddress.getLoopbackAddress() : network.etcd);
        String url = LocalDatabases.startPostgres(
                processGroup, network == null ? InetAddress.getLoopbackAddress() : network.database);
        database = DatabaseUrl.postgres(url);
        // Three optimizing compilers would take more of two cores than the servers do.
        environment = Map.of("THRONG_DATABASE", url, "THRONG_JAVA_OPTS", "-Xms256m -XX:TieredStopAtLevel=1");
        flags = "serve --game arena --io-threads 1 --max-clients 999 --clock-skew 0s --admin-port 0 --etcd " + etcd
                + " --admin-token-file " + folder.resolve("token") + moreFlags;
    }

    /** Starts these together, and returns once all are ready. */
    void start(int... indexes) throws Exception {
        List<Product> started = new ArrayList<>();
        for (int index : indexes) {
            started.add(launch(index, ""));
        }
        for (int i = 0; i < indexes.length; i++) {
            await(indexes[i], started.get(i));
        }
    }

    Product launch(int index, String moreFlags) throws IOException {
        return launch(index, keyFile(), processGroup.folder.resolve("cluster-key"), moreFlags);
    }

    Product launch(int index, Path keyFile, Path clusterKeyFile, String moreFlags) throws IOException {
        String keys = " --key-file " + keyFile + " --cluster-key-file " + clusterKeyFile;
        List<String> command = new ArrayList<>(network == null ? List.of() : network.enter(index));
        String host = hostOf(index).getHostAddress();
        String place = network == null
                ? " --port 0"
                : " --bind " + host + " --admin-bind " + host + " --cluster-address " + host + ":" + LINK_PORT;
        command.add(Product.ROOT.resolve("throng").toString());
        command.addAll(List.of((flags + keys + place + moreFlags).split(" ", -1)));
        processes.add(new Product(environment, command));
        return processes.getLast();
    }

    void await(int index, Product product) throws Exception {
        servers.put(
                index,
                new Running(product, new InetSocketAddress(hostOf(index), product.awaitPort()), product.awaitAdmin()));
    }

    /** For any of the servers, as a login service would. */
    byte[] tokenFor(long clientId) {
        List<Running> all = List.copyOf(servers.values());
        return new TokenMinter(
                        key,
                        0,
                        List.of(all.get(ThreadLocalRandom.current().nextInt(all.size()))
                                .address()))
                .mint(clientId, ("bot " + clientId).getBytes(UTF_8));
    }

    Path keyFile() {
        return processGroup.folder.resolve("key");
    }

    String get(int index, String path) throws IOException, InterruptedException {
        HttpRequest request = HttpRequest.newBuilder(servers.get(index).admin().resolve(path))
                .header("Authorization", "Bearer " + TOKEN)
                .build();
        return http.send(request, HttpResponse.BodyHandlers.ofString()).body();
    }

    ClusterStatus status(int index) throws IOException, InterruptedException {
        return new ObjectMapper().readValue(get(index, "cluster"), ClusterStatus.class);
    }

    Connection connect() throws SQLException {
        return DriverManager.getConnection(
                database.jdbc(),
                database.credentials().get("user"),
                database.credentials().get("password"));
    }

    /** Of every server that has run. */
    String output() throws IOException {
        var all = new StringBuilder();
        for (Product process : processes) {
            all.append(process.output());
        }
        return all.toString();
    }

    @Override
    public void close() throws IOException {
        for (Product process : processes) {
            process.close();
        }
        http.close();
        processGroup.close();
    }

    private InetAddress hostOf(int index) {
        return network == null ? InetAddress.getLoopbackAddress() : network.addressOf(index);
    }
}
