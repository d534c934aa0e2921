package dev.throng.internal.cluster;

import java.util.List;
import dev.throng.internal.cluster.registry.ClusterStore;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.etcd.jetcd.ByteSequence;
import io.etcd.jetcd.Client;
import io.etcd.jetcd.KeyValue;
import io.etcd.jetcd.Txn;
import io.etcd.jetcd.kv.GetResponse;
import io.etcd.jetcd.op.Cmp;
import io.etcd.jetcd.options.DeleteOption;
import io.etcd.jetcd.op.CmpTarget;
import io.etcd.jetcd.op.Op;
import io.etcd.jetcd.options.GetOption;
import io.etcd.jetcd.options.PutOption;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;

/** One cluster's keys in etcd, under {@code /throng/NAME/}. One thread uses it. */
final class EtcdClient implements ClusterStore, AutoCloseable {
    private final Client client;
    private final String prefix;
    private final Duration timeout;

    EtcdClient(ClusterConfig config, Duration timeout) {
        this.timeout = timeout;
        prefix = "/throng/" + config.name() + "/";
        client = Client.builder()
                .endpoints(config.etcd())
                .waitForReady(false)
                .retryMaxAttempts(0)
                .connectTimeout(timeout)
                .build();
    }

    @Override
    public Snapshot readBefore(String name) throws IOException {
        GetOption range = GetOption.builder().withRange(key(name)).build();
        GetResponse response = await(client.getKVClient().get(key(""), range));
        Map<String, Entry> entries = new HashMap<>();
        for (KeyValue each : response.getKvs()) {
            entries.put(
                    each.getKey().toString(UTF_8).substring(prefix.length()),
                    new Entry(each.getValue().toString(UTF_8), each.getVersion()));
        }
        return new Snapshot(response.getHeader().getRevision(), entries);
    }

    @Override
    public @Nullable String read(String name) throws IOException {
        List<KeyValue> found = await(client.getKVClient().get(key(name))).getKvs();
        return found.isEmpty() ? null : found.getFirst().getValue().toString(UTF_8);
    }

    @Override
    public boolean commit(List<Condition> conditions, Write... writes) throws IOException {
        Txn txn = client.getKVClient()
                .txn()
                .If(conditions.stream().map(this::toCmp).toArray(Cmp[]::new))
                .Then(Stream.of(writes).map(this::toOp).toArray(Op[]::new));
        return await(txn.commit()).isSucceeded();
    }

    @Override
    public long grant(Duration length) throws IOException {
        return await(client.getLeaseClient().grant(length.toSeconds())).getID();
    }

    @Override
    public void renew(long lease) throws IOException {
        await(client.getLeaseClient().keepAliveOnce(lease));
    }

    /** The action runs on another thread. A watch may miss a change, so use it only to hasten a poll. */
    void watch(String name, Runnable onChange) {
        client.getWatchClient().watch(key(name), _ -> onChange.run());
    }

    @Override
    public void close() {
        client.close();
    }

    private Cmp toCmp(Condition condition) {
        return switch (condition) {
            case HasVersion(String name, long version) -> new Cmp(key(name), Cmp.Op.EQUAL, CmpTarget.version(version));
            case HasValue(String name, String value) ->
                new Cmp(key(name), Cmp.Op.EQUAL, CmpTarget.value(ByteSequence.from(value, UTF_8)));
        };
    }

    private Op toOp(Write write) {
        return switch (write) {
            case Put(String name, String value, long lease) ->
                Op.put(key(name), ByteSequence.from(value, UTF_8), PutOption.builder().withLeaseId(lease).build());
            case Delete(String name) -> Op.delete(key(name), DeleteOption.DEFAULT);
        };
    }

    private ByteSequence key(String name) {
        return ByteSequence.from(prefix + name, UTF_8);
    }

    private <T> T await(CompletableFuture<T> answer) throws IOException {
        try {
            return answer.get(timeout.toMillis(), MILLISECONDS);
        } catch (ExecutionException failed) {
            throw new IOException(
                    failed.getCause() == null ? null : failed.getCause().getMessage(), failed);
        } catch (TimeoutException late) {
            throw new IOException("no answer within " + timeout.toMillis() + " ms", late);
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException();
        }
    }
}
