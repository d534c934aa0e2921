package dev.throng.internal.load;

import dev.throng.internal.load.client.Client;

/** Decides when one thread's clients send. */
sealed interface Pace permits OpenLoop, ClosedLoop {
    /** Sends a bounded number of messages, and returns when the next is due, or {@link Time#NEVER}. */
    long sendDue(Crowd crowd);

    /** Whether the window's last message has come due. */
    boolean isOver(long nowNs);

    default void onConnected(Client client) {}

    default void onSettled(Client client) {}
}
