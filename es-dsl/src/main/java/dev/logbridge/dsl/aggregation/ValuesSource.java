package dev.logbridge.dsl.aggregation;

import dev.logbridge.dsl.JsonObject;
import dev.logbridge.dsl.JsonValue;
import dev.logbridge.dsl.RequestException;
import dev.logbridge.dsl.Scalar;
import dev.logbridge.dsl.script.Script;
import dev.logbridge.dsl.time.Zones;
import java.time.ZoneId;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/**
 * Where an aggregation reads its values: a field, a script, or a script over each of a field's values.
 *
 * @param missing the value of documents that have none
 */
public record ValuesSource(
        @Nullable String field,
        @Nullable Script script,
        @Nullable Scalar missing,
        @Nullable Hint hint,
        @Nullable String format,
        ZoneId zone) {

    /** The request's {@code value_type}. */
    public enum Hint {
        STRING,
        LONG,
        DOUBLE,
        DATE,
        IP,
        BOOLEAN,
        GEO_POINT
    }

    static ValuesSource parse(JsonObject body) {
        return parse(body, ZoneOffset.UTC);
    }

    static ValuesSource parseWithZone(JsonObject body) {
        return parse(body, body.get("time_zone").map(ValuesSource::zone).orElse(ZoneOffset.UTC));
    }

    private static ValuesSource parse(JsonObject body, ZoneId zone) {
        var source = new ValuesSource(
                body.get("field").map(JsonValue::text).orElse(null),
                body.get("script").map(Script::parse).orElse(null),
                body.get("missing").map(JsonValue::scalar).orElse(null),
                body.get("value_type").map(ValuesSource::hint).orElse(null),
                body.get("format").map(JsonValue::text).orElse(null),
                zone);
        if (source.field() == null && source.script() == null) {
            throw RequestException.illegalArgument("Required one of fields [field, script], but none were specified. ");
        }
        return source;
    }

    private static ZoneId zone(JsonValue value) {
        if (value.node().isNumber()) {
            int hours = value.intValue();
            if (hours < -18 || hours > 18) {
                throw value.invalid("a zone's offset must lie between -18 and 18 hours");
            }
            return ZoneOffset.ofHours(hours);
        }
        try {
            return Zones.parse(value.text());
        } catch (RequestException e) {
            throw value.invalid("failed to parse the time zone").causedBy(e);
        }
    }

    private static Hint hint(JsonValue value) {
        return switch (value.text()) {
            case "string" -> Hint.STRING;
            case "long", "integer", "short", "byte" -> Hint.LONG;
            case "double", "float", "number", "numeric" -> Hint.DOUBLE;
            case "date" -> Hint.DATE;
            case "ip" -> Hint.IP;
            case "boolean" -> Hint.BOOLEAN;
            case "geo_point" -> Hint.GEO_POINT;
            default -> throw value.invalid("unknown value type [" + value.text() + "]");
        };
    }
}
