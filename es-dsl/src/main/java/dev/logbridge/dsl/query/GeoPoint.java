package dev.logbridge.dsl.query;

import dev.logbridge.dsl.JsonObject;
import dev.logbridge.dsl.JsonValue;
import dev.logbridge.dsl.RequestException;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.lucene.geo.GeoEncodingUtils;

/** Degrees. Parsing does not check their range: see {@link #isValid}. */
public record GeoPoint(double lat, double lon) {
    private static final Pattern WELL_KNOWN_TEXT =
            Pattern.compile("(?i)\\s*point\\s*\\(\\s*(\\S++)\\s+([^\\s)]++)(?:\\s+[^\\s)]++)?\\s*\\)\\s*");

    /** Reads {@code {lat, lon}}, {@code {geohash}}, {@code [lon, lat]} or a string. */
    public static GeoPoint parse(JsonValue json) {
        if (json.isArray()) {
            List<JsonValue> parts = json.array();
            if (parts.size() < 2
                    || parts.size() > 3
                    || !parts.stream().allMatch(part -> part.node().isNumber())) {
                throw invalid("a geo_point array must hold the numbers [lon, lat] at [" + json.path() + "]");
            }
            return new GeoPoint(parts.get(1).number(), parts.get(0).number());
        }
        if (json.node().isTextual()) {
            return parse(json.text());
        }
        if (!json.isObject()) {
            throw invalid("geo_point expected at [" + json.path() + "]");
        }
        JsonObject object = json.object();
        if (json.node().size() == 1 && object.has("geohash")) {
            return parse(object.require("geohash").text());
        }
        if (json.node().size() != 2 || !object.has("lat") || !object.has("lon")) {
            throw invalid("field must be either [lat] and [lon], or [geohash] at [" + json.path() + "]");
        }
        return new GeoPoint(
                degrees(json.node().path("lat").asText(), "latitude"),
                degrees(json.node().path("lon").asText(), "longitude"));
    }

    /** Reads {@code lat,lon}, {@code POINT (lon lat)} or a geohash, which stands for its south-west corner. */
    public static GeoPoint parse(String text) {
        Matcher wellKnown = WELL_KNOWN_TEXT.matcher(text);
        if (wellKnown.matches()) {
            return new GeoPoint(degrees(wellKnown.group(2), "latitude"), degrees(wellKnown.group(1), "longitude"));
        }
        if (!text.contains(",")) {
            Geohash cell = Geohash.parse(text);
            return new GeoPoint(cell.south(), cell.west());
        }
        String[] parts = text.split(",", -1);
        if (parts.length > 3) {
            throw invalid("failed to parse [" + text + "], expected 2 or 3 coordinates");
        }
        return new GeoPoint(degrees(parts[0], "latitude"), degrees(parts[1], "longitude"));
    }

    public boolean isValid() {
        return Math.abs(lat) <= 90 && Math.abs(lon) <= 180;
    }

    /** The same place with its degrees in range. Passing a pole moves to the other side of the globe. */
    public GeoPoint normalized() {
        if (isValid()) {
            return this;
        }
        double turned = wrap(lat);
        boolean overPole = Math.abs(turned) > 90;
        return new GeoPoint(overPole ? Math.copySign(180, turned) - turned : turned, wrap(overPole ? lon + 180 : lon));
    }

    /** Latitude in the high half and longitude in the low, quantised as Lucene does. The point must be valid. */
    public long encode() {
        return (long) GeoEncodingUtils.encodeLatitude(lat) << 32
                | Integer.toUnsignedLong(GeoEncodingUtils.encodeLongitude(lon));
    }

    public static GeoPoint decode(long encoded) {
        return new GeoPoint(
                GeoEncodingUtils.decodeLatitude((int) (encoded >> 32)),
                GeoEncodingUtils.decodeLongitude((int) encoded));
    }

    public String geohash(int precision) {
        return Geohash.of(this, precision);
    }

    private static double wrap(double degrees) {
        double rest = degrees % 360;
        return rest > 180 ? rest - 360 : rest <= -180 ? rest + 360 : rest;
    }

    private static double degrees(String text, String name) {
        try {
            return Double.parseDouble(text);
        } catch (NumberFormatException _) {
            throw invalid(name + " must be a number");
        }
    }

    static RequestException invalid(String reason) {
        return new RequestException(400, "parse_exception", reason);
    }
}
