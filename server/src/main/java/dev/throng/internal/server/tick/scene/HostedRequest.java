package dev.throng.internal.server.tick.scene;

import static java.util.Objects.requireNonNull;

import dev.throng.game.Player;
import dev.throng.game.Request;
import dev.throng.internal.protocol.world.BitReader;
import dev.throng.internal.protocol.world.BitWriter;
import dev.throng.internal.protocol.world.CompiledSchema;
import dev.throng.internal.protocol.world.FieldValues;
import dev.throng.internal.protocol.world.SchemaMapping.RequestMapping;
import dev.throng.internal.protocol.world.WorldProtocol;
import dev.throng.net.EndReason;
import dev.throng.net.Ending;
import dev.throng.world.Draft;
import dev.throng.world.RequestType;
import dev.throng.world.Values;

/** A client's request, until it is answered. It belongs to the tick thread. */
final class HostedRequest implements Request {
    private final HostedScene scene;
    private final SceneViewer viewer;
    private final CompiledSchema.Request form;
    private final long number;
    private final FieldValues fields;
    private final FieldValues replyFields;
    private boolean answered;
    private boolean isOrphaned;

    /** The mapping is from the client's schema to the server's. */
    HostedRequest(HostedScene scene, SceneViewer viewer, RequestMapping mapping, long number, BitReader in) {
        this.scene = scene;
        this.viewer = viewer;
        form = mapping.to();
        this.number = number;
        fields = new FieldValues(form.layout());
        mapping.fields().readAll(in, fields);
        replyFields = new FieldValues(form.replyLayout());
        viewer.openRequests.add(this);
    }

    @Override
    public Player player() {
        return viewer.player;
    }

    @Override
    public boolean is(RequestType type) {
        return form.type().name().equals(type.name());
    }

    @Override
    public Values fields() {
        return fields;
    }

    @Override
    public Draft replyFields() {
        return replyFields;
    }

    @Override
    public void reply() {
        BitWriter out = startAnswer(WorldProtocol.REPLY);
        requireNonNull(viewer.schema.toClient.request(form.index()))
                .replyFields()
                .writeAll(replyFields, out);
        send(out);
    }

    @Override
    public void fail(String reason) {
        String text = new Ending(EndReason.REFUSED, reason).text();
        BitWriter out = startAnswer(WorldProtocol.FAILURE).text(text);
        send(out);
    }

    /** The game may still answer the request afterwards, to no effect, since the player will have gone. */
    void failForTransfer() {
        fail("you have moved on; ask again");
        answered = false;
    }

    /** The client has gone. Its answer is not sent, since the player's next client uses the same numbers. */
    void orphan() {
        isOrphaned = true;
    }

    boolean isAnswered() {
        return answered;
    }

    private void send(BitWriter answer) {
        if (!isOrphaned) {
            scene.send(viewer, WorldProtocol.ORDERED, answer.message());
        }
    }

    private BitWriter startAnswer(int kind) {
        scene.requireOwnThread();
        if (answered) {
            throw new IllegalStateException("this " + form.type().name() + " request has been answered already");
        }
        answered = true;
        viewer.openRequests.remove(this);
        return WorldProtocol.start(kind, scene.writer).golomb(number, 4);
    }
}
