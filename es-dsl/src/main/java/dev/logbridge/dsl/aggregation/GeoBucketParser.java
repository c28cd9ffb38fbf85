package dev.logbridge.dsl.aggregation;

import dev.logbridge.dsl.JsonObject;
import dev.logbridge.dsl.JsonValue;
import dev.logbridge.dsl.query.DistanceUnit;
import dev.logbridge.dsl.query.GeoPoint;
import java.util.List;
import java.util.Optional;

/** Reads the bucket aggregations over points. */
final class GeoBucketParser {
    private static final double EQUATOR_METERS = 2 * Math.PI * 6_378_137.0;
    private static final double POLAR_METERS = Math.PI * 6_356_752.314245;

    private enum DistanceType {
        ARC,
        PLANE
    }

    private GeoBucketParser() {}

    static BucketSpec distance(JsonObject body, List<BucketSpec.Range> ranges) {
        JsonValue origin = body.get("origin")
                .or(() -> body.get("center"))
                .or(() -> body.get("point"))
                .orElseThrow(() -> Options.rejected("Aggregation must define an [origin]."));
        return new BucketSpec.GeoDistance(
                ValuesSource.parse(body),
                GeoPoint.parse(origin),
                DistanceUnit.parse(body.text("unit", "m")).meters(),
                body.get("distance_type")
                                .map(value -> value.oneOf(DistanceType.class))
                                .orElse(DistanceType.ARC)
                        == DistanceType.PLANE,
                ranges,
                body.bool("keyed", false));
    }

    static BucketSpec.GeoGrid grid(JsonObject body, boolean tiles) {
        Options.atLeast(body, "shard_size", 1, 1);
        return new BucketSpec.GeoGrid(
                ValuesSource.parse(body),
                tiles,
                tiles ? Options.between(body, "precision", 0, 29, 7) : geohashPrecision(body),
                Options.atLeast(body, "size", 1, 10_000),
                body.get("bounds")
                        .map(value -> Options.read(value, GeoBucketParser::box))
                        .orElse(null));
    }

    /** A length of geohash, or a distance that its cells must not exceed. */
    private static int geohashPrecision(JsonObject body) {
        String text = body.text("precision", "5");
        if (text.matches("-?[0-9.]+")) {
            return Options.between(body, "precision", 1, 12, 5);
        }
        double meters = DistanceUnit.toMeters(text, DistanceUnit.parse("m"));
        double ratio = 1 + POLAR_METERS / EQUATOR_METERS;
        double cells = Math.ceil(EQUATOR_METERS / Math.sqrt(meters * meters / (ratio * ratio)));
        int bits = (int) Math.round(Math.ceil(Math.log(cells) / Math.log(2)));
        // Two characters hold five bits of each coordinate.
        int length = meters == 0 ? 12 : bits / 5 * 2 + (bits % 5 == 0 ? 0 : bits % 5 <= 3 ? 1 : 2);
        if (meters < 0 || length < 1 || length > 12) {
            throw body.require("precision").invalid("precision too high or too low [" + text + "]");
        }
        return length;
    }

    private static BucketSpec.Box box(JsonObject body) {
        body.refuse("wkt");
        Optional<GeoPoint> topLeft = body.get("top_left").map(GeoPoint::parse);
        Optional<GeoPoint> topRight = body.get("top_right").map(GeoPoint::parse);
        Optional<GeoPoint> bottomLeft = body.get("bottom_left").map(GeoPoint::parse);
        Optional<GeoPoint> bottomRight = body.get("bottom_right").map(GeoPoint::parse);
        return new BucketSpec.Box(
                side(body, "top", topLeft.or(() -> topRight).map(GeoPoint::lat)),
                side(body, "left", topLeft.or(() -> bottomLeft).map(GeoPoint::lon)),
                side(body, "bottom", bottomRight.or(() -> bottomLeft).map(GeoPoint::lat)),
                side(body, "right", bottomRight.or(() -> topRight).map(GeoPoint::lon)));
    }

    private static double side(JsonObject body, String name, Optional<Double> fromCorner) {
        return fromCorner.orElseGet(() -> Options.finite(body.require(name)));
    }
}
