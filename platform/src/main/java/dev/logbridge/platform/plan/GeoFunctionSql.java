package dev.logbridge.platform.plan;

import dev.logbridge.platform.ValueType;
import dev.logbridge.platform.query.GeoFunction;
import dev.logbridge.platform.sql.Fn;
import dev.logbridge.platform.sql.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The SQL of each {@link GeoFunction}. Arguments are single values that are present, and a result may be NULL. */
final class GeoFunctionSql {
    private static final double EARTH_RADIUS_METERS = 6_371_008.7714;
    private static final double RADIANS_PER_DEGREE = Math.PI / 180;

    private enum GeoFn implements Sql.Function {
        toInt32,
        sin,
        cos,
        asin,
        hypot,
        pow
    }

    private GeoFunctionSql() {}

    static Sql render(GeoFunction function, List<Sql> arguments, List<ValueType> argumentTypes) {
        Sql point = arguments.getFirst();
        Sql lat = times(GeoFn.toInt32.of(Fn.bitShiftRight.of(point, Sql.of(32))), 180 / 0x1p32);
        Sql lon = times(GeoFn.toInt32.of(point), 360 / 0x1p32);
        List<Sql> degrees = arguments.subList(1, arguments.size());
        return switch (function) {
            case LATITUDE -> lat;
            case LONGITUDE -> lon;
            case ARC_DISTANCE -> arc(lat, lon, degrees.get(0), degrees.get(1));
            case PLANE_DISTANCE -> plane(lat, lon, degrees.get(0), degrees.get(1));
            case IN_BOX -> inBox(lat, lon, degrees);
            case IN_POLYGON -> inPolygon(lat, lon, degrees);
        };
    }

    private static Sql arc(Sql lat, Sql lon, Sql toLat, Sql toLon) {
        Sql narrowing = Fn.multiply.of(cosine(lat), cosine(toLat));
        Sql angle = Fn.plus.of(haversine(lat, toLat), Fn.multiply.of(narrowing, haversine(lon, toLon)));
        return times(GeoFn.asin.of(Fn.least.of(Sql.of(1.0), Fn.sqrt.of(angle))), 2 * EARTH_RADIUS_METERS);
    }

    private static Sql plane(Sql lat, Sql lon, Sql toLat, Sql toLon) {
        Sql across = Fn.multiply.of(Fn.minus.of(lon, toLon), cosine(times(Fn.plus.of(lat, toLat), 0.5)));
        return times(GeoFn.hypot.of(across, Fn.minus.of(lat, toLat)), RADIANS_PER_DEGREE * EARTH_RADIUS_METERS);
    }

    private static Sql inBox(Sql lat, Sql lon, List<Sql> sides) {
        Sql pastWest = Fn.greaterOrEquals.of(lon, sides.get(1));
        Sql beforeEast = Fn.lessOrEquals.of(lon, sides.get(3));
        return Sql.and(
                Fn.greaterOrEquals.of(lat, sides.get(0)),
                Fn.lessOrEquals.of(lat, sides.get(2)),
                Sql.or(
                        Sql.and(pastWest, beforeEast),
                        Sql.and(Fn.greater.of(sides.get(1), sides.get(3)), Sql.or(pastWest, beforeEast))));
    }

    /** Counts the edges that a ray to the east crosses. ClickHouse's own test refuses outlines that cross themselves. */
    private static Sql inPolygon(Sql lat, Sql lon, List<Sql> corners) {
        List<Sql.Name> names = Stream.of("edge_y1", "edge_x1", "edge_y2", "edge_x2")
                .map(Sql.Name::new)
                .toList();
        Sql y1 = names.get(0);
        Sql x1 = names.get(1);
        Sql y2 = names.get(2);
        Sql x2 = names.get(3);
        Sql side = Fn.minus.of(
                Fn.multiply.of(Fn.minus.of(x2, x1), Fn.minus.of(lat, y1)),
                Fn.multiply.of(Fn.minus.of(y2, y1), Fn.minus.of(lon, x1)));
        Sql touches = Sql.and(Fn.equals.of(side, Sql.of(0)), between(lat, y1, y2), between(lon, x1, x2));
        Sql crosses = Sql.and(
                Fn.notEquals.of(Fn.greater.of(y1, lat), Fn.greater.of(y2, lat)),
                Fn.equals.of(Fn.greater.of(side, Sql.of(0)), Fn.greater.of(y2, y1)));
        return Sql.or(
                Fn.greater.of(countEdges(new Sql.Lambda(names, touches), corners), Sql.of(0)),
                Fn.equals.of(Fn.modulo.of(countEdges(new Sql.Lambda(names, crosses), corners), Sql.of(2)), Sql.of(1)));
    }

    private static Sql countEdges(Sql.Lambda condition, List<Sql> corners) {
        var arguments = new ArrayList<Sql>(List.of(condition));
        for (int coordinate = 0; coordinate < 4; coordinate++) {
            var column = new ArrayList<Sql>();
            for (int edge = 0; edge + 2 < corners.size(); edge += 2) {
                column.add(corners.get(edge + coordinate));
            }
            arguments.add(Fn.array.of(column));
        }
        return Fn.arrayCount.of(arguments);
    }

    private static Sql between(Sql value, Sql one, Sql other) {
        return Sql.and(
                Fn.greaterOrEquals.of(value, Fn.least.of(one, other)),
                Fn.lessOrEquals.of(value, Fn.greatest.of(one, other)));
    }

    private static Sql haversine(Sql from, Sql to) {
        return GeoFn.pow.of(GeoFn.sin.of(times(Fn.minus.of(from, to), RADIANS_PER_DEGREE / 2)), Sql.of(2));
    }

    private static Sql cosine(Sql degrees) {
        return GeoFn.cos.of(times(degrees, RADIANS_PER_DEGREE));
    }

    private static Sql times(Sql value, double factor) {
        return Fn.multiply.of(value, Sql.of(factor));
    }
}
