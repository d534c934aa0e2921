package dev.throng.internal.server.admin;

import dev.throng.internal.protocol.wire.NetcodeConstants;
import dev.throng.internal.server.SecurityConfig;
import dev.throng.internal.server.Server;
import dev.throng.token.TokenMinter;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The development login, which gives a connect token to a program on this machine that names an account. It keeps
 * nothing for a request, and any request thread may call it.
 */
final class DevLogin {
    static final String PATH = "/dev-login";

    /** A page cannot send this type to another origin without a preflight, which the admin port never approves. */
    private static final String CONTENT_TYPE = "application/x-throng-login";

    private static final Logger LOG = LoggerFactory.getLogger("throng");

    private sealed interface State {}

    private record On(TokenMinter minter) implements State {}

    private record Off(String reason) implements State {}

    private final Server server;
    private final State state;

    /** @param security null for a plain game */
    DevLogin(Server server, @Nullable SecurityConfig security, KeySource keySource, InetSocketAddress adminAddress) {
        this.server = server;
        state = stateOf(security, keySource, server.binding.address(), adminAddress);
    }

    boolean isOn() {
        return state instanceof On;
    }

    AdminResponse answer(AdminRequest request) throws IOException, AdminError {
        TokenMinter minter = switch (state) {
            case On on -> on.minter();
            case Off off -> throw new AdminError(404, "this server has no development login, since " + off.reason());
        };
        AdminAccessControl.checkLocalProgram(request);
        checkContentType(request);
        DevAccount account = accountOf(request);
        String unreadiness = server.unreadiness();
        if (unreadiness != null) {
            throw new AdminError(503, "the server is not ready: " + unreadiness);
        }
        // The name stays out of the log, since it could be a real credential that was sent to the wrong URL.
        LOG.info("the development login gave a token for client id {}", account.clientId());
        return new AdminResponse(200, "application/octet-stream", minter.mint(account.clientId(), account.userData()));
    }

    private static DevAccount accountOf(AdminRequest request) throws IOException, AdminError {
        try {
            return DevAccount.named(request.bodyPrefix(DevAccount.NAME_BYTES_MAX + 1));
        } catch (IllegalArgumentException unfit) {
            throw new AdminError(400, String.valueOf(unfit.getMessage()));
        }
    }

    private static void checkContentType(AdminRequest request) throws AdminError {
        String type = Objects.requireNonNullElse(request.header("Content-Type"), "");
        if (!type.split(";", -1)[0].strip().equalsIgnoreCase(CONTENT_TYPE)) {
            throw new AdminError(415, "send an account's name with the header Content-Type: " + CONTENT_TYPE);
        }
    }

    private static State stateOf(
            @Nullable SecurityConfig security, KeySource keySource, InetSocketAddress game, InetSocketAddress admin) {
        if (security == null) {
            return new Off("a plain game takes no tokens; connect to its port without one");
        } else if (!isLoopback(game)) {
            return offFor("its --bind is not loopback");
        } else if (keySource != KeySource.GENERATED) {
            return offFor("it has a --key-file");
        } else if (!isLoopback(admin)) {
            return offFor("its --admin-bind is not loopback");
        } else if (!security.publicAddresses().stream().allMatch(DevLogin::isLoopback)) {
            return offFor("it has a --public-address that is not loopback");
        }
        List<InetSocketAddress> addresses = security.publicAddresses().isEmpty()
                ? List.of(game)
                : security.publicAddresses().stream()
                        .limit(NetcodeConstants.ADDRESSES_MAX)
                        .toList();
        return new On(new TokenMinter(security.keys().current().getFirst(), security.protocolId(), addresses)
                .withLifetime(Duration.ofSeconds(security.tokenLifetimeSeconds())));
    }

    private static Off offFor(String cause) {
        return new Off(cause + "; fetch tokens from your login service, or serve on loopback with no key file");
    }

    private static boolean isLoopback(InetSocketAddress address) {
        return address.getAddress().isLoopbackAddress();
    }
}
