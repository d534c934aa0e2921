package dev.throng.internal.cluster;

import static dev.throng.internal.cluster.AnyFields.initialOr;
import static dev.throng.internal.cluster.AnyFields.read;
import static dev.throng.internal.cluster.RandomSchemas.PUSH;
import static dev.throng.internal.cluster.RandomSchemas.SERIAL;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.throng.client.Mirror;
import dev.throng.client.RemoteEntity;
import dev.throng.client.RemoteEvent;
import dev.throng.game.Entity;
import dev.throng.game.Scene;
import dev.throng.world.EntityType;
import dev.throng.world.EventType;
import dev.throng.world.Field;
import dev.throng.world.RequestType;
import dev.throng.world.Schema;
import dev.throng.world.Values;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.random.RandomGenerator;
import org.junit.jupiter.api.Assertions;

/** A player of a {@link MirroredGame}, who sends at random and checks their mirror in the schema that they logged in with. */
final class MirroredPlayer {
    private record Named(String name, Map<String, Object> values) {}

    final SimulatedPlayer client;

    private final Schema schema;
    private final RandomGenerator random;
    private final Map<Long, Map<String, Object>> inputsBySerial = new HashMap<>();
    private final List<Named> requests = new ArrayList<>();
    private final List<Map<String, Object>> replies = new ArrayList<>();
    private final List<Named> dueEvents = new ArrayList<>();
    private final List<Named> reliableEvents = new ArrayList<>();
    private final List<Named> possibleEvents = new ArrayList<>();
    private final List<Named> unreliableEvents = new ArrayList<>();
    private boolean isResting;

    /** The client must have its mirror. */
    MirroredPlayer(SimulatedPlayer client, Schema schema, RandomGenerator random) {
        this.client = client;
        this.schema = schema;
        this.random = random;
        client.world().predictWith(MirroredGame::move);
        client.bot = this::fillInput;
        client.onEvent = this::onEvent;
    }

    void sendRequest() {
        RequestType type =
                schema.requests().get(random.nextInt(schema.requests().size()));
        Mirror.Call call = client.world().request(type);
        AnyFields.randomize(call.fields(), type.fields(), random);
        requests.add(new Named(type.name(), read(call.fields(), type.fields())));
        call.send(reply -> replies.add(read(reply, type.replyFields())), Assertions::fail);
    }

    /** Notes that the server is sending the player an event, which their schema may lack. */
    void expect(EventType sent, Values values) {
        schema.events().stream()
                .filter(type -> type.name().equals(sent.name()))
                .forEach(type -> (type.reliable() ? dueEvents : possibleEvents)
                        .add(new Named(type.name(), read(values, type.fields()))));
    }

    boolean knows(Entity entity) {
        return schema.entities().stream().anyMatch(entity::is);
    }

    /** A player who rests sends inputs that do not move their avatar. */
    void setResting(boolean rests) {
        isResting = rests;
    }

    /** Call this once all is at rest. The test says which entities' group fields the player gets. */
    void checkMirror(MirroredGame game, Predicate<Entity> sharesGroup) {
        assertThat(client.ending).isNull();
        MirroredGame.Presence presence = game.presences.get(client.clientId);
        Scene scene = presence.world().scene();
        List<Long> ids = new ArrayList<>();
        for (EntityType type : schema.entities()) {
            for (Entity entity : scene.all(type)) {
                ids.add(entity.id());
                boolean isOwned = presence.player().equals(entity.owner());
                checkEntity(entity, type, isOwned, isOwned || sharesGroup.test(entity));
            }
        }
        assertThat(client.world().entities()).map(RemoteEntity::id).containsExactlyInAnyOrderElementsOf(ids);
        assertThat(client.world().predicted().x())
                .isCloseTo(scene.avatarOf(presence.player()).x(), within(0.25));
    }

    /** Checks and forgets what has passed between the player and this release, since the last call. */
    void checkMessages(MirroredGame game) {
        assertThat(reliableEvents).containsExactlyInAnyOrderElementsOf(dueEvents);
        assertThat(possibleEvents).containsAll(unreliableEvents);
        List<MirroredGame.Answered> answered = game.requests.stream()
                .filter(request -> request.clientId() == client.clientId)
                .toList();
        assertThat(answered).isNotEmpty().hasSameSizeAs(requests).hasSameSizeAs(replies);
        for (int i = 0; i < answered.size(); i++) {
            RequestType type = answered.get(i).type();
            assertThat(type.name()).isEqualTo(requests.get(i).name());
            assertThat(answered.get(i).values())
                    .isEqualTo(initialOr(requests.get(i).values(), type.fields()));
            assertThat(answered.get(i).reply()).containsAllEntriesOf(replies.get(i));
        }
        assertThat(game.inputs)
                .filteredOn(input -> input.clientId() == client.clientId && input.serial() > 0)
                .isNotEmpty()
                .allSatisfy(input -> assertThat(input.values())
                        .isEqualTo(initialOr(
                                inputsBySerial.get(input.serial()),
                                game.schema().input())));
        game.requests.removeAll(answered);
        List.of(requests, replies, dueEvents, reliableEvents, possibleEvents, unreliableEvents)
                .forEach(List::clear);
    }

    private void checkEntity(Entity entity, EntityType type, boolean isOwned, boolean isMember) {
        RemoteEntity seen = client.world().find(entity.id());
        assertThat(seen).as("client %d's %s", client.clientId, entity).isNotNull();
        assertThat(seen.typeName()).isEqualTo(type.name());
        assertThat(seen.isOwned()).isEqualTo(isOwned);
        checkFields(seen, entity, type.sharedFields(), true);
        checkFields(seen, entity, type.groupFields(), isMember);
        checkFields(seen, entity, type.ownerFields(), isOwned);
        assertThat(Math.hypot(
                        seen.interpolated().x() - entity.x(),
                        seen.interpolated().y() - entity.y()))
                .as("the error in the place of %s", entity)
                .isLessThan(1);
        Entity parent = entity.parent();
        assertThat(seen.parentId()).isEqualTo(parent != null && knows(parent) ? parent.id() : 0);
    }

    private static void checkFields(Values seen, Values actual, List<Field> fields, boolean areSent) {
        assertThat(read(seen, fields)).isEqualTo(areSent ? read(actual, fields) : initialOr(Map.of(), fields));
    }

    private void fillInput(Mirror world) {
        AnyFields.randomize(world.input(), schema.input(), random);
        long serial = inputsBySerial.size() + 1L;
        world.input()
                .set(SERIAL, serial)
                .set(PUSH, isResting ? 0 : world.input().get(PUSH));
        inputsBySerial.put(serial, read(world.input(), schema.input()));
    }

    private void onEvent(RemoteEvent event) {
        EventType type = schema.events().stream().filter(event::is).findAny().orElseThrow();
        (type.reliable() ? reliableEvents : unreliableEvents).add(new Named(type.name(), read(event, type.fields())));
    }
}
