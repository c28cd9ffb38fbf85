package dev.logbridge.translator.aggregation.bucket;

import dev.logbridge.dsl.RequestException;
import dev.logbridge.dsl.aggregation.Aggregation;
import dev.logbridge.dsl.aggregation.BucketSpec;
import dev.logbridge.platform.Value;
import dev.logbridge.platform.ValueType;
import dev.logbridge.platform.query.BucketFunction;
import dev.logbridge.platform.query.Expression;
import dev.logbridge.translator.aggregation.plan.Expressions;
import dev.logbridge.translator.aggregation.plan.Place;
import dev.logbridge.translator.aggregation.plan.Sources;

/** The keys of the two map grids: a geohash's text, or a tile's column and row in one number. */
final class GeoCells {
    private static final int ROW_BITS = 29;

    private GeoCells() {}

    static Expression keys(Aggregation aggregation, BucketSpec.GeoGrid spec, Place place) {
        Expression points = Sources.resolve(spec.source(), Sources.Use.POINTS, aggregation, place)
                .values();
        if (spec.bounds() instanceof BucketSpec.Box(double top, double left, double bottom, double right)) {
            points = Expressions.call(
                    BucketFunction.IN_BOX,
                    ValueType.LONG,
                    points,
                    Expressions.of(top),
                    Expressions.of(left),
                    Expressions.of(bottom),
                    Expressions.of(right));
        }
        Expression precision = Expressions.of(spec.precision());
        return spec.tiles()
                ? Expressions.call(BucketFunction.GEOTILE, ValueType.LONG, points, precision)
                : Expressions.call(BucketFunction.GEOHASH, ValueType.STRING, points, precision);
    }

    static String print(Value key, BucketSpec.GeoGrid spec) {
        return spec.tiles()
                ? spec.precision() + "/" + (key.asLong() >>> ROW_BITS) + "/" + (key.asLong() & (1L << ROW_BITS) - 1)
                : key.asText();
    }

    static Value parseTile(String text) {
        if (!text.matches("\\d{1,2}/\\d{1,9}/\\d{1,9}")) {
            throw RequestException.illegalArgument(
                    "Invalid geotile_grid hash string of " + text + ". Must be three integers in a form \"zoom/x/y\".");
        }
        String[] parts = text.split("/", -1);
        return new Value.Whole(Long.parseLong(parts[1]) << ROW_BITS | Long.parseLong(parts[2]));
    }
}
