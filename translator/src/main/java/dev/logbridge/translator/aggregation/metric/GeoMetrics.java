package dev.logbridge.translator.aggregation.metric;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.logbridge.platform.Value;
import dev.logbridge.platform.ValueType;
import dev.logbridge.platform.query.Aggregate;
import dev.logbridge.platform.query.Expression;
import dev.logbridge.platform.query.GeoFunction;
import dev.logbridge.platform.query.Test;
import dev.logbridge.translator.aggregation.plan.Cell;
import dev.logbridge.translator.aggregation.plan.Expressions;
import dev.logbridge.translator.aggregation.plan.Node;
import dev.logbridge.translator.aggregation.plan.Place;
import dev.logbridge.translator.aggregation.plan.Source;
import dev.logbridge.translator.aggregation.result.Result;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** {@code geo_bounds} and {@code geo_centroid}. */
final class GeoMetrics {
    private static final Value ZERO = new Value.Real(0);

    private GeoMetrics() {}

    private static Expression coordinate(GeoFunction function, Source points) {
        return Expressions.call(function, ValueType.DOUBLE, points.values());
    }

    static Node centroid(Source points, Place place) {
        List<Aggregate> aggregates = List.of(
                new Aggregate.ValueCount(points.values()),
                new Aggregate.Average(coordinate(GeoFunction.LATITUDE, points)),
                new Aggregate.Average(coordinate(GeoFunction.LONGITUDE, points)));
        return Folded.of(aggregates, cell -> {
            long count = place.scale(cell.count());
            Map<String, Double> numbers = Map.of("count", (double) count, "lat", cell.number(1), "lon", cell.number(2));
            return Numbers.of("geo_centroid", numbers, json -> {
                if (count > 0) {
                    writePoint(json, "location", cell.number(1), cell.number(2));
                }
                json.writeNumberField("count", count);
            });
        });
    }

    static Node bounds(Source points, boolean wrapLongitude) {
        Expression longitudes = coordinate(GeoFunction.LONGITUDE, points);
        List<Aggregate> aggregates = Stream.of(
                        coordinate(GeoFunction.LATITUDE, points),
                        Expressions.where(longitudes, new Test.Range(null, false, ZERO, false)),
                        Expressions.where(longitudes, new Test.Range(ZERO, true, null, false)))
                .<Aggregate>flatMap(values -> Stream.of(new Aggregate.Min(values), new Aggregate.Max(values)))
                .toList();
        return Folded.of(aggregates, cell -> bounds(cell, wrapLongitude));
    }

    private static Result bounds(Cell cell, boolean wrapLongitude) {
        double bottom = cell.number(0);
        double top = cell.number(1);
        double westLeft = cell.number(2);
        double westRight = cell.number(3);
        double eastLeft = cell.number(4);
        double eastRight = cell.number(5);
        // False when a hemisphere is empty, because its numbers are then NaN.
        boolean acrossDateLine = wrapLongitude && eastRight - westLeft > (180 - eastLeft) + (180 + westRight);
        double left = acrossDateLine ? eastLeft : Numbers.orElse(westLeft, eastLeft);
        double right = acrossDateLine ? westRight : Numbers.orElse(eastRight, westRight);
        return Numbers.of("geo_bounds", Map.of("top", top, "left", left, "bottom", bottom, "right", right), json -> {
            if (!Double.isNaN(top)) {
                json.writeObjectFieldStart("bounds");
                writePoint(json, "top_left", top, left);
                writePoint(json, "bottom_right", bottom, right);
                json.writeEndObject();
            }
        });
    }

    private static void writePoint(JsonGenerator json, String name, double lat, double lon) throws IOException {
        json.writeObjectFieldStart(name);
        json.writeNumberField("lat", lat);
        json.writeNumberField("lon", lon);
        json.writeEndObject();
    }
}
