package dev.throng.internal.cluster.etcd;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import com.google.protobuf.ByteString;
import io.etcd.jetcd.api.AuthGrpc;
import io.etcd.jetcd.api.AuthenticateRequest;
import io.etcd.jetcd.api.WatchCreateRequest;
import io.etcd.jetcd.api.WatchGrpc;
import io.etcd.jetcd.api.WatchRequest;
import io.etcd.jetcd.api.WatchResponse;
import io.grpc.CallOptions;
import io.grpc.ClientCall;
import io.grpc.ClientInterceptors;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.netty.NettyChannelBuilder;
import io.grpc.stub.ClientCalls;
import io.grpc.stub.MetadataUtils;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.handler.ssl.SslContext;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * A connection to one member of etcd, and the login on it. It is closed after its first failure, so gRPC's growing
 * pauses between attempts never apply. One thread at a time makes calls, and any may close it.
 */
final class EtcdConnection implements AutoCloseable {
    /**
     * gRPC would print a stack trace, outside the server's log, for each name that does not resolve. The failed call
     * reports that too. The field keeps the logger, and so its level, from being collected.
     */
    private static final Logger CHANNEL_LOG = Logger.getLogger("io.grpc.internal.ManagedChannelImpl");

    static {
        CHANNEL_LOG.setLevel(Level.SEVERE);
    }

    private static final int ANSWER_BYTES_MAX = 64 << 20;
    private static final Metadata.Key<String> TOKEN = Metadata.Key.of("token", Metadata.ASCII_STRING_MARSHALLER);

    /** Has a member that knows of no leader fail at once, rather than wait for one. */
    private static final Metadata.Key<String> HAS_LEADER =
            Metadata.Key.of("hasleader", Metadata.ASCII_STRING_MARSHALLER);

    final URI member;
    private final EtcdCredentials credentials;
    private final String prefix;
    private final ManagedChannel channel;
    private boolean hasLoggedIn;
    private @Nullable String token;
    private volatile boolean isWatching;

    /** Connects at the first call. */
    EtcdConnection(URI member, EtcdCredentials credentials, String prefix, EventLoopGroup thread) {
        this.member = member;
        this.credentials = credentials;
        this.prefix = prefix;
        NettyChannelBuilder builder = NettyChannelBuilder.forAddress(member.getHost(), member.getPort())
                .eventLoopGroup(thread)
                .channelType(NioSocketChannel.class)
                .directExecutor()
                .proxyDetector(_ -> null)
                .disableServiceConfigLookUp()
                .disableRetry()
                .maxInboundMessageSize(ANSWER_BYTES_MAX);
        SslContext tls = credentials.tls();
        channel = (tls == null ? builder.usePlaintext() : builder.sslContext(tls)).build();
    }

    /** Sends one request and waits for one answer, also on a streaming method. Logs in again if the token has expired. */
    <Q, A> A call(MethodDescriptor<Q, A> method, Q request, Duration timeout) throws IOException {
        CallOptions options = CallOptions.DEFAULT.withDeadlineAfter(timeout.toNanos(), NANOSECONDS);
        EtcdSettings.User user = credentials.settings().user();
        try {
            if (user != null && !hasLoggedIn) {
                logIn(user, options);
            }
            try {
                return send(method, request, options);
            } catch (StatusRuntimeException failure) {
                if (user == null || !EtcdFailures.needsLogin(failure)) {
                    throw failure;
                }
                credentials.refresh();
                logIn(user, options);
                return send(method, request, options);
            }
        } catch (StatusRuntimeException failure) {
            throw EtcdFailures.explain(member, failure, credentials.settings(), prefix);
        }
    }

    /** Starts the watch unless it is running. The action runs on another thread, and also as the watch begins. */
    void keepWatching(ByteString key, Runnable onChange) {
        if (isWatching) {
            return;
        }
        isWatching = true;
        ClientCall<WatchRequest, WatchResponse> call = channel.newCall(WatchGrpc.getWatchMethod(), CallOptions.DEFAULT);
        var listener = new ClientCall.Listener<WatchResponse>() {
            @Override
            public void onMessage(WatchResponse response) {
                if (response.getCanceled()) {
                    call.cancel("etcd has ended the watch", null);
                } else {
                    onChange.run();
                }
            }

            @Override
            public void onClose(Status status, Metadata trailers) {
                isWatching = false;
            }
        };
        call.start(listener, headers());
        call.request(Integer.MAX_VALUE);
        call.sendMessage(WatchRequest.newBuilder()
                .setCreateRequest(WatchCreateRequest.newBuilder().setKey(key))
                .build());
    }

    @Override
    public void close() {
        channel.shutdownNow();
    }

    /** Goes on with no token while etcd's authentication is off, so that it can be turned on under a running cluster. */
    private void logIn(EtcdSettings.User user, CallOptions options) {
        token = null;
        var request = AuthenticateRequest.newBuilder().setName(user.name()).setPassword(credentials.password());
        try {
            token = send(AuthGrpc.getAuthenticateMethod(), request.build(), options)
                    .getToken();
        } catch (StatusRuntimeException failure) {
            if (!EtcdFailures.says(failure, "authentication is not enabled")) {
                throw failure;
            }
        }
        hasLoggedIn = true;
    }

    private <Q, A> A send(MethodDescriptor<Q, A> method, Q request, CallOptions options) {
        var withHeaders = ClientInterceptors.intercept(channel, MetadataUtils.newAttachHeadersInterceptor(headers()));
        return ClientCalls.blockingUnaryCall(withHeaders, method, options, request);
    }

    private Metadata headers() {
        var headers = new Metadata();
        headers.put(HAS_LEADER, "true");
        if (token != null) {
            headers.put(TOKEN, token);
        }
        return headers;
    }
}
