package dev.throng.examples.realm;

import static dev.throng.examples.realm.RealmSchema.GATHERED;
import static dev.throng.examples.realm.RealmSchema.HIT;
import static dev.throng.examples.realm.RealmSchema.KILLED;
import static dev.throng.examples.realm.RealmSchema.LEVEL;
import static dev.throng.examples.realm.RealmSchema.NAME;

import dev.throng.game.Effect;
import dev.throng.game.Entity;
import dev.throng.game.PersistentGame;
import dev.throng.game.Player;
import dev.throng.game.Request;
import dev.throng.game.Scene;
import dev.throng.game.SceneGame;
import dev.throng.game.World;
import dev.throng.net.EndReason;
import dev.throng.world.Values;
import java.time.Duration;

/** One world of the realm, which is the land or a dungeon. It passes each of Throng's calls to the systems. */
final class RealmGame implements SceneGame, PersistentGame {
    private final Scene scene;
    private final Requests requests;
    private final Heroes heroes;
    private final NameDirectory names;
    private final Gathering gathering;
    private final Monsters monsters;
    private final Loot loot;
    private final Combat combat;
    private final Parties parties;
    private final Chat chat;
    private final Mail mail;
    private final Dungeons dungeons;

    RealmGame(World world) {
        scene = world.scene();
        requests = new Requests(scene);
        heroes = new Heroes(world);
        names = new NameDirectory(world);
        var inventories = new Inventories(world, requests, heroes);
        gathering = new Gathering(world, requests, inventories);
        monsters = new Monsters(world);
        loot = new Loot(world, requests, inventories);
        combat = new Combat(world, requests, heroes, monsters, loot, new Leaderboard(world, requests));
        parties = new Parties(world, requests, heroes, names);
        chat = new Chat(world, requests, names);
        mail = new Mail(world, requests, inventories, names);
        dungeons = new Dungeons(world, requests, combat);
        new AuctionHouse(world, inventories).answer(requests);
        new GmCommands(world).install();
        if (Dungeons.isDungeon(world)) {
            dungeons.populate(monsters);
        } else {
            gathering.scatter(world.setting(Realm.NODES), world.setting(Realm.LAND_EXTENT));
            monsters.scatter(world.setting(Realm.MONSTERS), world.setting(Realm.LAND_EXTENT), 1);
        }
    }

    @Override
    public void onJoin(Player player, byte[] saved) {
        Entity hero = heroes.spawn(player, saved);
        names.register(player, hero.get(NAME));
        parties.onJoin(player, hero);
        chat.onJoin(player, hero);
        dungeons.onJoin(player, hero);
    }

    /**
     * The hero's fields and the player's groups have crossed with them, and there is nothing else. A release whose
     * {@code upgradeCharacter} changes a value must set it here.
     */
    @Override
    public void onCross(Player player, byte[] saved) {}

    @Override
    public byte[] onSave(Player player) {
        return heroes.save(scene.avatarOf(player));
    }

    @Override
    public Duration onDisconnect(Player player, EndReason reason) {
        Entity hero = scene.avatarOf(player);
        hero.setVelocity(0, 0);
        return combat.timeToStay(hero);
    }

    @Override
    public void onInput(Player player, Values input) {
        Movement.apply(scene.avatarOf(player), input, scene.tickSeconds());
    }

    @Override
    public void onRequest(Request request) {
        requests.dispatch(request);
    }

    @Override
    public void onEffect(Entity target, Effect effect) {
        if (effect.is(HIT)) {
            combat.onHit(target, effect.fields());
        } else if (effect.is(KILLED)) {
            combat.onKilled(target, effect.fields().get(LEVEL));
        } else if (effect.is(GATHERED)) {
            gathering.onGathered(target);
        }
    }

    @Override
    public void onTell(Player player, byte[] message) {
        switch (Notice.read(message)) {
            case Notice.Whisper whisper -> chat.onWhisper(player, whisper);
            case Notice.Invitation invitation -> parties.onInvitation(player, invitation);
            case Notice.NewMail newMail -> mail.onNewMail(player, newMail);
        }
    }

    @Override
    public void onTick(long tick) {
        monsters.onTick(tick);
        combat.onTick(tick);
        gathering.onTick(tick);
        loot.onTick(tick);
    }
}
