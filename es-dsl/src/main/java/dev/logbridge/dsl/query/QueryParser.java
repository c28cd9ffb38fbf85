package dev.logbridge.dsl.query;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.logbridge.dsl.Json;
import dev.logbridge.dsl.JsonObject;
import dev.logbridge.dsl.JsonValue;
import dev.logbridge.dsl.RequestException;
import dev.logbridge.dsl.query.MatchOptions.Mode;
import dev.logbridge.dsl.script.Script;
import java.util.Map;
import java.util.SequencedMap;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads the value of a {@code query} key. */
public final class QueryParser {
    /** Elasticsearch's limit on the clauses of one boolean query. */
    public static final int MAX_CLAUSES = 1024;

    private static final Set<String> UNSUPPORTED = Set.of(
            "common",
            "distance_feature",
            "field_masking_span",
            "geo_shape",
            "has_child",
            "has_parent",
            "more_like_this",
            "parent_id",
            "percolate",
            "pinned",
            "rank_feature",
            "shape",
            "span_containing",
            "span_first",
            "span_multi",
            "span_near",
            "span_not",
            "span_or",
            "span_term",
            "span_within");

    private static final Map<String, String> URL_OPTIONS = Map.of(
            "df", "default_field",
            "analyzer", "analyzer",
            "analyze_wildcard", "analyze_wildcard",
            "default_operator", "default_operator",
            "lenient", "lenient");

    private QueryParser() {}

    public static Query parse(JsonValue json) {
        SequencedMap<String, JsonValue> clauses = json.object().rest();
        if (clauses.isEmpty()) {
            throw RequestException.illegalArgument("query malformed, empty clause found at [" + json.path() + "]");
        }
        if (clauses.size() > 1) {
            throw json.invalid("malformed query, expected one query but found " + clauses.keySet());
        }
        JsonValue body = clauses.firstEntry().getValue();
        String type = clauses.firstEntry().getKey();
        return switch (type) {
            case "match_all" ->
                Options.failingAs(
                        "parsing_exception",
                        Options::isIllegalArgument,
                        () -> Options.body(body, _ -> Query.MATCH_ALL));
            case "match_none" -> Options.body(body, _ -> Query.MATCH_NONE);
            case "bool" -> CompoundQueries.bool(body);
            case "constant_score" -> Options.body(body, options -> parse(options.require("filter")));
            case "dis_max" -> Options.body(body, CompoundQueries::disMax);
            case "boosting" -> Options.body(body, CompoundQueries::boosting);
            case "function_score" -> Options.body(body, CompoundQueries::functionScore);
            case "script_score" -> Options.body(body, CompoundQueries::scriptScore);
            case "nested" -> Options.body(body, CompoundQueries::nested);
            case "wrapper" -> CompoundQueries.wrapper(body.object());
            case "term" -> Options.fieldBody(body, "value", TermQueries::term);
            case "terms" -> Options.body(body, TermQueries::terms);
            case "terms_set" -> TermQueries.termsSet(body);
            case "range" -> TermQueries.range(body);
            case "exists" -> Options.body(body, TermQueries::exists);
            case "ids" -> Options.body(body, TermQueries::ids);
            case "type" -> Options.body(body, QueryParser::type);
            case "prefix" -> Options.fieldBody(body, "value", TermQueries::prefix);
            case "wildcard" -> Options.fieldBody(body, "value", TermQueries::wildcard);
            case "regexp" -> Options.fieldBody(body, "value", TermQueries::regexp);
            case "fuzzy" -> Options.fieldBody(body, "value", TermQueries::fuzzy);
            case "match" -> TextQueries.match(body, Mode.BEST_FIELDS);
            case "match_phrase" -> TextQueries.match(body, Mode.PHRASE);
            case "match_phrase_prefix" -> TextQueries.match(body, Mode.PHRASE_PREFIX);
            case "match_bool_prefix" -> TextQueries.match(body, Mode.BOOL_PREFIX);
            case "intervals" -> TextQueries.intervals(body);
            case "multi_match" -> Options.body(body, TextQueries::multiMatch);
            case "query_string" -> Options.body(body, StringQueries::queryString);
            case "simple_query_string" -> Options.body(body, StringQueries::simpleQueryString);
            case "geo_bounding_box" -> Options.body(body, GeoQueries::boundingBox);
            case "geo_distance" -> Options.body(body, GeoQueries::distance);
            case "geo_polygon" -> Options.body(body, GeoQueries::polygon);
            case "script" -> Options.body(body, options -> new Query.Scripted(Script.parse(options.require("script"))));
            default ->
                throw UNSUPPORTED.contains(type)
                        ? RequestException.unsupported("the [" + type + "] query at [" + json.path() + "]")
                        : json.invalid("unknown query [" + type + "]");
        };
    }

    /** The query of a URL's {@code q}, with the options that its other parameters give. */
    public static Query fromUrl(String q, Function<String, @Nullable String> parameter) {
        ObjectNode body = Json.MAPPER.createObjectNode().put("query", q);
        URL_OPTIONS.forEach((name, option) -> {
            String value = parameter.apply(name);
            if (value != null) {
                boolean bareFlag = value.isEmpty() && (name.equals("lenient") || name.equals("analyze_wildcard"));
                body.put(option, bareFlag ? "true" : value);
            }
        });
        return Options.body(new JsonValue(body, "q"), StringQueries::queryString);
    }

    private static Query type(JsonObject body) {
        return new Query.Term("_type", body.require("value").scalar(), false);
    }
}
