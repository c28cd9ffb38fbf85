package dev.logbridge.dsl.query;

import dev.logbridge.dsl.Json;
import dev.logbridge.dsl.JsonObject;
import dev.logbridge.dsl.JsonValue;
import dev.logbridge.dsl.RequestException;
import dev.logbridge.dsl.search.InnerHits;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.stream.Stream;

/** Parses the queries that hold other queries. */
final class CompoundQueries {
    private static final String[] SCORE_FUNCTIONS = {
        "weight", "script_score", "random_score", "field_value_factor", "gauss", "linear", "exp"
    };

    private enum NestedScoreMode {
        NONE,
        MIN,
        MAX,
        AVG,
        SUM
    }

    private enum ScoreMode {
        FIRST,
        AVG,
        MAX,
        SUM,
        MIN,
        MULTIPLY
    }

    private enum BoostMode {
        MULTIPLY,
        REPLACE,
        SUM,
        AVG,
        MIN,
        MAX
    }

    private CompoundQueries() {}

    static Query bool(JsonValue json) {
        String here = "at [" + json.path() + "]";
        return Options.failingAs(
                "x_content_parse_exception",
                failure -> Options.isIllegalArgument(failure)
                        || (json.isObject() && failure.reason().endsWith(here)),
                () -> Options.body(json, CompoundQueries::bool));
    }

    private static Query bool(JsonObject body) {
        return new Query.Bool(
                clauses(body, "must", "filter"),
                clauses(body, "should"),
                clauses(body, "must_not", "mustNot"),
                Options.minimumShouldMatch(body),
                body.bool("adjust_pure_negative", true));
    }

    private static List<Query> clauses(JsonObject body, String... keys) {
        return Stream.of(keys)
                .flatMap(key -> body.get(key).stream())
                .flatMap(clauses -> clauses.oneOrMany().stream())
                .map(QueryParser::parse)
                .toList();
    }

    static Query disMax(JsonObject body) {
        body.get("tie_breaker").ifPresent(JsonValue::number);
        if (body.require("queries").oneOrMany().isEmpty()) {
            throw body.value().invalid("[dis_max] requires 'queries' field with at least one clause");
        }
        return Query.anyOf(clauses(body, "queries"));
    }

    static Query boosting(JsonObject body) {
        if (body.require("negative_boost").number() < 0) {
            throw body.value().invalid("[boosting] query requires 'negative_boost' to be set to be a positive value");
        }
        return new Query.Scored(
                QueryParser.parse(body.require("positive")), List.of(QueryParser.parse(body.require("negative"))));
    }

    static Query functionScore(JsonObject body) {
        body.refuse("min_score");
        body.ignore(SCORE_FUNCTIONS);
        body.get("max_boost").ifPresent(JsonValue::number);
        Options.constant(body, "score_mode", ScoreMode.MULTIPLY);
        Options.constant(body, "boost_mode", BoostMode.MULTIPLY);
        var filters = new ArrayList<Query>();
        for (JsonValue entry : body.get("functions").map(JsonValue::array).orElse(List.of())) {
            JsonObject function = entry.object();
            function.ignore(SCORE_FUNCTIONS);
            filters.addAll(clauses(function, "filter"));
            function.finish();
        }
        return new Query.Scored(body.get("query").map(QueryParser::parse).orElse(Query.MATCH_ALL), filters);
    }

    static Query scriptScore(JsonObject body) {
        body.refuse("min_score");
        body.require("script");
        return QueryParser.parse(body.require("query"));
    }

    static Query nested(JsonObject body) {
        Options.constant(body, "score_mode", NestedScoreMode.AVG);
        return new Query.Nested(
                Options.value(body, "path").text(),
                QueryParser.parse(Options.value(body, "query")),
                body.bool("ignore_unmapped", false),
                body.get("inner_hits").map(InnerHits::parse).orElse(null));
    }

    static Query wrapper(JsonObject body) {
        JsonValue encoded = body.require("query");
        body.finish();
        byte[] decoded;
        try {
            decoded = Base64.getDecoder().decode(encoded.text());
        } catch (IllegalArgumentException _) {
            throw new RequestException(400, "json_parse_exception", "[" + encoded.path() + "] is not Base64");
        }
        return QueryParser.parse(new JsonValue(Json.parseRequest(decoded).node(), encoded.path()));
    }
}
