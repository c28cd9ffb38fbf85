package dev.logbridge.dsl.search;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.logbridge.dsl.Json;
import dev.logbridge.dsl.JsonObject;
import dev.logbridge.dsl.JsonValue;
import dev.logbridge.dsl.Limit;
import dev.logbridge.dsl.RequestException;
import dev.logbridge.dsl.Scalar;
import dev.logbridge.dsl.aggregation.AggregationParser;
import dev.logbridge.dsl.aggregation.Aggregations;
import dev.logbridge.dsl.query.Query;
import dev.logbridge.dsl.query.QueryParser;
import dev.logbridge.dsl.script.RuntimeField;
import dev.logbridge.dsl.time.TimeValue;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads the bodies of {@code _search} and {@code _count}. */
public final class SearchParser {
    private static final int DEFAULT_SIZE = 10;
    private static final long DEFAULT_COUNT_UP_TO = 10_000;

    private SearchParser() {}

    public static SearchRequest parse(JsonValue body, SearchParameters parameters) {
        Limit.SEARCH_OBJECTS.check(objectsIn(body.node()));
        JsonObject object = parameters.overlay(body).object();
        refuseWhatNeedsScores(object);
        object.ignore("stats");
        Query inBody = object.get("query").map(QueryParser::parse).orElse(Query.MATCH_ALL);
        Duration scroll = parameters
                .get("scroll")
                .map(text -> TimeValue.parse(text, "scroll"))
                .orElse(null);
        var request = new SearchRequest(
                parameters.query().orElse(inBody),
                object.get("post_filter").map(QueryParser::parse).orElse(Query.MATCH_ALL),
                notNegative(object, "from", 0),
                notNegative(object, "size", DEFAULT_SIZE),
                object.get("sort").map(SortParser::parse).orElse(List.of()),
                object.get("search_after").map(SearchParser::searchAfter).orElse(List.of()),
                HitOptions.parse(object),
                object.get("collapse").map(SearchParser::collapse).orElse(null),
                object.get("aggs")
                        .or(() -> object.get("aggregations"))
                        .map(AggregationParser::parse)
                        .orElse(Aggregations.NONE),
                object.get("runtime_mappings").map(RuntimeField::parseAll).orElse(List.of()),
                object.get("indices_boost").map(SearchParser::indexBoosts).orElse(List.of()),
                countUpTo(object, parameters.totalAsNumber(), scroll != null),
                notNegative(object, "terminate_after", 0),
                duration(object, "timeout"),
                scroll,
                object.get("slice").map(SearchParser::slice).orElse(null),
                object.get("pit").map(SearchParser::pointInTime).orElse(null));
        object.finish();
        SearchValidator.check(request);
        return request;
    }

    /** A count is a search for no hits and an exact total. */
    public static SearchRequest parseCount(JsonValue body, SearchParameters parameters) {
        JsonObject object = body.object();
        ObjectNode search = Json.MAPPER.createObjectNode().put("size", 0).put("track_total_hits", true);
        object.get("query").ifPresent(query -> search.set("query", query.node()));
        object.finish();
        parameters.get("min_score").ifPresent(score -> search.put("min_score", score));
        return parse(new JsonValue(search, ""), parameters);
    }

    private static int objectsIn(JsonNode node) {
        int count = node.isObject() ? 1 : 0;
        for (JsonNode child : node) {
            count += objectsIn(child);
        }
        return count;
    }

    private static void refuseWhatNeedsScores(JsonObject object) {
        // No score is negative, so such a minimum lets everything through.
        if (object.get("min_score").filter(score -> score.number() > 0).isPresent()) {
            throw RequestException.unsupported("[min_score] above 0: hits have no relevance scores");
        }
        if (object.bool("profile", false)) {
            throw RequestException.unsupported("[profile]: use [_logbridge/explain] to see a search's statements");
        }
        for (String key : List.of("rescore", "suggest", "ext", "knn")) {
            if (object.get(key).filter(value -> !value.node().isEmpty()).isPresent()) {
                throw RequestException.unsupported("[" + key + "] in a search");
            }
        }
    }

    private static int notNegative(JsonObject object, String key, int fallback) {
        int value = object.intValue(key, fallback);
        // Clients built on Elasticsearch's own classes write -1 for "not set".
        if (value < -1) {
            throw RequestException.illegalArgument("[" + key + "] parameter cannot be negative, found [" + value + "]");
        }
        return value == -1 ? fallback : value;
    }

    private static long countUpTo(JsonObject object, boolean totalAsNumber, boolean scrolls) {
        Optional<JsonValue> tracking = object.get("track_total_hits");
        if (tracking.isEmpty()) {
            return totalAsNumber || scrolls ? SearchRequest.COUNT_ALL : DEFAULT_COUNT_UP_TO;
        }
        int limit = switch (tracking.get().text()) {
            case "true" -> Integer.MAX_VALUE;
            case "false" -> -1;
            default -> tracking.get().intValue();
        };
        if (limit < -1) {
            throw RequestException.illegalArgument(
                    "[track_total_hits] parameter must be positive or equals to -1, got " + limit);
        }
        if (totalAsNumber && limit != Integer.MAX_VALUE && limit != -1) {
            throw RequestException.illegalArgument(
                    "[rest_total_hits_as_int] cannot be used if the tracking of total hits is not accurate, got "
                            + limit);
        }
        return limit == Integer.MAX_VALUE ? SearchRequest.COUNT_ALL : limit;
    }

    private static @Nullable Duration duration(JsonObject object, String key) {
        return object.get(key)
                .map(value -> TimeValue.parse(value.text(), key))
                .filter(Duration::isPositive)
                .orElse(null);
    }

    private static List<Optional<Scalar>> searchAfter(JsonValue values) {
        if (values.array().isEmpty()) {
            throw RequestException.illegalArgument("[search_after] must contain at least one value");
        }
        return values.array().stream()
                .map(value -> value.isNull() ? Optional.<Scalar>empty() : Optional.of(value.scalar()))
                .toList();
    }

    private static SearchRequest.Collapse collapse(JsonValue value) {
        return ErrorTypes.asContentError(() -> {
            JsonObject object = value.object();
            object.ignore("max_concurrent_group_searches");
            List<InnerHits> innerHits = object.get("inner_hits").map(JsonValue::oneOrMany).orElse(List.of()).stream()
                    .map(InnerHits::parse)
                    .toList();
            var collapse = new SearchRequest.Collapse(object.require("field").text(), innerHits);
            object.finish();
            return collapse;
        });
    }

    private static List<SearchRequest.IndexBoost> indexBoosts(JsonValue value) {
        return value.oneOrMany().stream()
                .flatMap(entry -> entry.object().rest().entrySet().stream())
                .map(boost -> new SearchRequest.IndexBoost(
                        boost.getKey(), (float) boost.getValue().number()))
                .toList();
    }

    private static SearchRequest.Slice slice(JsonValue value) {
        return ErrorTypes.asContentError(() -> {
            JsonObject object = value.object();
            var slice = new SearchRequest.Slice(
                    object.text("field", "_id"),
                    object.require("id").intValue(),
                    object.require("max").intValue());
            object.finish();
            if (slice.max() <= 1 || slice.id() < 0 || slice.id() >= slice.max()) {
                throw value.invalid("[max] must be greater than 1 and than [id], which must not be negative");
            }
            return slice;
        });
    }

    private static SearchRequest.PointInTime pointInTime(JsonValue value) {
        JsonObject object = value.object();
        var pointInTime = new SearchRequest.PointInTime(object.require("id").text(), duration(object, "keep_alive"));
        object.finish();
        return pointInTime;
    }
}
