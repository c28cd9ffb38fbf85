package dev.logbridge.dsl.query;

import dev.logbridge.dsl.JsonObject;
import dev.logbridge.dsl.JsonValue;
import dev.logbridge.dsl.RequestException;
import java.util.ArrayList;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Parses the queries on points. */
final class GeoQueries {
    private static final Pattern WELL_KNOWN_BOX =
            Pattern.compile("(?i)\\s*bbox\\s*\\(([^,]*),([^,]*),([^,]*),([^,]*)\\)\\s*");

    private enum Validation {
        STRICT,
        COERCE,
        IGNORE_MALFORMED
    }

    private enum Execution {
        MEMORY,
        INDEXED
    }

    /** Filters measure arcs whichever is asked for. */
    private enum DistanceType {
        ARC,
        PLANE
    }

    private GeoQueries() {}

    static Query boundingBox(JsonObject body) {
        Options.constant(body, "type", Execution.MEMORY);
        return query(body, (json, validation) -> {
            GeoArea.Box box = box(json.object());
            if (box.north() <= box.south() || box.west() == box.east()) {
                throw RequestException.illegalArgument(
                        "top must be above bottom, and left cannot be the same as right, at [" + json.path() + "]");
            }
            GeoPoint southWest = checked(new GeoPoint(box.south(), box.west()), validation);
            GeoPoint northEast = checked(new GeoPoint(box.north(), box.east()), validation);
            boolean allAround = (box.east() - box.west()) % 360 == 0 && box.east() > box.west();
            return new GeoArea.Box(
                    southWest.lat(),
                    allAround ? -180 : southWest.lon(),
                    northEast.lat(),
                    allAround ? 180 : northEast.lon());
        });
    }

    private static GeoArea.Box box(JsonObject corners) {
        Optional<JsonValue> wellKnown = corners.get("wkt");
        if (wellKnown.isPresent()) {
            corners.finish();
            return wellKnownBox(wellKnown.get().text());
        }
        double north = Double.NaN;
        double south = Double.NaN;
        double west = Double.NaN;
        double east = Double.NaN;
        for (Map.Entry<String, JsonValue> entry : corners.rest().entrySet()) {
            JsonValue value = entry.getValue();
            switch (entry.getKey()) {
                case "top" -> north = value.number();
                case "bottom" -> south = value.number();
                case "left" -> west = value.number();
                case "right" -> east = value.number();
                case "top_left", "top_right", "bottom_left", "bottom_right" -> {
                    Geohash cell = cell(value);
                    north = entry.getKey().startsWith("top") ? cell.north() : north;
                    south = entry.getKey().startsWith("bottom") ? cell.south() : south;
                    west = entry.getKey().endsWith("left") ? cell.west() : west;
                    east = entry.getKey().endsWith("right") ? cell.east() : east;
                }
                default ->
                    throw GeoPoint.invalid("failed to parse bounding box. unexpected field [" + entry.getKey() + "]");
            }
        }
        if (!Double.isFinite(north + south + west + east)) {
            throw RequestException.illegalArgument(
                    "a bounding box needs all four sides at [" + corners.value().path() + "]");
        }
        return new GeoArea.Box(south, west, north, east);
    }

    /** A geohash as a corner stands for the outer corner of its cell. */
    private static Geohash cell(JsonValue corner) {
        if (corner.node().isTextual() && corner.text().chars().allMatch(Character::isLetterOrDigit)) {
            return Geohash.parse(corner.text());
        }
        GeoPoint point = GeoPoint.parse(corner);
        return new Geohash(point.lat(), point.lon(), point.lat(), point.lon());
    }

    private static GeoArea.Box wellKnownBox(String text) {
        Matcher sides = WELL_KNOWN_BOX.matcher(text);
        if (!sides.matches()) {
            throw GeoPoint.invalid("failed to parse WKT bounding box [" + text + "]");
        }
        return new GeoArea.Box(
                Options.decimal(sides.group(4)),
                Options.decimal(sides.group(1)),
                Options.decimal(sides.group(3)),
                Options.decimal(sides.group(2)));
    }

    static Query distance(JsonObject body) {
        Options.constant(body, "distance_type", DistanceType.ARC);
        DistanceUnit unit = DistanceUnit.parse(body.text("unit", "m"));
        double meters = DistanceUnit.toMeters(body.require("distance").text(), unit);
        if (!(meters > 0) || Double.isInfinite(meters)) {
            throw RequestException.illegalArgument("distance must be greater than zero");
        }
        return query(body, (json, validation) -> new GeoArea.Circle(checked(GeoPoint.parse(json), validation), meters));
    }

    static Query polygon(JsonObject body) {
        return query(body, (json, validation) -> {
            JsonObject shape = json.object();
            var corners = new ArrayList<GeoPoint>();
            Options.value(shape, "points")
                    .array()
                    .forEach(point -> corners.add(checked(GeoPoint.parse(point), validation)));
            shape.finish();
            if (!corners.isEmpty() && !corners.getFirst().equals(corners.getLast())) {
                corners.add(corners.getFirst());
            }
            if (corners.size() < 4) {
                throw RequestException.illegalArgument("too few points defined for geo_polygon query");
            }
            return new GeoArea.Polygon(corners);
        });
    }

    private static Query query(JsonObject body, BiFunction<JsonValue, Validation, GeoArea> area) {
        Validation validation = Options.constant(body, "validation_method", Validation.STRICT);
        boolean ignoreUnmapped = body.bool("ignore_unmapped", false);
        Map.Entry<String, JsonValue> field = Options.onlyField(body);
        return new Query.Geo(field.getKey(), area.apply(field.getValue(), validation), ignoreUnmapped);
    }

    private static GeoPoint checked(GeoPoint point, Validation validation) {
        GeoPoint result = validation == Validation.STRICT ? point : point.normalized();
        if (!result.isValid()) {
            throw ShardFailure.of("illegal latitude or longitude value [" + point.lat() + ", " + point.lon() + "]");
        }
        return result;
    }
}
