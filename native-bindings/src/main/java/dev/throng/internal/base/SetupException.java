package dev.throng.internal.base;

import java.io.IOException;
import java.net.BindException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import org.jspecify.annotations.Nullable;

/** A wrong setting, or a machine that cannot run it. The message is one line for the user, and names the fix. */
public final class SetupException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final boolean isTemporary;

    public SetupException(String message) {
        this(message, null, /* isTemporary= */ false);
    }

    public SetupException(String message, Throwable cause) {
        this(message, cause, /* isTemporary= */ false);
    }

    /** A temporary fault is one where the same settings may work later, as when a port is taken. */
    public SetupException(String message, @Nullable Throwable cause, boolean isTemporary) {
        super(message, cause);
        this.isTemporary = isTemporary;
    }

    /** The failure is temporary if the port is taken, or the address is not yet one of this machine's. */
    public static SetupException cannotListen(String where, IOException refused) {
        String reason = String.valueOf(refused.getMessage());
        // The JDK's own sockets also throw BindException for a port that needs a privilege.
        boolean isTemporary = refused instanceof BindException && !reason.contains("Permission denied");
        return new SetupException("cannot listen on " + where + ": " + reason, refused, isTemporary);
    }

    public boolean isTemporary() {
        return isTemporary;
    }

    /** The same failure, with the file and line or the variable that caused it. */
    public SetupException at(String place) {
        return new SetupException(place + ": " + getMessage(), this, isTemporary);
    }

    /** Why a file or a folder could not be used, in plain words. */
    public static String explain(IOException failure) {
        return switch (failure) {
            case NoSuchFileException _ -> "no such file or folder";
            case AccessDeniedException _ -> "permission denied";
            case FileAlreadyExistsException _ -> "a file of that name exists";
            case FileSystemException other when other.getReason() != null -> other.getReason();
            default -> String.valueOf(failure.getMessage());
        };
    }
}
