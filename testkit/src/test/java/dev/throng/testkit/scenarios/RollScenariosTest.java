package dev.throng.testkit.scenarios;

import static dev.throng.testkit.scenarios.LaterRelease.CHIME;
import static dev.throng.testkit.scenarios.LaterRelease.RANK;
import static dev.throng.testkit.scenarios.LaterRelease.WISP;
import static dev.throng.testkit.scenarios.ScenarioGame.GUIDED;
import static dev.throng.testkit.scenarios.ScenarioGame.NEWS;
import static dev.throng.testkit.scenarios.ScenarioGame.RECKONED;
import static dev.throng.testkit.scenarios.ScenarioGame.SUBJECT;
import static dev.throng.testkit.scenarios.ScenarioGame.VALUE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.throng.game.Entity;
import dev.throng.game.Scene;
import dev.throng.testkit.scenarios.ScenarioClient.Wholes;
import dev.throng.world.EventType;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A client that stays connected while its cluster is rolled to a {@link LaterRelease}. */
@Tag("slow")
class RollScenariosTest extends ScenarioSuite {
    @ParameterizedTest
    @EnumSource(Link.class)
    void aClientPlaysOnInTheSchemaThatItLoggedInWith(Link link) {
        var earlier = new ScenarioGame();
        earlier.onJoin =
                (world, player) -> world.scene().setAvatar(player, world.scene().spawn(RECKONED, 0, 0));
        game.schema = LaterRelease.schemaAfter(earlier.schema);
        startBeforeRoll(earlier, TICK_RATE, 1);
        ScenarioClient client = join(link.network);
        Entity before = scene.spawn(GUIDED, 5, 5);
        before.set(VALUE, 1);
        long id = before.id();
        roll();

        List<Long> heard = new ArrayList<>();
        List<Long> inputs = new ArrayList<>();
        client.setListener(new ScenarioClient.Listener() {
            @Override
            public void onEvent(EventType type, long tick, Wholes fields) {
                heard.add(fields.get(VALUE));
            }
        });
        game.onInput = (_, input) -> inputs.add(input.get(VALUE) + input.get(RANK));
        game.onRequest = request -> {
            request.replyFields().set(RANK, 9).set(SUBJECT, id);
            request.replyFields().set(VALUE, request.fields().get(VALUE) + 1);
            request.reply();
        };
        Entity avatar = scene.avatarOf(lastPlayer());
        avatar.set(RANK, 9).set(VALUE, 2);
        scene.spawn(WISP, 1, 1).set(RANK, 9);
        scene.event(CHIME).sendTo(lastPlayer());
        Scene.Event news = scene.event(NEWS);
        news.fields().set(RANK, 9).set(VALUE, 3);
        news.sendTo(lastPlayer());
        client.request(3, reply -> heard.add(reply.get(VALUE)), Assertions::fail);
        play(3, () -> {
            client.setInput(VALUE, 5);
            sendDueInputs(client);
        });

        assertThat(client.entityIds()).containsExactlyInAnyOrder(avatar.id(), id);
        assertThat(client.find(id).get(VALUE)).isEqualTo(1);
        assertThat(client.find(avatar.id()).get(VALUE)).isEqualTo(2);
        assertThat(heard).containsExactly(3L, 4L);
        assertThat(inputs).endsWith(5L, 5L);
    }
}
