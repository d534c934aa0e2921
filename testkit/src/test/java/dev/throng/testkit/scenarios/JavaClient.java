package dev.throng.testkit.scenarios;

import dev.throng.client.ClientListener;
import dev.throng.client.Mirror;
import dev.throng.client.RemoteEntity;
import dev.throng.client.RemoteEvent;
import dev.throng.client.Timeline;
import dev.throng.testkit.Network;
import dev.throng.testkit.SimulatedClient;
import dev.throng.testkit.SimulatedLogin;
import dev.throng.world.Draft;
import dev.throng.world.EventType;
import dev.throng.world.Field;
import dev.throng.world.Values;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** The Java client, through the test kit and the public {@link Mirror}. */
final class JavaClient implements ScenarioClient {
    private final SimulatedClient client;
    private Listener listener = new Listener() {};
    private Mirror mirror;

    JavaClient(SimulatedLogin login, Network network) {
        client = login.network(network).listener(new ListenerAdapter()).connect();
    }

    @Override
    public void setListener(Listener listener) {
        this.listener = listener;
    }

    @Override
    public void setNetwork(Network network) {
        client.setNetwork(network);
    }

    @Override
    public void poll() {
        // The test kit polls its clients as time passes.
    }

    @Override
    public void pump() {
        // The test kit's clients always send and receive, as a GameClient's network thread does.
    }

    @Override
    public boolean isPlaying() {
        return client.ending() == null && mirror != null && mirror.snapshotTick() >= 0;
    }

    @Override
    public void leave() {
        client.leave();
    }

    @Override
    public void setTimeline(Timeline timeline) {
        mirror.setTimeline(timeline);
    }

    @Override
    public double presentTick() {
        return mirror.presentTick();
    }

    @Override
    public double interpolationTick() {
        return mirror.interpolationTick();
    }

    @Override
    public SeenEntity find(long id) {
        RemoteEntity entity = mirror.find(id);
        return entity == null ? null : new EntityAdapter(entity);
    }

    @Override
    public Set<Long> entityIds() {
        return mirror.entities().stream().map(RemoteEntity::id).collect(Collectors.toSet());
    }

    @Override
    public void setInput(Field.Whole field, long value) {
        mirror.input().set(field, value);
    }

    @Override
    public boolean isInputDue() {
        return mirror.isInputDue();
    }

    @Override
    public void sendInput() {
        mirror.sendInput();
    }

    @Override
    public void predictRunning() {
        mirror.predictWith(ScenarioGame::run);
    }

    @Override
    public void predictFlying() {
        mirror.predictWith(List.of(ScenarioGame.STAMINA), ScenarioGame::fly);
    }

    @Override
    public Wholes predictedFields() {
        return mirror::predictedFields;
    }

    @Override
    public void request(Consumer<Draft> setFields, Consumer<Wholes> onReply, Consumer<String> onFailure) {
        Mirror.Call call = mirror.request(ScenarioGame.ASK);
        setFields.accept(call.fields());
        call.send(reply -> onReply.accept(() -> reply), onFailure);
    }

    @Override
    public void close() {
        // The client holds nothing but heap.
    }

    private record EntityAdapter(RemoteEntity entity) implements SeenEntity {
        @Override
        public Values values() {
            return entity;
        }

        @Override
        public long updatedTick() {
            return entity.updatedTick();
        }

        @Override
        public double velocityX() {
            return entity.velocityX();
        }

        @Override
        public Position interpolated() {
            return Position.of(entity.interpolated());
        }

        @Override
        public Position extrapolated() {
            return Position.of(entity.extrapolated());
        }

        @Override
        public Orientation orientationOn(Timeline timeline) {
            return Orientation.of(timeline == Timeline.INTERPOLATED ? entity.interpolated() : entity.extrapolated());
        }

        @Override
        public long parentId() {
            return entity.parentId();
        }
    }

    private final class ListenerAdapter implements ClientListener {
        @Override
        public void onWorld(Mirror world) {
            mirror = world;
        }

        @Override
        public void onEnter(RemoteEntity entity) {
            listener.onEnter(entity.id());
        }

        @Override
        public void onLeave(RemoteEntity entity) {
            listener.onLeave(entity.id(), entity.leaveReason(), () -> entity);
        }

        @Override
        public void onEvent(RemoteEvent event) {
            EventType type = event.is(ScenarioGame.NEWS) ? ScenarioGame.NEWS : ScenarioGame.NOISE;
            listener.onEvent(type, event.tick(), () -> event);
        }

        @Override
        public void onTeleported() {
            listener.onTeleported();
        }
    }
}
