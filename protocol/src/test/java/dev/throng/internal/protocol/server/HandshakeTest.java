package dev.throng.internal.protocol.server;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.throng.internal.protocol.client.ConnectOptions;
import dev.throng.internal.protocol.sim.Peer;
import dev.throng.internal.protocol.sim.RawPeer;
import dev.throng.internal.protocol.sim.RecordingSocket;
import dev.throng.internal.protocol.sim.SimClient;
import dev.throng.internal.protocol.sim.SimPlayer;
import dev.throng.internal.protocol.sim.SimToken;
import dev.throng.internal.protocol.sim.Simulation;
import dev.throng.internal.protocol.wire.ByteReader;
import dev.throng.internal.protocol.wire.PacketType;
import dev.throng.internal.protocol.wire.ProtocolFault;
import dev.throng.net.Channel;
import dev.throng.net.EndReason;
import dev.throng.net.Ending;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Who gets in, and what the others are told. */
class HandshakeTest {
    private Simulation simulation = new Simulation(1);

    private Ending refusalOf(Consumer<SimClient> setup) {
        SimClient client = simulation.newClient();
        setup.accept(client);
        return client.start().awaitEnding();
    }

    private int handshakeCount() {
        return simulation.server.endpoints().stream()
                .mapToInt(ServerEndpoint::handshakeCount)
                .sum();
    }

    static Stream<Arguments> spoiltTokens() {
        var elsewhere = new InetSocketAddress(InetAddress.ofLiteral("192.0.2.1"), 7777);
        return Stream.of(
                spoilt(ProtocolFault.TOKEN_UNREADABLE, "key and protocol id", token -> token.key = new byte[32]),
                spoilt(ProtocolFault.WRONG_PROTOCOL_ID, "key and protocol id", token -> token.protocolId++),
                spoilt(ProtocolFault.TOKEN_EXPIRED, "has expired", token -> token.expiry -= 30),
                spoilt(ProtocolFault.TOKEN_TOO_LONG_LIVED, "more than 30 s", token -> token.expiry += 2),
                spoilt(ProtocolFault.TOKEN_TOO_LONG_LIVED, "more than 30 s", token -> token.expiry = -1),
                spoilt(ProtocolFault.TOKEN_PREDATES_START, "before the server started", token -> token.expiry--),
                spoilt(
                        ProtocolFault.TOKEN_WRONG_ADDRESS,
                        "not this server's",
                        token -> token.addresses = List.of(Simulation.ADDRESS, elsewhere)));
    }

    private static Arguments spoilt(ProtocolFault fault, String text, Consumer<SimToken> spoiler) {
        return Arguments.of(fault, text, spoiler);
    }

    @ParameterizedTest
    @MethodSource("spoiltTokens")
    void aBadTokenIsCountedAndLeavesNoState(ProtocolFault fault, String text, Consumer<SimToken> spoiler) {
        var raw = new RawPeer(simulation);
        spoiler.accept(raw.token);
        raw.send(raw.request());

        assertThat(simulation.server.count(fault)).isEqualTo(1);
        assertThat(handshakeCount()).isZero();
        assertThat(raw.replyTypes()).as("nothing that a standard client heeds").isSubsetOf(PacketType.REASON);
        assertThat(refusalOf(client -> spoiler.accept(client.token)).text()).contains(text);
        assertThat(simulation.server.players).isEmpty();
    }

    @Test
    void eitherKeyOfARotationIsValid() {
        simulation.server.keys.forEach(key -> simulation.connect(client -> client.token.key = key));

        assertThat(simulation.server.players).hasSize(2);
    }

    @Test
    void aRetiredKeyAdmitsNothingEvenAfterItsChallengeAndEndsNoConnection() {
        SimClient player = simulation.connect();
        var challenged = new RawPeer(simulation);
        byte[] challenge = challenged.challenge();

        simulation.server.keys = List.of(new byte[32]);
        challenged.hello(challenge);

        assertThat(simulation.server.count(ProtocolFault.TOKEN_UNREADABLE)).isEqualTo(1);
        assertThat(refusalOf(client -> client.token.key = player.token.key).text())
                .contains("key and protocol id");
        assertThat(simulation.server.players).singleElement().returns(null, each -> each.ending);
    }

    @Test
    void aUsedTokenStaysUsedWhenItsKeyIsRetiredAndBroughtBack() {
        SimClient first = simulation.connect();
        simulation.server.keys = List.of(new byte[32]);
        simulation.connect(client -> client.token.key = new byte[32]);
        simulation.server.keys = List.of(new byte[32], first.token.key);

        assertThat(refusalOf(client -> client.token = first.token).text()).contains("has been used");
    }

    @Test
    void aTokenAdmitsOneConnectionEvenFromItsOwnAddressAndAfterARestart() {
        SimClient first = simulation.connect();
        Consumer<SimClient> copy = client -> {
            client.token = first.token;
            client.host = first.host;
            client.port = first.port;
        };
        assertThat(refusalOf(copy).text()).contains("has been used");
        first.close(new Ending(EndReason.LEFT));
        simulation.until(simulation.server::isEmpty);
        assertThat(refusalOf(copy.andThen(SimClient::useTcp)).text()).contains("has been used");

        simulation.server.start();
        simulation.until(simulation.server::isReady);
        assertThat(refusalOf(copy).text()).contains("before the server started");
        assertThat(simulation.server.players).hasSize(1);
    }

    @Test
    void settingTheClockBackRevivesNoToken() {
        SimClient first = simulation.connect();
        simulation.runMs(31_000);
        simulation.connect();
        simulation.server.clockOffsetSeconds = -10;

        assertThat(refusalOf(client -> client.token = first.token).text()).contains("expired");
    }

    @Test
    void aRequestThatIsSentOnceIsChallengedWhenTheJournalHasItsExpiry() {
        var journal = new TokenRig();
        simulation = new Simulation(1, settings -> settings.journal = journal);
        var socket = new RecordingSocket(true);
        var overTcp = new RawPeer(simulation).over(socket);
        overTcp.send(overTcp.request());
        List<RawPeer> overUdp = Stream.generate(() -> new RawPeer(simulation))
                .limit(3 * DeferredConnectRequests.REQUESTS_MAX)
                .toList();
        overUdp.forEach(peer -> peer.send(peer.request()));
        simulation.runMs(1000);
        assertThat(handshakeCount()).isZero();
        assertThat(socket.sent).isEmpty();

        journal.finishWrites();
        simulation.runMs(100);

        assertThat(socket.sent).hasSize(1);
        assertThat(overUdp.getFirst().replyTypes()).containsExactly(PacketType.CHALLENGE);
        assertThat(handshakeCount())
                .as("the limit of each of two threads")
                .isEqualTo(2 * DeferredConnectRequests.REQUESTS_MAX);
    }

    @Test
    void aRestartWithTheClockSetBackRevivesNoToken() {
        var journal = new TokenRig();
        simulation = new Simulation(1, settings -> settings.journal = journal);
        simulation.every(MILLISECONDS.toNanos(10), () -> {
            journal.finishWrites();
            return true;
        });
        SimClient first = simulation.connect();
        simulation.server.clockOffsetSeconds = -100;
        simulation.server.start();
        simulation.runMs(110_000);

        assertThat(refusalOf(client -> client.token = first.token).text()).contains("before the server started");
        simulation.connect(client -> client.token.expiry -= 100);
    }

    @Test
    void aServerIsReadyJustWhenTokensFromAnyClockWithinTheSkewPass() {
        simulation = new Simulation(1, settings -> settings.skewSeconds = 3);
        assertThat(NANOSECONDS.toSeconds(simulation.nowNs())).isEqualTo(7);

        assertThat(refusalOf(client -> client.token.expiry -= 4).reason()).isEqualTo(EndReason.TOKEN_REFUSED);
        simulation.connect(client -> client.token.expiry -= 3);
        simulation.connect(client -> client.token.expiry += 3);
    }

    @Test
    void aTokenMayBeChallengedAnywhereAndTheFirstValidResponseUsesIt() {
        var here = new RawPeer(simulation);
        var there = new RawPeer(simulation);
        there.token = here.token;
        there.port = here.port + 1;
        byte[] ownChallenge = here.challenge();
        byte[] otherChallenge = there.challenge();

        there.hello(ownChallenge);
        assertThat(simulation.server.count(ProtocolFault.WRONG_CHALLENGE)).isEqualTo(1);
        here.hello(ownChallenge);
        there.hello(otherChallenge);

        assertThat(simulation.server.players).hasSize(1);
        assertThat(simulation.server.count(ProtocolFault.TOKEN_USED)).isEqualTo(1);
    }

    @Test
    void untilAnAddressIsProvenNoAnswerIsLargerThanItsRequest() {
        simulation = new Simulation(1, settings -> settings.clientsMax = 1);
        var peer = new RawPeer(simulation);
        byte[] challenge = peer.challenge();
        simulation.connect();

        for (byte[] packet : List.of(
                peer.request(),
                peer.packet(PacketType.RESPONSE, out -> out.bytes(challenge)),
                peer.packet(PacketType.HELLO, out -> out.bytes(challenge).u8(1).i32(99)))) {
            peer.replies.clear();
            peer.send(packet);
            simulation.runMs(1000);

            assertThat(peer.replyTypes()).containsExactly(PacketType.REASON, PacketType.DENIED);
            assertThat(peer.replies.stream()
                            .mapToInt(RawPeer.Reply::lengthBytes)
                            .sum())
                    .isLessThan(packet.length);
        }
    }

    @Test
    void fullRefusedAndOutdatedAreToldWithinASecondUnderLoss() {
        simulation = new Simulation(1, settings -> settings.clientsMax = 1);
        var banned = new Ending(EndReason.REFUSED, "banned");
        simulation.server.onLogin = player -> player.close(banned);
        for (int i = 0; i < 50; i++) {
            assertToldInTime(EndReason.REFUSED, 1);
            assertToldInTime(EndReason.UPDATE_REQUIRED, 3);
        }
        assertThat(simulation.clients.getFirst().ending).isEqualTo(banned);

        simulation.server.onLogin = SimPlayer::admit;
        simulation.connect();
        IntStream.range(0, 100).forEach(_ -> assertToldInTime(EndReason.SERVER_FULL, 1));
    }

    private void assertToldInTime(EndReason reason, int version) {
        SimClient client = simulation.newClient();
        client.link.loss = 0.2;
        client.plan = new ConnectOptions(List.of(), true, false, version);
        client.start();

        assertThat(simulation.until(() -> client.ending != null)).isLessThanOrEqualTo(1000);
        assertThat(client.ending.reason()).isEqualTo(reason);
    }

    @Test
    void aNewerTokenReplacesTheOldConnectionOnceTheGameHasLetGoEvenOnAFullServer() {
        simulation = new Simulation(1, settings -> settings.clientsMax = 1);
        SimClient old = simulation.connect();
        old.player().holdsOnAfterEnd = true;
        var onlyAsks = new RawPeer(simulation);
        onlyAsks.token.clientId = old.token.clientId;
        onlyAsks.challenge();
        simulation.runMs(1000);
        assertThat(old.ending).isNull();

        SimClient middle = simulation.newClient();
        SimClient newest = simulation.newClient();
        for (SimClient client : List.of(middle, newest)) {
            client.token.clientId = old.token.clientId;
            client.start();
            simulation.runMs(1000);
        }
        assertThat(List.of(old.ending, middle.ending))
                .extracting(Ending::reason)
                .containsOnly(EndReason.REPLACED);
        assertThat(simulation.server.players).hasSize(1);

        old.player().connection.release();
        simulation.until(() -> newest.welcome != null);
        assertThat(simulation.server.players).hasSize(2);
        assertThat(simulation.server.loginRegistry.clientCount()).isEqualTo(1);
    }

    /** A retry over TCP can overtake the hello of an abandoned attempt, which waits in a stalled server's UDP socket. */
    @Test
    void theLateHelloOfAnEarlierAttemptDoesNotReplaceItsRetry() {
        simulation = new Simulation(1, _ -> {});
        var abandoned = new RawPeer(simulation);
        byte[] challenge = abandoned.challenge();
        SimClient retry = simulation.newClient();
        retry.token.clientId = abandoned.token.clientId;
        retry.start();
        simulation.until(() -> retry.welcome != null);

        abandoned.hello(challenge);
        simulation.runMs(1000);

        assertThat(retry.ending).isNull();
        assertThat(abandoned.replyTypes()).containsExactly(PacketType.CHALLENGE, PacketType.REASON);
    }

    @Test
    void aCrashedClientRejoinsFromTheSamePort() {
        RawPeer crashed = new RawPeer(simulation).connect();
        SimClient again = simulation.connect(client -> {
            client.token.clientId = crashed.token.clientId;
            client.host = crashed.host;
            client.port = crashed.port;
        });
        simulation.runMs(20_000);

        assertThat(simulation.server.players)
                .filteredOn(player -> player.ending == null)
                .containsExactly(again.player());
    }

    @Test
    void fiveHundredJoinUnderReorderingAndNoneMissesWhatTheGameSaysFirst() {
        simulation.server.onLogin = player -> {
            player.admit();
            player.sendNext(Channel.ORDERED, 3000);
        };
        for (int i = 0; i < 500; i++) {
            SimClient client = simulation.newClient();
            client.link.jitterNs = MILLISECONDS.toNanos(200);
            client.link.stragglers = 0.3;
            client.link.duplicates = 0.3;
            client.start();
        }
        simulation.runMs(10_000);

        assertThat(simulation.clients).allMatch(client -> client.ending == null && client.arrivals.size() == 1);
    }

    @Test
    void aClientFallsBackToTcpOnlyWhenUdpIsBlocked() {
        Consumer<SimClient> either = client -> client.plan = new ConnectOptions(List.of(), true, true, 1);
        assertThat(simulation.connect(either).connection.isOverStream()).isFalse();

        long startNs = simulation.nowNs();
        assertThat(simulation
                        .connect(either.andThen(client -> client.link.blocksUdp = true))
                        .connection
                        .isOverStream())
                .isTrue();
        assertThat(NANOSECONDS.toMillis(simulation.nowNs() - startNs)).isBetween(1500L, 1700L);
    }

    @Test
    void aClientTriesEachAddressInTurn() {
        var silent = new InetSocketAddress(InetAddress.ofLiteral("192.0.2.1"), 1);

        assertThat(simulation.connect(client ->
                                client.plan = new ConnectOptions(List.of(silent, Simulation.ADDRESS), true, true, 1))
                        .welcome)
                .isNotNull();
    }

    @Test
    void aGameMayTakeItsTimeToAnswer() {
        simulation.server.onLogin = player -> simulation.at(simulation.nowNs() + SECONDS.toNanos(9), player::admit);

        Consumer<SimClient> impatient = client -> client.token.timeoutSeconds = 2;
        List<SimClient> clients =
                List.of(simulation.connect(impatient), simulation.connect(impatient.andThen(SimClient::useTcp)));
        simulation.runMs(5000);

        assertThat(clients).allMatch(client -> client.connection.isOpen());
        assertThat(simulation.server.count(ProtocolFault.TOKEN_USED)).isZero();
    }

    @Test
    void aStandardClientGetsOnlyWhatTheStandardSaysAndAReason() {
        var peer = new RawPeer(simulation);
        byte[] challenge = peer.challenge();
        peer.send(PacketType.RESPONSE, out -> out.bytes(challenge));
        SimPlayer player = simulation.server.players.getFirst();
        ByteReader keepAlive = peer.last(PacketType.KEEP_ALIVE);
        assertThat(keepAlive.i32()).isLessThan(keepAlive.i32());

        player.sendNext(Channel.UNRELIABLE, 1200);
        peer.send(PacketType.PAYLOAD, out -> out.bytes(new byte[1200]));
        player.sendNext(Channel.SEQUENCED, 4);
        player.close(new Ending(EndReason.KICKED));
        simulation.runMs(1);

        assertThat(player.arrivals)
                .extracting(Peer.Arrival::channel, Peer.Arrival::lengthBytes)
                .containsExactly(tuple(Channel.UNRELIABLE, 1200));
        assertThat(peer.replyTypes())
                .containsExactly(
                        PacketType.CHALLENGE,
                        PacketType.KEEP_ALIVE,
                        PacketType.KEEP_ALIVE,
                        PacketType.PAYLOAD,
                        PacketType.PAYLOAD,
                        PacketType.REASON,
                        PacketType.DISCONNECT);
    }
}
