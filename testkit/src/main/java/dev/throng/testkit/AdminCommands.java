package dev.throng.testkit;

import dev.throng.game.World;
import dev.throng.internal.server.tick.world.HostedAdmin;
import java.util.Map;
import java.util.TreeSet;
import java.util.concurrent.FutureTask;

/** Runs a game's admin commands for a test. */
final class AdminCommands {
    private AdminCommands() {}

    /** @param runTick runs the world's next tick */
    static String run(World world, String name, String body, Runnable runTick) {
        Map<String, HostedAdmin.Action> commands = ((HostedAdmin) world.admin()).commands();
        HostedAdmin.Action action = commands.get(name);
        if (action == null) {
            throw new IllegalArgumentException(
                    "there is no command '" + name + "', only " + new TreeSet<>(commands.keySet()));
        }
        var task = new FutureTask<>(() -> String.valueOf(action.body().apply(body)));
        if (world.post(task)) {
            runTick.run();
        }
        return switch (task.state()) {
            case SUCCESS -> task.resultNow();
            case FAILED ->
                throw task.exceptionNow() instanceof RuntimeException thrown
                        ? thrown
                        : new IllegalStateException("the command '" + name + "' threw", task.exceptionNow());
            default -> throw new IllegalStateException("the world did not run the command: it has ended, or is full");
        };
    }
}
