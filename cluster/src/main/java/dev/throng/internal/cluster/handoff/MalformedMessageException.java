package dev.throng.internal.cluster.handoff;

/** Another server has sent what no sound server of its release would. */
public final class MalformedMessageException extends IllegalStateException {
    private static final long serialVersionUID = 1;

    public MalformedMessageException() {
        super("the message cannot be read");
    }
}
