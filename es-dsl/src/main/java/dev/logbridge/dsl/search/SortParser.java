package dev.logbridge.dsl.search;

import dev.logbridge.dsl.JsonObject;
import dev.logbridge.dsl.JsonValue;
import dev.logbridge.dsl.Limit;
import dev.logbridge.dsl.RequestException;
import dev.logbridge.dsl.query.DistanceUnit;
import dev.logbridge.dsl.query.GeoPoint;
import dev.logbridge.dsl.query.Query;
import dev.logbridge.dsl.query.QueryParser;
import dev.logbridge.dsl.script.Script;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads {@code sort}: a name, an object of names with their options, or a list of either. */
public final class SortParser {
    private SortParser() {}

    private enum Order {
        ASC,
        DESC
    }

    private enum Validation {
        STRICT,
        COERCE,
        IGNORE_MALFORMED
    }

    public static List<Sort> parse(JsonValue value) {
        var sorts = new ArrayList<Sort>();
        for (JsonValue entry : value.oneOrMany()) {
            if (entry.node().isTextual()) {
                sorts.add(byName(entry.text(), entry.text().equals("_score")));
            } else if (entry.isObject()) {
                entry.object().rest().forEach((name, options) -> sorts.add(parse(name, options)));
            } else {
                throw RequestException.illegalArgument(
                        "malformed sort format at [" + entry.path() + "], expected an object or a string");
            }
        }
        Limit.SORT_KEYS.check(sorts.size());
        return List.copyOf(sorts);
    }

    private static Sort parse(String name, JsonValue options) {
        if (options.node().isTextual()) {
            return byName(name, ErrorTypes.asIllegalArgument(() -> isDescending(options)));
        }
        return switch (name) {
            case "_geo_distance", "_geoDistance" -> byDistance(options.object());
            case "_script" -> ErrorTypes.asContentError(() -> byScript(options.object()));
            case "_score" -> ErrorTypes.asContentError(() -> byScore(options.object()));
            default -> ErrorTypes.asContentError(() -> byField(name, options.object()));
        };
    }

    private static Sort byName(String name, boolean descending) {
        return name.equals("_score")
                ? new Sort.ByScore(descending)
                : orArrival(new Sort.ByField(name, descending, null, null, null, null, null, null));
    }

    private static Sort orArrival(Sort.ByField sort) {
        return switch (sort.field()) {
            case "_doc" -> new Sort.ByArrival(sort.descending(), false);
            case "_shard_doc" -> new Sort.ByArrival(sort.descending(), true);
            default -> sort;
        };
    }

    private static Sort byScore(JsonObject options) {
        var sort = new Sort.ByScore(
                options.get("order").map(SortParser::isDescending).orElse(true));
        options.finish();
        return sort;
    }

    private static Sort byField(String name, JsonObject options) {
        var sort = new Sort.ByField(
                name,
                descending(options),
                options.get("missing").map(JsonValue::scalar).orElse(null),
                mode(options),
                options.get("unmapped_type").map(JsonValue::text).orElse(null),
                options.get("numeric_type")
                        .map(type -> type.oneOf(Sort.NumericType.class))
                        .orElse(null),
                options.get("format").map(JsonValue::text).orElse(null),
                nested(options));
        options.finish();
        return orArrival(sort);
    }

    private static Sort byScript(JsonObject options) {
        var sort = new Sort.ByScript(
                Script.parse(options.require("script")),
                options.require("type").oneOf(Sort.ScriptType.class),
                descending(options),
                mode(options),
                nested(options));
        options.finish();
        return sort;
    }

    private static Sort byDistance(JsonObject options) {
        boolean descending = ErrorTypes.asIllegalArgument(() -> descending(options));
        Sort.Mode mode = mode(options);
        if (mode == Sort.Mode.SUM) {
            throw RequestException.illegalArgument("sort_mode [sum] isn't supported for sorting by geo distance");
        }
        double unit = DistanceUnit.parse(options.text("unit", "m")).meters();
        Sort.DistanceType type = options.get("distance_type")
                .map(name -> name.oneOf(Sort.DistanceType.class))
                .orElse(Sort.DistanceType.ARC);
        Validation validation = options.get("validation_method")
                .map(name -> name.oneOf(Validation.class))
                .orElse(Validation.STRICT);
        boolean ignoreUnmapped = options.bool("ignore_unmapped", false);
        Sort.Nested nested = nested(options);
        var fields = options.rest();
        if (fields.size() != 1) {
            throw options.value().invalid("[_geo_distance] needs exactly one field but has " + fields.keySet());
        }
        Map.Entry<String, JsonValue> field = fields.firstEntry();
        List<GeoPoint> origins = origins(field.getValue(), validation);
        return new Sort.ByDistance(field.getKey(), origins, unit, type, descending, mode, ignoreUnmapped, nested);
    }

    private static List<GeoPoint> origins(JsonValue value, Validation validation) {
        List<JsonValue> written = value.node().path(0).isNumber() ? List.of(value) : value.oneOrMany();
        if (written.isEmpty()) {
            throw RequestException.illegalArgument("Geo distance sorting needs at least one point.");
        }
        var origins = new ArrayList<GeoPoint>();
        for (JsonValue each : written) {
            GeoPoint point = GeoPoint.parse(each);
            if (validation == Validation.STRICT && !point.isValid()) {
                throw new RequestException(400, "parse_exception", "illegal point at [" + each.path() + "]")
                        .inSearchPhase();
            }
            origins.add(validation == Validation.COERCE ? point.normalized() : point);
        }
        return origins;
    }

    private static Sort.@Nullable Nested nested(JsonObject options) {
        Optional<JsonValue> nested = options.get("nested");
        Optional<JsonValue> oldPath = options.get("nested_path");
        Optional<JsonValue> oldFilter = options.get("nested_filter");
        if (nested.isEmpty()) {
            return oldPath.map(path -> new Sort.Nested(path.text(), filter(oldFilter), null))
                    .orElse(null);
        }
        if (oldPath.isPresent() || oldFilter.isPresent()) {
            throw options.value().invalid("[nested] cannot be combined with [nested_path] or [nested_filter]");
        }
        JsonObject object = nested.get().object();
        object.refuse("max_children");
        var parsed = new Sort.Nested(object.require("path").text(), filter(object.get("filter")), nested(object));
        object.finish();
        return parsed;
    }

    private static Query filter(Optional<JsonValue> filter) {
        return filter.map(QueryParser::parse).orElse(Query.MATCH_ALL);
    }

    private static Sort.@Nullable Mode mode(JsonObject options) {
        return options.get("mode").map(mode -> mode.oneOf(Sort.Mode.class)).orElse(null);
    }

    private static boolean descending(JsonObject options) {
        return options.get("order").map(SortParser::isDescending).orElse(false);
    }

    private static boolean isDescending(JsonValue order) {
        return order.oneOf(Order.class) == Order.DESC;
    }
}
