package dev.logbridge.dsl.query;

import dev.logbridge.dsl.JsonObject;
import dev.logbridge.dsl.JsonValue;
import dev.logbridge.dsl.Limit;
import dev.logbridge.dsl.RequestException;
import dev.logbridge.dsl.Scalar;
import dev.logbridge.dsl.script.Script;
import dev.logbridge.dsl.time.DateFormat;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import org.apache.lucene.search.FuzzyQuery;
import org.apache.lucene.util.automaton.RegExp;

/** Parses the queries whose values are not analysed. */
final class TermQueries {
    private static final Map<String, Integer> REGEXP_FLAGS = Map.of(
            "INTERSECTION", RegExp.INTERSECTION,
            "COMPLEMENT", RegExp.COMPLEMENT,
            "EMPTY", RegExp.EMPTY,
            "ANYSTRING", RegExp.ANYSTRING,
            "INTERVAL", RegExp.INTERVAL,
            "NONE", RegExp.NONE,
            "ALL", RegExp.ALL);

    /** Only range fields tell these apart. */
    private enum Relation {
        INTERSECTS,
        WITHIN,
        CONTAINS
    }

    private TermQueries() {}

    static Query term(String field, JsonObject body) {
        return new Query.Term(field, valueOr("term", body).scalar(), caseInsensitive(body));
    }

    static Query terms(JsonObject body) {
        Map.Entry<String, JsonValue> field = Options.onlyField(body);
        if (!field.getValue().isObject()) {
            return new Query.Terms(field.getKey(), scalars(field.getValue().array()));
        }
        JsonObject lookup = field.getValue().object();
        lookup.ignore("type", "routing");
        var query = new Query.TermsLookup(
                field.getKey(),
                Options.value(lookup, "index").text(),
                Options.value(lookup, "id").text(),
                Options.value(lookup, "path").text());
        lookup.finish();
        return query;
    }

    static Query termsSet(JsonValue json) {
        Map.Entry<String, JsonValue> field = Options.onlyField(json.object());
        return Options.body(
                field.getValue(),
                body -> new Query.TermsSet(
                        field.getKey(),
                        scalars(body.require("terms").array()),
                        Options.text(body, "minimum_should_match_field"),
                        body.get("minimum_should_match_script")
                                .map(Script::parse)
                                .orElse(null)));
    }

    static Query range(JsonValue json) {
        Map.Entry<String, JsonValue> field = Options.onlyField(json.object());
        return Options.body(field.getValue(), body -> {
            Options.constant(body, "relation", Relation.INTERSECTS);
            DateFormat format =
                    body.get("format").map(name -> DateFormat.of(name.text())).orElse(null);
            ZoneId zone = Options.zone(body);
            return new Query.Range(field.getKey(), bounds(body), format, zone);
        });
    }

    /** Where two keys set the same end, the later one wins. */
    private static Bounds bounds(JsonObject body) {
        Scalar lower = null;
        Scalar upper = null;
        boolean includeLower = true;
        boolean includeUpper = true;
        for (Map.Entry<String, JsonValue> entry : body.rest().entrySet()) {
            String key = entry.getKey();
            JsonValue value = entry.getValue();
            switch (key) {
                case "from", "gt", "gte" -> {
                    lower = value.isNull() ? null : value.scalar();
                    includeLower = key.equals("from") ? includeLower : key.equals("gte");
                }
                case "to", "lt", "lte" -> {
                    upper = value.isNull() ? null : value.scalar();
                    includeUpper = key.equals("to") ? includeUpper : key.equals("lte");
                }
                case "include_lower" -> includeLower = value.bool();
                case "include_upper" -> includeUpper = value.bool();
                default -> throw body.value().invalid("[range] query does not support [" + key + "]");
            }
        }
        return new Bounds(lower, includeLower, upper, includeUpper);
    }

    static Query exists(JsonObject body) {
        String field = body.require("field").text();
        if (field.isEmpty()) {
            throw RequestException.illegalArgument("field name is null or empty");
        }
        return new Query.Exists(field);
    }

    static Query ids(JsonObject body) {
        List<String> types = body.get("type").map(JsonValue::texts).orElse(List.of());
        List<Scalar> ids = scalars(body.get("values").map(JsonValue::oneOrMany).orElse(List.of()));
        return types.isEmpty() || types.contains("_doc") || types.contains("_all")
                ? new Query.Ids(ids)
                : Query.MATCH_NONE;
    }

    static Query prefix(String field, JsonObject body) {
        return new Query.Prefix(
                field,
                Limit.PATTERN.checked(Options.value(body, "value").text()),
                caseInsensitive(body),
                maxTerms(body));
    }

    static Query wildcard(String field, JsonObject body) {
        return new Query.Wildcard(
                field, Limit.PATTERN.checked(valueOr("wildcard", body).text()), caseInsensitive(body), maxTerms(body));
    }

    static Query regexp(String field, JsonObject body) {
        String names = body.text("flags", "");
        int flags = body.intValue("flags_value", names.isEmpty() ? RegExp.ALL : Options.flags(names, REGEXP_FLAGS));
        return new Query.Regexp(
                field,
                Options.value(body, "value").text(),
                flags & RegExp.ALL,
                caseInsensitive(body),
                Options.maxStates(body),
                maxTerms(body));
    }

    static Query fuzzy(String field, JsonObject body) {
        int prefixLength = body.intValue("prefix_length", 0);
        int maxExpansions = body.intValue("max_expansions", FuzzyQuery.defaultMaxExpansions);
        if (prefixLength < 0 || maxExpansions <= 0) {
            throw ShardFailure.of("failed to create query: [prefix_length] cannot be negative, "
                    + "and [max_expansions] must be positive");
        }
        return new Query.Fuzzy(
                field,
                valueOr("term", body).text(),
                Options.fuzziness(body).orElse(Fuzziness.AUTO),
                new Expansion(
                        prefixLength,
                        Options.maxTerms(body, "rewrite", Math.min(maxExpansions, QueryParser.MAX_CLAUSES)),
                        body.bool("transpositions", true)));
    }

    private static JsonValue valueOr(String otherKey, JsonObject body) {
        return Options.value(body, body.has(otherKey) ? otherKey : "value");
    }

    private static boolean caseInsensitive(JsonObject body) {
        return body.bool("case_insensitive", false);
    }

    private static int maxTerms(JsonObject body) {
        return Options.maxTerms(body, "rewrite", Query.ALL_TERMS);
    }

    private static List<Scalar> scalars(List<JsonValue> values) {
        return values.stream().map(JsonValue::scalar).toList();
    }
}
