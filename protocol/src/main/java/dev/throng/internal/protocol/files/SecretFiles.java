package dev.throng.internal.protocol.files;

import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.AclEntry;
import java.nio.file.attribute.AclEntryPermission;
import java.nio.file.attribute.AclEntryType;
import java.nio.file.attribute.AclFileAttributeView;
import java.nio.file.attribute.UserPrincipal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes files that only their owner can read. */
public final class SecretFiles {
    private SecretFiles() {}

    /** The file appears whole or not at all. Of two writers, the loser gets {@link FileAlreadyExistsException}. */
    public static void writeNew(Path file, byte[] contents) throws IOException {
        writeNew(file, contents, null);
    }

    /** The same, for another account to read. On POSIX that account becomes the owner, which takes root. */
    public static void writeNew(Path file, byte[] contents, @Nullable UserPrincipal reader) throws IOException {
        Path folder = file.toAbsolutePath().getParent();
        if (folder == null) {
            throw new FileAlreadyExistsException(file.toString());
        }
        // On POSIX, a temporary file is its owner's alone from the start.
        Path draft = Files.createTempFile(folder, ".throng", ".tmp");
        try {
            AclFileAttributeView acl = Files.getFileAttributeView(draft, AclFileAttributeView.class);
            if (acl != null) {
                AclEntry owner = allow(acl.getOwner(), AclEntryPermission.values());
                acl.setAcl(reader == null ? List.of(owner) : List.of(owner, allowReading(reader)));
            }
            Files.write(draft, contents, StandardOpenOption.WRITE, StandardOpenOption.SYNC);
            if (acl == null && reader != null) {
                Files.setOwner(draft, reader);
            }
            publish(draft, file);
        } finally {
            Files.deleteIfExists(draft);
        }
    }

    /** The rights that make up Windows's GENERIC_READ, which an open for reading asks for. */
    private static AclEntry allowReading(UserPrincipal account) {
        return allow(
                account,
                AclEntryPermission.READ_DATA,
                AclEntryPermission.READ_ATTRIBUTES,
                AclEntryPermission.READ_NAMED_ATTRS,
                AclEntryPermission.READ_ACL,
                AclEntryPermission.SYNCHRONIZE);
    }

    private static AclEntry allow(UserPrincipal account, AclEntryPermission... permissions) {
        return AclEntry.newBuilder()
                .setType(AclEntryType.ALLOW)
                .setPrincipal(account)
                .setPermissions(permissions)
                .build();
    }

    /** A link fails if the name is taken, where a rename on POSIX would replace it. Not every file system has links. */
    private static void publish(Path draft, Path file) throws IOException {
        try {
            Files.createLink(file, draft);
        } catch (FileAlreadyExistsException taken) {
            throw taken;
        } catch (IOException | UnsupportedOperationException _) {
            Files.move(draft, file);
        }
    }
}
