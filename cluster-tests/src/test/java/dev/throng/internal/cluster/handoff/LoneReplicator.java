package dev.throng.internal.cluster.handoff;

import static dev.throng.internal.cluster.handoff.ClusterMessages.KIND_BITS;

import dev.throng.game.Effect;
import dev.throng.game.Entity;
import dev.throng.game.Player;
import dev.throng.game.Request;
import dev.throng.game.Scene;
import dev.throng.game.Views;
import dev.throng.internal.cluster.map.ClusterView;
import dev.throng.internal.cluster.map.TileGrid;
import dev.throng.internal.cluster.map.TileRouter;
import dev.throng.internal.cluster.map.TileShape;
import dev.throng.internal.cluster.mesh.ServerMesh;
import dev.throng.internal.protocol.world.BitReader;
import dev.throng.internal.protocol.world.CompiledSchema;
import dev.throng.internal.protocol.world.WorldProtocol;
import dev.throng.internal.server.shared.CatchUpWindow;
import dev.throng.internal.server.shared.frame.FramePublisher;
import dev.throng.internal.server.shared.frame.ViewSettings;
import dev.throng.internal.server.shared.transfer.WorldAddress;
import dev.throng.internal.server.spi.ClusteredEntity;
import dev.throng.internal.server.spi.EntityChangeListener;
import dev.throng.internal.server.spi.PersistentEntities;
import dev.throng.internal.server.tick.scene.HostedScene;
import dev.throng.internal.server.tick.scene.SceneHost;
import dev.throng.internal.server.tick.scene.SceneReplication;
import dev.throng.net.Channel;
import dev.throng.net.Message;
import dev.throng.world.EffectType;
import dev.throng.world.EntityType;
import dev.throng.world.EventType;
import dev.throng.world.Field;
import dev.throng.world.Replication;
import dev.throng.world.Schema;
import dev.throng.world.Values;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;

/** A real scene and its {@link GhostReplicator}, with no server around them. Its one neighbour has every tile. */
final class LoneReplicator implements SceneHost, EntityChangeListener, ServerMesh.Pipe {
    static final double EXTENT = 100;
    static final double STEP = 0.25;
    static final Field.Whole ITEM = new Field.Whole("item", 0, 1000);
    static final Field.Text LABEL = new Field.Text("label", 9);
    static final Field.Bytes NOTE = new Field.Bytes("note", 5);
    static final Field.Rows WORN = new Field.Rows("worn", 5, ITEM, LABEL);
    static final Field.Rows BAG = new Field.Rows("bag", 300, ITEM);
    static final EntityType RIDER = new EntityType("rider", new Replication.DeadReckoning(0.5, 0.2))
            .withOrientation()
            .attachable()
            .withFields(LABEL, WORN)
            .withGroupFields(ITEM)
            .withOwnerFields(BAG)
            .withServerFields(NOTE);
    static final EntityType HORSE = new EntityType("horse", new Replication.Goals(0.5)).withFields(ITEM);
    static final EventType CHEER = EventType.reliable("cheer", ITEM);
    static final EffectType GIFT = new EffectType("gift", WORN, NOTE);

    private static final ViewSettings SETTINGS = new ViewSettings(
            new CompiledSchema(
                    new Schema(EXTENT, STEP)
                            .withEntities(RIDER, HORSE)
                            .withEffects(GIFT)
                            .withEvents(CHEER),
                    20),
            new Views(50));
    static final TileGrid GRID = new TileGrid(TileShape.HEXAGONS, EXTENT, EXTENT);
    private static final ClusterView VIEW = ClusterView.none(GRID);

    final HostedScene scene;
    final GhostReplicator ghosts;
    final TileScenery scenery;

    /** The messages for the neighbour. */
    final List<byte[]> sent = new ArrayList<>();

    private final int neighbour;
    private final boolean hasScenery;
    private final SceneReplication replication;
    private final NeighbourMessages neighbours;
    private final TileRouter router;

    LoneReplicator(int self, int neighbour) {
        this(self, neighbour, _ -> {});
    }

    /** What {@code create} spawns is the scenery. */
    LoneReplicator(int self, int neighbour, Consumer<Scene> create) {
        this.neighbour = neighbour;
        replication = new SceneReplication(this, new FramePublisher(self, SETTINGS), new CatchUpWindow(), () -> 0);
        scene = replication.scene();
        int[] owners = new int[GRID.count()];
        Arrays.fill(owners, neighbour);
        router = new TileRouter(GRID, self, owners, owners, scene.sightRadius());
        // A replicator uses its context only to find pipes and to count.
        var context = (ClusterContext) Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {ClusterContext.class},
                (_, method, _) -> method.getName().equals("pipeTo") ? this : null);
        neighbours = new NeighbourMessages(context, WorldAddress.ofZone("", ""));
        neighbours.find(neighbour);
        var codec = new EntityCodec(scene.schema());
        create.accept(scene);
        hasScenery = scene.slotCount() > 0;
        scenery = new TileScenery(scene, codec, GRID, neighbours);
        scenery.claims.setHolders(List.of(neighbour));
        ghosts = new GhostReplicator(context, scene, codec, neighbours, () -> router, PersistentEntities.NONE, scenery);
        scene.setRemoteSink(ghosts);
        scene.setChangeListener(this);
        neighbours.startTick(scene.tick(), VIEW);
    }

    /** Returns false if the message is malformed, for which a server would end the connection. */
    boolean tryReceive(byte[] message) {
        BitReader in = ClusterMessages.open(message, new BitReader());
        WorldAddress.read(in);
        long sentTick = in.golomb(WorldProtocol.TICK_ORDER);
        in.golomb(4);
        for (int kind = (int) in.bits(KIND_BITS); kind != ClusterMessages.END; kind = (int) in.bits(KIND_BITS)) {
            ghosts.onRecord(kind, neighbour, sentTick, in);
        }
        return !in.failed();
    }

    void handOff(Entity entity) {
        ghosts.handOff(
                (ClusteredEntity) entity, neighbour, neighbours.find(neighbour).record(ClusterMessages.ENTITY));
    }

    /** Ends this tick, which sends its message, and starts the next. */
    void tick() {
        ghosts.table.advance();
        scenery.settle(VIEW);
        replication.applyEffects();
        replication.finishTick(0);
        ghosts.exporter.export(router);
        if (hasScenery) {
            scenery.send(/* isMapCurrent= */ true);
        }
        neighbours.finishTick();
        neighbours.startTick(scene.tick(), VIEW);
    }

    @Override
    public void onPlaced(ClusteredEntity entity) {
        ghosts.exporter.markChanged(entity);
    }

    @Override
    public void onFieldChanged(ClusteredEntity entity) {
        ghosts.exporter.markFieldsChanged(entity);
    }

    @Override
    public void onOwnerChanged(ClusteredEntity entity) {}

    @Override
    public void onRemoved(ClusteredEntity entity, boolean isDespawned) {
        ghosts.onRemoved(entity, isDespawned);
    }

    @Override
    public void send(byte[] message) {
        sent.add(message);
    }

    @Override
    public long queuedBytes() {
        return 0;
    }

    @Override
    public boolean isResponsive() {
        return true;
    }

    @Override
    public void requireOwnThread() {}

    @Override
    public void publish(String group, Channel channel, Message message) {}

    @Override
    public void onInput(Player player, Values input) {}

    @Override
    public void onEffect(Entity target, Effect effect) {}

    @Override
    public boolean onRequest(Request request) {
        return false;
    }
}
