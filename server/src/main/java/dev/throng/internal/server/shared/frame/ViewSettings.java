package dev.throng.internal.server.shared.frame;

import dev.throng.game.Search;
import dev.throng.game.Views;
import dev.throng.internal.protocol.world.ClientSchema;
import dev.throng.internal.protocol.world.CompiledSchema;
import dev.throng.internal.protocol.world.MotionQuantization;
import dev.throng.world.EntityType;
import dev.throng.world.Field;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A game's {@link Views}, checked against its schema and tabled by kind. It is immutable, and all worlds share it. */
public final class ViewSettings {
    /** An entity that is in view stays in view up to this multiple of the distance at which it enters. */
    public static final double VIEW_HYSTERESIS = 1.1;

    /** A larger focus or nimbus counts as this, so that squares and their ratios stay within a float's range. */
    public static final double RADIUS_MAX = 1e18;

    public final CompiledSchema schema;
    public final MotionQuantization space;
    public final Views views;

    /** The schema of the clients that log in at this server. */
    public final ClientSchema clientSchema;

    public final boolean hasFog;

    /** Whether the game has a filter or a routing space, which may look at anything. */
    public final boolean isFiltered;

    /** For each kind of entity, how far it sees through the fog of war. */
    public final double[] sights;

    public final double[] nimbuses;
    public final double nimbusMax;

    /**
     * For each kind, the resting grid that its entities are in. Kinds share a grid if their auras are within a factor
     * of about two, so that a few things seen from afar do not widen the search for all the small ones.
     */
    public final int[] restingGridOfKind;

    /** For each resting grid, the largest nimbus in it. */
    public final double[] restingNimbuses;

    final RecordLayout[] recordLayouts;

    private final double planeScale;

    /** The moving entities' cells, by the logarithm of the side. */
    private final List<GridCells> movingCells;

    /** Throws {@link IllegalArgumentException} if the views name a type or a field that the schema lacks. */
    public ViewSettings(CompiledSchema schema, Views views) {
        this.schema = schema;
        this.views = views;
        space = schema.space;
        clientSchema = ClientSchema.own(schema);
        hasFog = !views.sights().isEmpty();
        isFiltered = views.filter() != null || views.search() instanceof Search.RoutingSpace;
        sights = byKind(views.sights());
        nimbuses = schema.kinds.stream()
                .mapToDouble(kind -> Math.min(kind.type().nimbus(), RADIUS_MAX))
                .toArray();
        nimbusMax = Arrays.stream(nimbuses).max().orElse(0);
        List<Integer> scales =
                Arrays.stream(nimbuses).mapToObj(this::scaleOf).distinct().toList();
        restingGridOfKind = Arrays.stream(nimbuses)
                .mapToInt(nimbus -> scales.indexOf(scaleOf(nimbus)))
                .toArray();
        restingNimbuses = new double[scales.size()];
        for (int kind = 0; kind < nimbuses.length; kind++) {
            int grid = restingGridOfKind[kind];
            restingNimbuses[grid] = Math.max(restingNimbuses[grid], nimbuses[kind]);
        }
        recordLayouts = schema.kinds.stream()
                .map(kind -> new RecordLayout(kind, isFiltered, hasFog))
                .toArray(RecordLayout[]::new);
        planeScale = schema.kinds.stream().anyMatch(kind -> kind.dimensions() == 3) ? Math.sqrt(0.5) : 1;
        movingCells = IntStream.iterate(1, side -> side <= GridCells.SIDE_MAX, side -> 2 * side)
                .mapToObj(side -> GridCells.of(side, views.focus() / 2, 8 * space.extent()))
                .toList();
        checkSearch();
    }

    /**
     * Projects a point onto the plane that every grid and tree divides, whose other axis is x. In three dimensions that
     * plane is tilted halfway between y and z, so the ground spreads over it whichever of the two is up. No two points
     * are further apart in the plane than they are in space.
     */
    public double planeY(double y, double z) {
        return (y + z) * planeScale;
    }

    /** The same for a point that a search starts from, which may have a height even if no entity has. */
    public double planeYOfCentre(double y, double z) {
        return planeScale == 1 ? y : planeY(y, z);
    }

    /** The radius to search in the plane for things within a distance. It allows for the projection's rounding. */
    public double planeRadius(double distance) {
        return distance + (distance + space.extent()) * 1e-12;
    }

    /** Cells are half the focus wide. Narrower ones cost a search more in rows than they save in entities. */
    public GridCells movingCells(int entityCount) {
        return movingCells.get(Integer.numberOfTrailingZeros(GridCells.sideFor(entityCount / 4.0)));
    }

    /** Lists the numbers by kind index, with 0 for a type that the map leaves out. */
    public double[] byKind(Map<EntityType, Double> numbers) {
        double[] listed = new double[schema.kinds.size()];
        numbers.forEach((type, number) -> listed[schema.kind(type).index()] = number);
        return listed;
    }

    private int scaleOf(double nimbus) {
        return Math.getExponent(1 + nimbus / views.focus());
    }

    /** An unknown type would fail later on an I/O thread, and an unknown field would silently hide nothing. */
    private void checkSearch() {
        if (views.search() instanceof Search.ExpandingSpheres spheres) {
            spheres.topSpeeds().keySet().forEach(schema::kind);
        } else if (views.search() instanceof Search.RoutingSpace routing) {
            for (Search.Dimension each : routing.dimensions()) {
                Stream.of(each.coversFrom(), each.coversTo(), each.wantsFrom(), each.wantsTo())
                        .forEach(this::requireField);
            }
        }
    }

    private void requireField(Field field) {
        if (schema.schema.entities().stream().noneMatch(type -> type.allFields().contains(field))) {
            throw new IllegalArgumentException("no type has the routing space's field " + field);
        }
    }
}
