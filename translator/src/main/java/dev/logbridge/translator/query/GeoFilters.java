package dev.logbridge.translator.query;

import dev.logbridge.dsl.query.GeoArea;
import dev.logbridge.dsl.query.GeoPoint;
import dev.logbridge.dsl.query.Query;
import dev.logbridge.dsl.query.ShardFailure;
import dev.logbridge.platform.Value;
import dev.logbridge.platform.ValueType;
import dev.logbridge.platform.query.Expression;
import dev.logbridge.platform.query.Filter;
import dev.logbridge.platform.query.GeoFunction;
import dev.logbridge.platform.query.Test;
import dev.logbridge.translator.index.FieldScope;
import dev.logbridge.translator.mapping.FieldKind;
import dev.logbridge.translator.mapping.FieldMapping;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.apache.lucene.geo.GeoEncodingUtils;

final class GeoFilters {
    private static final Test HOLDS = Test.is(new Value.Bool(true));
    private static final double LEAST_METERS_PER_DEGREE = 111_000;
    private static final double ROUNDING_DEGREES = 1e-6;

    private GeoFilters() {}

    static Filter translate(Query.Geo query, FieldScope scope) {
        FieldMapping field = scope.field(query.field()).orElse(null);
        if (field == null) {
            if (query.ignoreUnmapped()) {
                return Filter.NONE;
            }
            throw ShardFailure.of("failed to find geo_point field [" + query.field() + "]");
        }
        if (field.kind() != FieldKind.GEO_POINT) {
            throw ShardFailure.of("field [" + query.field() + "] is not a geo_point field");
        }
        Expression points = scope.read(field);
        return switch (query.area()) {
            case GeoArea.Box box -> box(points, box);
            case GeoArea.Circle(GeoPoint centre, double meters) -> circle(points, centre, meters);
            case GeoArea.Polygon(List<GeoPoint> corners) ->
                new Filter.Matches(call(GeoFunction.IN_POLYGON, ValueType.BOOLEAN, points, degrees(corners)), HOLDS);
        };
    }

    /** No point is nearer than its difference in latitude, which rules out most without any trigonometry. */
    private static Filter circle(Expression points, GeoPoint centre, double meters) {
        double reach = meters / LEAST_METERS_PER_DEGREE + ROUNDING_DEGREES;
        Filter near = new Filter.Matches(
                call(GeoFunction.LATITUDE, ValueType.DOUBLE, points, DoubleStream.empty()),
                new Test.Range(new Value.Real(centre.lat() - reach), true, new Value.Real(centre.lat() + reach), true));
        Expression distances = call(GeoFunction.ARC_DISTANCE, ValueType.DOUBLE, points, degrees(List.of(centre)));
        return new Filter.Matches(
                new Expression.Choose(near, distances, new Expression.Nothing(ValueType.DOUBLE)),
                new Test.Range(null, true, new Value.Real(meters), true));
    }

    /** Lucene moves each side inward to its grid, on which no point lies at 90 or 180 degrees. */
    private static Filter box(Expression points, GeoArea.Box box) {
        if (box.south() == 90 || (box.west() == 180 && box.east() == 180)) {
            return Filter.NONE;
        }
        DoubleStream sides = DoubleStream.of(
                GeoEncodingUtils.decodeLatitude(GeoEncodingUtils.encodeLatitudeCeil(box.south())),
                GeoEncodingUtils.decodeLongitude(
                        GeoEncodingUtils.encodeLongitudeCeil(box.west() == 180 ? -180 : box.west())),
                GeoEncodingUtils.decodeLatitude(GeoEncodingUtils.encodeLatitude(box.north())),
                GeoEncodingUtils.decodeLongitude(GeoEncodingUtils.encodeLongitude(box.east())));
        return new Filter.Matches(call(GeoFunction.IN_BOX, ValueType.BOOLEAN, points, sides), HOLDS);
    }

    private static DoubleStream degrees(List<GeoPoint> points) {
        return points.stream().flatMapToDouble(point -> DoubleStream.of(point.lat(), point.lon()));
    }

    private static Expression call(GeoFunction function, ValueType type, Expression points, DoubleStream degrees) {
        Stream<Expression> constants = degrees.mapToObj(value -> new Expression.Constant(new Value.Real(value)));
        return new Expression.Call(
                function, Stream.concat(Stream.of(points), constants).toList(), type);
    }
}
