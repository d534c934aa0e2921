package dev.throng.testkit.scenarios;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.util.Objects.requireNonNull;

import dev.throng.client.LeaveReason;
import dev.throng.client.Timeline;
import dev.throng.testkit.Network;
import dev.throng.testkit.SimulatedLogin;
import dev.throng.testkit.SimulatedSocket;
import dev.throng.world.Draft;
import dev.throng.world.EventType;
import dev.throng.world.Field;
import dev.throng.world.Values;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** The C client, through {@code throng.h} alone, on a simulated server's clock and link. The numbers are that header's. */
final class CClient implements ScenarioClient {
    static final int POSE_X = 0;
    static final int POSE_Y = 8;
    static final int POSE_Z = 16;
    static final int POSE_VELOCITY_X = 24;
    static final int POSE_BYTES = 56;

    private static final int EVENT_KIND = 0;
    private static final int EVENT_CODE = 4;
    private static final int EVENT_ENTITY = 8;
    private static final int EVENT_NUMBER = 16;
    private static final int EVENT_TICK = 24;
    private static final int EVENT_TEXT = 48;
    private static final int EVENT_VALUES = 56;
    private static final int EVENT_BYTES = 64;

    private static final int ENTITY_ID = 0;
    private static final int ENTITY_UPDATED_TICK = 8;
    private static final int ENTITY_VALUES = 32;
    private static final int ENTITY_BYTES = 40;

    private static final int THRONG_ERROR_NOT_FOUND = -5;
    private static final int THRONG_OPTION_TRANSPORT = 2;
    private static final int THRONG_TRANSPORT_UDP = 1;
    private static final int THRONG_EVENT_ENDED = 2;
    private static final int THRONG_EVENT_WORLD = 5;
    private static final int THRONG_EVENT_ENTERED = 6;
    private static final int THRONG_EVENT_LEFT = 8;
    private static final int THRONG_EVENT_GAME = 9;
    private static final int THRONG_EVENT_REPLY = 10;
    private static final int THRONG_EVENT_FAILURE = 11;
    private static final int THRONG_EVENT_TELEPORTED = 13;
    private static final int THRONG_GAUGE_SNAPSHOT_TICK = 12;
    private static final int THRONG_GAUGE_PRESENT_TICK = 13;
    private static final int THRONG_GAUGE_INTERPOLATION_TICK = 14;
    private static final int THRONG_POSE_LATEST = 0;
    private static final int THRONG_POSE_INTERPOLATED = 1;
    private static final int THRONG_POSE_EXTRAPOLATED = 2;
    private static final int THRONG_TIMELINE_INTERPOLATED = 1;
    private static final int THRONG_TIMELINE_EXTRAPOLATED = 2;
    private static final Map<Integer, LeaveReason> LEAVE_REASONS = Map.of(
            1, LeaveReason.DESPAWNED,
            2, LeaveReason.OUT_OF_VIEW,
            3, LeaveReason.TELEPORTED,
            4, LeaveReason.DISCONNECTED);

    private record PendingRequest(Consumer<Wholes> onReply, Consumer<String> onFailure) {}

    private final CLibrary library = CLibrary.load();
    private final Arena arena = Arena.ofConfined();
    private final MemorySegment event = arena.allocate(EVENT_BYTES, Long.BYTES);
    private final MemorySegment entity = arena.allocate(ENTITY_BYTES, Long.BYTES);
    private final MemorySegment pose = arena.allocate(POSE_BYTES, Long.BYTES);
    private final MemorySegment pointer = arena.allocate(ADDRESS);
    private final Map<Long, PendingRequest> requests = new HashMap<>();
    private final Map<Integer, SimulatedSocket> socketsByPort = new HashMap<>();
    private final SimulatedLogin login;
    private final CLibrary.Os os = new SimulatedOs();
    private final MemorySegment client;

    /** Holds each update in every scenario to the fields that really changed. See tests/change_checker.h. */
    private final MemorySegment changeChecker = (MemorySegment) library.call(os, ADDRESS, "change_checker_create");

    private Listener listener = new Listener() {};
    private Network network;
    private boolean hasMirror;
    private boolean hasArrivalTimes = true;

    CClient(SimulatedLogin login, Network network) {
        this.login = login;
        this.network = network;
        call("throng_create", pointer);
        client = pointer.get(ADDRESS, 0);
        call("throng_set_option", client, THRONG_OPTION_TRANSPORT, THRONG_TRANSPORT_UDP);
        byte[] token = SimulatedSocket.mintToken(login);
        call("throng_connect", client, arena.allocateFrom(JAVA_BYTE, token), token.length);
    }

    /** From now on the socket does not say how long a datagram has waited, as on Windows. */
    void hideArrivalTimes() {
        hasArrivalTimes = false;
    }

    /** How many changes of fields of a {@code THRONG_FIELD_*} kind the client has reported. */
    int changeCount(int fieldKind) {
        return call("change_checker_count", changeChecker, fieldKind);
    }

    @Override
    public void setListener(Listener listener) {
        this.listener = listener;
    }

    @Override
    public void setNetwork(Network network) {
        this.network = network;
        socketsByPort.values().forEach(socket -> socket.setNetwork(network));
    }

    @Override
    public void poll() {
        call("throng_update", client);
        while (call("throng_poll", client, event) == 1) {
            if (call("change_checker_on_event", changeChecker, client, event) == 0) {
                throw new AssertionError(
                        "throng_changed_fields is wrong for entity " + event.get(JAVA_LONG, EVENT_ENTITY));
            }
            dispatch();
        }
    }

    @Override
    public void pump() {
        call("throng_pump", client);
    }

    @Override
    public boolean isPlaying() {
        return hasMirror && gauge(THRONG_GAUGE_SNAPSHOT_TICK) > 0;
    }

    @Override
    public void leave() {
        call("throng_leave", client);
    }

    @Override
    public void setTimeline(Timeline timeline) {
        boolean isPast = timeline == Timeline.INTERPOLATED;
        call("throng_set_timeline", client, isPast ? THRONG_TIMELINE_INTERPOLATED : THRONG_TIMELINE_EXTRAPOLATED);
    }

    @Override
    public double presentTick() {
        return gauge(THRONG_GAUGE_PRESENT_TICK);
    }

    @Override
    public double interpolationTick() {
        return gauge(THRONG_GAUGE_INTERPOLATION_TICK);
    }

    @Override
    public SeenEntity find(long id) {
        if (!isFound("throng_find_entity", client, id, entity)) {
            return null;
        }
        return new EntityAdapter(id, entity.get(JAVA_LONG, ENTITY_UPDATED_TICK), entity.get(ADDRESS, ENTITY_VALUES));
    }

    @Override
    public Set<Long> entityIds() {
        var ids = new HashSet<Long>();
        for (int index = 0; isFound("throng_entity_at", client, index, entity); index++) {
            ids.add(entity.get(JAVA_LONG, ENTITY_ID));
        }
        return ids;
    }

    @Override
    public void setInput(Field.Whole field, long value) {
        call("throng_set_whole", library.call(os, ADDRESS, "throng_input", client), field.name(), value);
    }

    @Override
    public boolean isInputDue() {
        return call("throng_input_due", client) == 1;
    }

    @Override
    public void sendInput() {
        callForNumber("throng_send_input");
    }

    @Override
    public void predictRunning() {
        call("throng_predict_with", client, library.runningPredictor, client);
    }

    @Override
    public void predictFlying() {
        call("throng_predict_entity_with", client, library.flyingPredictor, client);
    }

    @Override
    public Wholes predictedFields() {
        var values = (MemorySegment) library.call(os, ADDRESS, "throng_predicted_fields", client);
        return () -> new CValues(library, os, values);
    }

    @Override
    public void request(Consumer<Draft> setFields, Consumer<Wholes> onReply, Consumer<String> onFailure) {
        call("throng_begin_request", client, ScenarioGame.ASK.name(), pointer);
        setFields.accept(new CValues(library, os, pointer.get(ADDRESS, 0)));
        requests.put(callForNumber("throng_send_request"), new PendingRequest(onReply, onFailure));
    }

    @Override
    public void close() {
        library.call(os, null, "throng_destroy", client);
        library.call(os, null, "change_checker_destroy", changeChecker);
        arena.close();
    }

    private void dispatch() {
        long id = event.get(JAVA_LONG, EVENT_ENTITY);
        MemorySegment values = event.get(ADDRESS, EVENT_VALUES);
        Wholes fields = () -> new CValues(library, os, values);
        switch (event.get(JAVA_INT, EVENT_KIND)) {
            case THRONG_EVENT_WORLD -> hasMirror = true;
            case THRONG_EVENT_ENDED -> hasMirror = false;
            case THRONG_EVENT_ENTERED -> listener.onEnter(id);
            case THRONG_EVENT_LEFT -> listener.onLeave(id, LEAVE_REASONS.get(event.get(JAVA_INT, EVENT_CODE)), fields);
            case THRONG_EVENT_GAME -> {
                EventType type = eventText().equals(ScenarioGame.NEWS.name()) ? ScenarioGame.NEWS : ScenarioGame.NOISE;
                listener.onEvent(type, event.get(JAVA_LONG, EVENT_TICK), fields);
            }
            case THRONG_EVENT_REPLY -> takeAnswered().onReply().accept(fields);
            case THRONG_EVENT_FAILURE -> takeAnswered().onFailure().accept(eventText());
            case THRONG_EVENT_TELEPORTED -> listener.onTeleported();
            default -> {}
        }
    }

    private String eventText() {
        return event.get(ADDRESS, EVENT_TEXT).reinterpret(Integer.MAX_VALUE).getString(0);
    }

    private PendingRequest takeAnswered() {
        return requireNonNull(requests.remove(event.get(JAVA_LONG, EVENT_NUMBER)), "an answer to no waiting request");
    }

    private double gauge(int gauge) {
        return (double) library.call(os, JAVA_DOUBLE, "throng_gauge", client, gauge);
    }

    private int call(String name, Object... arguments) {
        return (int) checked(name, (int) library.call(os, JAVA_INT, name, arguments));
    }

    private long callForNumber(String name) {
        return checked(name, (long) library.call(os, JAVA_LONG, name, client));
    }

    private boolean isFound(String name, Object... arguments) {
        int result = (int) library.call(os, JAVA_INT, name, arguments);
        return result != THRONG_ERROR_NOT_FOUND && checked(name, result) == 0;
    }

    private static long checked(String name, long result) {
        if (result < 0) {
            throw new IllegalStateException(name + " gave the error " + result);
        }
        return result;
    }

    private final class EntityAdapter implements SeenEntity {
        private final long id;
        private final long updatedTick;
        private final MemorySegment values;

        EntityAdapter(long id, long updatedTick, MemorySegment values) {
            this.id = id;
            this.updatedTick = updatedTick;
            this.values = values;
        }

        @Override
        public Values values() {
            return new CValues(library, os, values);
        }

        @Override
        public long updatedTick() {
            return updatedTick;
        }

        @Override
        public double velocityX() {
            call("throng_get_pose", client, id, THRONG_POSE_LATEST, pose);
            return pose.get(JAVA_DOUBLE, POSE_VELOCITY_X);
        }

        @Override
        public Position interpolated() {
            return position(THRONG_POSE_INTERPOLATED);
        }

        @Override
        public Position extrapolated() {
            return position(THRONG_POSE_EXTRAPOLATED);
        }

        @Override
        public Orientation orientationOn(Timeline timeline) {
            int which = timeline == Timeline.INTERPOLATED ? THRONG_POSE_INTERPOLATED : THRONG_POSE_EXTRAPOLATED;
            call("throng_get_orientation", client, id, which, pose);
            return CLibrary.orientationIn(pose);
        }

        @Override
        public long parentId() {
            return checked("throng_parent", (long) library.call(os, JAVA_LONG, "throng_parent", client, id));
        }

        private Position position(int which) {
            call("throng_get_pose", client, id, which, pose);
            return new Position(
                    pose.get(JAVA_DOUBLE, POSE_X), pose.get(JAVA_DOUBLE, POSE_Y), pose.get(JAVA_DOUBLE, POSE_Z));
        }
    }

    private final class SimulatedOs implements CLibrary.Os {
        private static final int OS_WAIT = -1;

        /** The client's clock does not start with the server's. */
        private static final long BOOT_US = 77_000_000;

        @Override
        public long nowUs() {
            return BOOT_US + SimulatedSocket.nowNs(login) / 1000;
        }

        @Override
        public void send(int port, MemorySegment bytes) {
            socketTo(port).send(bytes.toArray(JAVA_BYTE));
        }

        @Override
        public int receive(int port, MemorySegment buffer, MemorySegment ageUs) {
            SimulatedSocket.Datagram datagram = socketTo(port).pollReceived();
            if (datagram == null) {
                return OS_WAIT;
            }
            int length = (int) Math.min(datagram.bytes().byteSize(), buffer.byteSize());
            MemorySegment.copy(datagram.bytes(), 0, buffer, 0, length);
            long ageNs = hasArrivalTimes ? SimulatedSocket.nowNs(login) - datagram.arrivedNs() : 0;
            ageUs.set(JAVA_LONG, 0, ageNs / 1000);
            return length;
        }

        private SimulatedSocket socketTo(int port) {
            return socketsByPort.computeIfAbsent(port, _ -> new SimulatedSocket(login, port, network));
        }
    }
}
