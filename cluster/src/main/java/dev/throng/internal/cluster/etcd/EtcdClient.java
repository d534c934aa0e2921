package dev.throng.internal.cluster.etcd;

import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.protobuf.ByteString;
import dev.throng.internal.cluster.registry.ClusterKeys;
import dev.throng.internal.cluster.registry.ClusterStore;
import io.etcd.jetcd.api.Compare;
import io.etcd.jetcd.api.DeleteRangeRequest;
import io.etcd.jetcd.api.KVGrpc;
import io.etcd.jetcd.api.KeyValue;
import io.etcd.jetcd.api.LeaseGrantRequest;
import io.etcd.jetcd.api.LeaseGrpc;
import io.etcd.jetcd.api.LeaseKeepAliveRequest;
import io.etcd.jetcd.api.PutRequest;
import io.etcd.jetcd.api.RangeRequest;
import io.etcd.jetcd.api.RangeResponse;
import io.etcd.jetcd.api.RequestOp;
import io.etcd.jetcd.api.TxnRequest;
import io.grpc.MethodDescriptor;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.nio.NioIoHandler;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One cluster's keys in etcd, under {@code /throng/NAME/}. One thread at a time uses it.
 *
 * <p>It stays with one member until a call fails, and the next call then searches from the next member on. It never
 * repeats a call that failed, since that may have taken effect.
 */
public final class EtcdClient implements ClusterStore, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger("throng");

    private record Watch(ByteString key, Runnable onChange) {}

    private final EtcdCredentials credentials;
    private final String prefix;
    private final EventLoopGroup thread = new MultiThreadIoEventLoopGroup(
            1, Thread.ofPlatform().name("throng-etcd-io").daemon().factory(), NioIoHandler.newFactory());

    /** In the order of the next search. */
    private final List<URI> members;

    private Duration timeout;
    private @Nullable EtcdConnection connection;
    private @Nullable Watch watch;
    private @Nullable String lastFailure;

    /** @param timeout for each call, and for each search for a member */
    public EtcdClient(EtcdCredentials credentials, String cluster, Duration timeout) {
        this.credentials = credentials;
        this.timeout = timeout;
        prefix = "/throng/" + cluster + "/";
        members = new ArrayList<>(credentials.settings().members());
    }

    public void setTimeout(Duration timeout) {
        this.timeout = timeout;
    }

    /**
     * Watches one key from the next call on, at whichever member is in use. The action runs on another thread. A watch
     * may miss a change, so use it only to hasten a poll.
     */
    public void watch(String name, Runnable onChange) {
        watch = new Watch(key(name), onChange);
    }

    @Override
    public Snapshot readBefore(String name) throws IOException {
        var range = RangeRequest.newBuilder().setKey(key("")).setRangeEnd(key(name));
        RangeResponse response = call(KVGrpc.getRangeMethod(), range.build());
        Map<String, Entry> entries = new HashMap<>();
        for (KeyValue each : response.getKvsList()) {
            entries.put(
                    each.getKey().toStringUtf8().substring(prefix.length()),
                    new Entry(each.getValue().toStringUtf8(), each.getVersion()));
        }
        return new Snapshot(response.getHeader().getRevision(), entries);
    }

    @Override
    public @Nullable String read(String name) throws IOException {
        List<KeyValue> found = call(KVGrpc.getRangeMethod(), rangeOf(name)).getKvsList();
        return found.isEmpty() ? null : found.getFirst().getValue().toStringUtf8();
    }

    @Override
    public boolean commit(List<Condition> conditions, Write... writes) throws IOException {
        var txn = TxnRequest.newBuilder()
                .addAllCompare(conditions.stream().map(this::toCompare).toList())
                .addAllSuccess(Stream.of(writes).map(this::toOp).toList());
        return call(KVGrpc.getTxnMethod(), txn.build()).getSucceeded();
    }

    @Override
    public long grant(Duration length) throws IOException {
        var request = LeaseGrantRequest.newBuilder().setTTL(length.toSeconds());
        return call(LeaseGrpc.getLeaseGrantMethod(), request.build()).getID();
    }

    @Override
    public void renew(long lease) throws IOException {
        var request = LeaseKeepAliveRequest.newBuilder().setID(lease);
        if (call(LeaseGrpc.getLeaseKeepAliveMethod(), request.build()).getTTL() <= 0) {
            throw new IOException("the lease has run out");
        }
    }

    @Override
    public void close() {
        disconnect();
        var _ = thread.shutdownGracefully(1, 2, SECONDS);
    }

    private <Q, A> A call(MethodDescriptor<Q, A> method, Q request) throws IOException {
        EtcdConnection used = connection != null ? connection : connect();
        try {
            A answer = used.call(method, request, timeout);
            if (watch != null) {
                used.keepWatching(watch.key(), watch.onChange());
            }
            return answer;
        } catch (IOException failure) {
            disconnect();
            Collections.rotate(members, -1 - members.indexOf(used.member));
            lastFailure = failure.getMessage();
            throw failure;
        }
    }

    /** A read is the test of a member, since it is linearizable and so needs a quorum. */
    private EtcdConnection connect() throws IOException {
        credentials.refresh();
        Duration limit = timeout;
        String reason = lastFailure;
        lastFailure = null;
        var search = new MemberSearch(
                members,
                member -> new EtcdConnection(member, credentials, prefix, thread),
                candidate -> candidate.call(KVGrpc.getRangeMethod(), rangeOf(ClusterKeys.EPOCH), limit));
        EtcdConnection found = search.run(limit);
        if (reason != null && !found.member.equals(members.getLast())) {
            LOG.warn("moved to etcd's member {}, since {}", found.member, reason);
        }
        connection = found;
        return found;
    }

    private void disconnect() {
        if (connection != null) {
            connection.close();
            connection = null;
        }
    }

    private RangeRequest rangeOf(String name) {
        return RangeRequest.newBuilder().setKey(key(name)).build();
    }

    private Compare toCompare(Condition condition) {
        Compare.Builder equal = Compare.newBuilder().setResult(Compare.CompareResult.EQUAL);
        return switch (condition) {
            case HasVersion(String name, long version) ->
                equal.setKey(key(name))
                        .setTarget(Compare.CompareTarget.VERSION)
                        .setVersion(version)
                        .build();
            case HasValue(String name, String value) ->
                equal.setKey(key(name))
                        .setTarget(Compare.CompareTarget.VALUE)
                        .setValue(ByteString.copyFromUtf8(value))
                        .build();
        };
    }

    private RequestOp toOp(Write write) {
        return switch (write) {
            case Put(String name, String value, long lease) ->
                RequestOp.newBuilder()
                        .setRequestPut(PutRequest.newBuilder()
                                .setKey(key(name))
                                .setValue(ByteString.copyFromUtf8(value))
                                .setLease(lease))
                        .build();
            case Delete(String name) ->
                RequestOp.newBuilder()
                        .setRequestDeleteRange(DeleteRangeRequest.newBuilder().setKey(key(name)))
                        .build();
        };
    }

    private ByteString key(String name) {
        return ByteString.copyFromUtf8(prefix + name);
    }
}
