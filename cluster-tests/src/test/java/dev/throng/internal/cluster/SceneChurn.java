package dev.throng.internal.cluster;

import static dev.throng.internal.cluster.RandomSchemas.HERO;

import dev.throng.game.Entity;
import dev.throng.game.Player;
import dev.throng.game.Scene;
import dev.throng.game.World;
import dev.throng.world.EntityType;
import dev.throng.world.EventType;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.random.RandomGenerator;

/** Changes one world of a {@link MirroredGame} at random, within sight of all its players, and tells them what to expect. */
final class SceneChurn {
    private static final String EVERYONE = "everyone";
    private static final String GUILD = "guild";
    private static final int ENTITIES_MAX = 30;

    private final MirroredGame game;
    private final World world;
    private final Scene scene;
    private final List<MirroredPlayer> players;
    private final RandomGenerator random;
    private final Set<Long> guildIds = new HashSet<>();

    /** Only the first player is in the guild, which gets some entities' group fields. */
    SceneChurn(MirroredGame game, List<MirroredPlayer> players, RandomGenerator random) {
        this.game = game;
        this.players = players;
        this.random = random;
        world = game.presences.get(players.getFirst().client.clientId).world();
        scene = world.scene();
        players.forEach(player -> world.atlas().subscribe(hosted(player), EVERYONE));
        world.atlas().subscribe(hosted(players.getFirst()), GUILD);
        entities().forEach(entity -> setGuild(entity, false));
    }

    boolean sharesGroup(MirroredPlayer player, Entity entity) {
        return player.equals(players.getFirst()) && guildIds.contains(entity.id());
    }

    void step() {
        if (entities().size() < ENTITIES_MAX) {
            scene.spawn(pick(game.schema().entities()), anywhere(), anywhere());
        }
        for (int i = 0; i < 6; i++) {
            change(pick(entities()));
        }
        sendEvent(pick(game.schema().events()));
    }

    /** Ends all motion. */
    void stop() {
        entities().stream().filter(entity -> entity.parent() == null).forEach(Entity::stop);
    }

    private void change(Entity entity) {
        Entity other = pick(entities());
        boolean isFree = !entity.is(HERO) && entity.parent() == null && !entity.equals(other);
        EntityType type = typeOf(entity);
        switch (random.nextInt(12)) {
            case 0 -> setGuild(entity, random.nextBoolean());
            case 1 -> {
                if (!entity.is(HERO)) {
                    entity.setOwner(random.nextBoolean() ? null : hosted(pick(players)));
                }
            }
            case 2 -> {
                if (!entity.is(HERO)) {
                    AnyFields.randomize(entity, type.allFields(), random);
                    entity.despawn();
                }
            }
            case 3 -> {
                if (isFree) {
                    entity.pursue(other, 4, 1);
                }
            }
            case 4 -> {
                if (isFree && type.isAttachable() && !typeOf(other).isAttachable()) {
                    entity.attachTo(other, 1, 0, 0);
                }
            }
            case 5 -> entity.revealTo(hosted(pick(players)));
            default -> {
                if (!type.allFields().isEmpty()) {
                    AnyFields.randomize(entity, List.of(pick(type.allFields()), pick(type.allFields())), random);
                }
            }
        }
    }

    private void setGuild(Entity entity, boolean isGuilds) {
        if (typeOf(entity).groupFields().isEmpty()) {
            return;
        }
        entity.setGroup(isGuilds ? GUILD : null);
        if (isGuilds) {
            guildIds.add(entity.id());
        } else {
            guildIds.remove(entity.id());
        }
    }

    private void sendEvent(EventType type) {
        Scene.Event event = scene.event(type);
        AnyFields.randomize(event.fields(), type.fields(), random);
        MirroredPlayer one = pick(players);
        Entity subject = pick(entities());
        int route = random.nextInt(5);
        players.stream()
                .filter(player -> route < 2 ? player.equals(one) : route < 4 || player.knows(subject))
                .forEach(player -> player.expect(type, event.fields()));
        switch (route) {
            case 0 -> event.sendTo(hosted(one));
            case 1 -> {
                Scene.Group group = scene.newGroup();
                group.add(hosted(one));
                event.sendTo(group);
            }
            case 2 -> event.sendAround(0, 0, 0, 25);
            case 3 -> event.publish(EVERYONE);
            default -> event.sendToViewers(subject);
        }
    }

    private List<Entity> entities() {
        return game.schema().entities().stream()
                .flatMap(type -> scene.all(type).stream())
                .toList();
    }

    private EntityType typeOf(Entity entity) {
        return game.schema().entities().stream().filter(entity::is).findAny().orElseThrow();
    }

    private Player hosted(MirroredPlayer player) {
        return game.presences.get(player.client.clientId).player();
    }

    private double anywhere() {
        return random.nextDouble(-8, 8);
    }

    private <T> T pick(List<T> items) {
        return items.get(random.nextInt(items.size()));
    }
}
