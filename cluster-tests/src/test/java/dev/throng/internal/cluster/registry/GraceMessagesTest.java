package dev.throng.internal.cluster.registry;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.throng.internal.cluster.handoff.ClusterMessages;
import dev.throng.internal.cluster.handoff.MalformedMessageException;
import dev.throng.internal.protocol.world.BitWriter;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A server without etcd acts on the state in another's answer, so a state that it could not use is refused. */
class GraceMessagesTest {
    private static final String STATE = """
            {"revision": 9, "shard": "1", "lastNumber": 1, "map": {"revision": 1, "owners": [1, 1]}, "members": {"1": {
              "number": 1, "shard": "1", "release": "r", "zones": [], "draining": false, "players": 3,
              "keys": {"players": [], "cluster": [], "secrets": {}},
              "addresses": [{"host": "127.0.0.1", "port": 7}], "link": {"host": "127.0.0.2", "port": 8},
              "tilePlayers": {"0": 3}}}}
            """;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            127.0.0.1                          | 127.0.0.x
            "port": 8                          | "port": 80000
            {"host": "127.0.0.1", "port": 7}   | ''
            {"host": "127.0.0.1", "port": 7}   | null
            "number": 1                        | "number": 2
            {"0": 3}                           | {"2": 3}
            {"0": 3}                           | {"0": null}
            {"1": {                            | {"2": null, "1": {
            """)
    void aDamagedStateIsRefused(String sound, String damaged) {
        assertThat(GraceMessages.readAnswer(answerWith(STATE)).state()).isNotNull();

        assertThatThrownBy(() -> GraceMessages.readAnswer(answerWith(STATE.replace(sound, damaged))))
                .isInstanceOf(MalformedMessageException.class);
    }

    private static byte[] answerWith(String state) {
        BitWriter out =
                new BitWriter().bits(ClusterMessages.GRACE_ANSWER, Byte.SIZE).bits(0, Long.SIZE);
        out.flag(true);
        out.flag(true);
        ClusterMessages.writeBytes(state.getBytes(UTF_8), out);
        return out.message().toByteArray();
    }
}
