package dev.throng.internal.server.frame;

import dev.throng.game.Views;
import dev.throng.internal.protocol.world.Catalogue;
import dev.throng.world.EntityType;
import java.util.ArrayList;
import java.util.List;

/**
 * One world's frames, and how they are to be shown. The tick fills a frame that nobody holds, and makes another if all are
 * held. So it never waits, and there are at most two more frames than readers.
 */
public final class Stage {
    public final int world;
    public final Catalogue catalogue;
    public final Views views;
    public final Cells cells;
    public final double nimbusMax;

    private final List<Frame> frames = new ArrayList<>();
    private volatile Frame latest;

    public Stage(int world, Catalogue catalogue, Views views) {
        this.world = world;
        this.catalogue = catalogue;
        this.views = views;
        cells = Cells.forFocus(catalogue.space.extent(), views.focus());
        nimbusMax = catalogue.schema.entities().stream()
                .mapToDouble(EntityType::nimbus)
                .max()
                .orElse(0);
        frames.add(new Frame(cells, views.filter() != null));
        latest = frames.getFirst();
    }

    /** The tick thread only. */
    @SuppressWarnings("ReferenceEquality")
    public Frame spare() {
        for (int i = 0; i < frames.size(); i++) {
            if (frames.get(i) != latest && frames.get(i).readerCount.get() == 0) {
                return frames.get(i);
            }
        }
        frames.add(new Frame(cells, views.filter() != null));
        return frames.getLast();
    }

    public void publish(Frame frame) {
        latest = frame;
    }

    /** If the frame is still the latest once its count is raised, the tick cannot have begun to reuse it. */
    @SuppressWarnings("ReferenceEquality")
    public Frame acquire() {
        while (true) {
            Frame frame = latest;
            frame.readerCount.incrementAndGet();
            if (frame == latest) {
                return frame;
            }
            release(frame);
        }
    }

    public void release(Frame frame) {
        frame.readerCount.decrementAndGet();
    }
}
