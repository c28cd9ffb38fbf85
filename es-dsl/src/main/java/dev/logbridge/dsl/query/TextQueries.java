package dev.logbridge.dsl.query;

import dev.logbridge.dsl.JsonObject;
import dev.logbridge.dsl.JsonValue;
import dev.logbridge.dsl.RequestException;
import dev.logbridge.dsl.query.MatchOptions.Mode;
import dev.logbridge.dsl.query.MatchOptions.ZeroTerms;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.lucene.search.FuzzyQuery;

/** Parses the {@code match} family. */
final class TextQueries {
    private TextQueries() {}

    static Query match(JsonValue json, Mode mode) {
        return Options.fieldBody(
                json,
                "query",
                (field, body) -> new Query.Match(field, body.require("query").text(), options(body, mode, false)));
    }

    static Query intervals(JsonValue json) {
        Map.Entry<String, JsonValue> field = Options.onlyField(json.object());
        return Options.body(field.getValue(), body -> new Query.Intervals(field.getKey(), IntervalRule.parse(body)));
    }

    static Query multiMatch(JsonObject body) {
        Mode mode = mode(body);
        body.get("tie_breaker").ifPresent(JsonValue::number);
        MatchOptions options = options(body, mode, true);
        if (options.fuzziness() != null && (mode.isPhrase() || mode == Mode.CROSS_FIELDS)) {
            throw body.value().invalid("Fuzziness not allowed for type [" + body.text("type", "") + "]");
        }
        if (options.slop() != 0 && mode == Mode.BOOL_PREFIX) {
            throw body.value().invalid("[slop] not allowed for type [bool_prefix]");
        }
        return new Query.MultiMatch(fields(body), body.require("query").text(), options);
    }

    static List<FieldPattern> fields(JsonObject body) {
        return body.get("fields").map(FieldPattern::parseAll).orElse(List.of());
    }

    static Mode mode(JsonObject body) {
        String name = body.text("type", "best_fields");
        return Arrays.stream(Mode.values())
                .filter(mode ->
                        mode.name().toLowerCase(Locale.ROOT).equals(name.equals("boolean") ? "best_fields" : name))
                .findFirst()
                .orElseThrow(() -> new RequestException(
                        400,
                        "parse_exception",
                        "failed to parse [multi_match] query type [" + name + "]. unknown type."));
    }

    /** Each single-field query takes only the options that its mode uses, and {@code multi_match} takes them all. */
    private static MatchOptions options(JsonObject body, Mode mode, boolean all) {
        boolean words = all || !mode.isPhrase();
        boolean plain = all || mode == Mode.BEST_FIELDS;
        body.refuse("cutoff_frequency");
        int maxTerms = all || mode != Mode.PHRASE
                ? Options.atLeast(
                        mode == Mode.PHRASE_PREFIX && !all ? 0 : 1,
                        body,
                        "max_expansions",
                        FuzzyQuery.defaultMaxExpansions)
                : 0;
        int fuzzyTerms =
                words ? Options.maxTerms(body, "fuzzy_rewrite", Math.min(maxTerms, QueryParser.MAX_CLAUSES)) : 0;
        return new MatchOptions(
                mode,
                words ? Options.constant(body, "operator", Operator.OR) : Operator.OR,
                words ? Options.minimumShouldMatch(body) : null,
                Options.text(body, "analyzer"),
                all || mode.isPhrase() ? Options.atLeast(0, body, "slop", 0) : 0,
                words ? Options.fuzziness(body).orElse(null) : null,
                new Expansion(
                        words ? Options.atLeast(0, body, "prefix_length", 0) : 0,
                        mode.isPhrase() ? maxTerms : fuzzyTerms,
                        !words || body.bool("fuzzy_transpositions", true)),
                plain ? body.get("lenient").map(JsonValue::bool).orElse(null) : null,
                all || mode != Mode.BOOL_PREFIX ? zeroTerms(body) : ZeroTerms.NONE,
                !plain || body.bool("auto_generate_synonyms_phrase_query", true));
    }

    private static ZeroTerms zeroTerms(JsonObject body) {
        String name = body.text("zero_terms_query", "none");
        return switch (name.toLowerCase(Locale.ROOT)) {
            case "none" -> ZeroTerms.NONE;
            case "all" -> ZeroTerms.ALL;
            default -> throw body.value().invalid("Unsupported zero_terms_query value [" + name + "]");
        };
    }
}
