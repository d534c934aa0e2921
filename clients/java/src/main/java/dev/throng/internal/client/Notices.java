package dev.throng.internal.client;

import dev.throng.client.RemoteEntity;
import dev.throng.client.WorldListener;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;

/** The calls that a listener is owed. They wait until a whole snapshot is in, so one that throws leaves nothing half done. */
final class Notices {
    private final List<MirroredEntity> entities = new ArrayList<>();
    private final List<BiConsumer<WorldListener, RemoteEntity>> calls = new ArrayList<>();

    void add(MirroredEntity entity, BiConsumer<WorldListener, RemoteEntity> call) {
        entities.add(entity);
        calls.add(call);
    }

    /** Every call is made, and then the first exception is thrown. */
    void tell(WorldListener listener) {
        RuntimeException first = null;
        try {
            for (int i = 0; i < entities.size(); i++) {
                try {
                    calls.get(i).accept(listener, entities.get(i));
                } catch (RuntimeException thrown) {
                    first = first == null ? thrown : first;
                }
            }
        } finally {
            entities.clear();
            calls.clear();
        }
        if (first != null) {
            throw first;
        }
    }
}
