package dev.logbridge.dsl.query;

import dev.logbridge.dsl.JsonObject;
import dev.logbridge.dsl.JsonValue;
import dev.logbridge.dsl.Limit;
import dev.logbridge.dsl.query.MatchOptions.Mode;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.lucene.queryparser.classic.QueryParserBase;
import org.apache.lucene.queryparser.simple.SimpleQueryParser;
import org.apache.lucene.search.FuzzyQuery;

/** Parses the two queries that hold a Lucene string. */
final class StringQueries {
    private static final Map<String, Integer> SIMPLE_FLAGS = Map.ofEntries(
            Map.entry("ALL", -1),
            Map.entry("NONE", 0),
            Map.entry("AND", SimpleQueryParser.AND_OPERATOR),
            Map.entry("OR", SimpleQueryParser.OR_OPERATOR),
            Map.entry("NOT", SimpleQueryParser.NOT_OPERATOR),
            Map.entry("PREFIX", SimpleQueryParser.PREFIX_OPERATOR),
            Map.entry("PHRASE", SimpleQueryParser.PHRASE_OPERATOR),
            Map.entry("PRECEDENCE", SimpleQueryParser.PRECEDENCE_OPERATORS),
            Map.entry("ESCAPE", SimpleQueryParser.ESCAPE_OPERATOR),
            Map.entry("WHITESPACE", SimpleQueryParser.WHITESPACE_OPERATOR),
            Map.entry("FUZZY", SimpleQueryParser.FUZZY_OPERATOR),
            Map.entry("NEAR", SimpleQueryParser.NEAR_OPERATOR),
            Map.entry("SLOP", SimpleQueryParser.NEAR_OPERATOR));

    private StringQueries() {}

    static Query queryString(JsonObject body) {
        String text = Limit.QUERY_STRING.checked(body.require("query").text());
        String defaultField = Options.text(body, "default_field");
        List<FieldPattern> fields = TextQueries.fields(body);
        if (defaultField != null && !fields.isEmpty()) {
            throw ShardFailure.of("[query_string] cannot use [fields] parameter in conjunction with [default_field]");
        }
        body.get("tie_breaker").ifPresent(JsonValue::number);
        int slop = body.intValue("phrase_slop", 0);
        int maxTerms = Options.maxTerms(body, "rewrite", Query.ALL_TERMS);
        // Elasticsearch checks this method's name, and then does not apply it.
        Options.maxTerms(body, "fuzzy_rewrite", Query.ALL_TERMS);
        var options = new StringOptions(
                defaultField,
                fields,
                matchOptions(body, TextQueries.mode(body), slop),
                new StringOptions.Quotes(
                        Options.text(body, "quote_analyzer"),
                        Options.text(body, "quote_field_suffix"),
                        body.bool("enable_position_increments", true)),
                body.bool("analyze_wildcard", false),
                body.bool("allow_leading_wildcard", true),
                Options.maxStates(body),
                maxTerms,
                Options.zone(body));
        Fuzziness fuzziness = Options.fuzziness(body).orElse(Fuzziness.AUTO);
        String source = body.bool("escape", false) ? QueryParserBase.escape(text) : text;
        body.finish();
        return new Query.QueryString(ClassicSyntaxParser.read(source, fuzziness, slop), options);
    }

    static Query simpleQueryString(JsonObject body) {
        MatchOptions match = matchOptions(body, Mode.MOST_FIELDS, 0);
        int flags = body.get("flags").map(StringQueries::simpleFlags).orElse(-1);
        return new Query.SimpleQueryString(
                new SimpleString(
                        Limit.QUERY_STRING.checked(body.require("query").text()), flags, match.operator()),
                new StringOptions(
                        null,
                        TextQueries.fields(body),
                        match,
                        new StringOptions.Quotes(null, Options.text(body, "quote_field_suffix"), true),
                        body.bool("analyze_wildcard", false),
                        true,
                        0,
                        Query.ALL_TERMS,
                        null));
    }

    private static int simpleFlags(JsonValue flags) {
        if (flags.node().isNumber()) {
            return Math.max(flags.intValue(), -1);
        }
        if (flags.text().isEmpty()) {
            return -1;
        }
        boolean none =
                List.of(flags.text().toUpperCase(Locale.ROOT).split("\\|", -1)).contains("NONE");
        return none ? 0 : Options.flags(flags.text(), SIMPLE_FLAGS);
    }

    private static MatchOptions matchOptions(JsonObject body, Mode mode, int slop) {
        return new MatchOptions(
                mode,
                Options.constant(body, "default_operator", Operator.OR),
                Options.minimumShouldMatch(body),
                Options.text(body, "analyzer"),
                slop,
                null,
                new Expansion(
                        Options.atLeast(0, body, "fuzzy_prefix_length", 0),
                        Math.min(
                                Options.atLeast(1, body, "fuzzy_max_expansions", FuzzyQuery.defaultMaxExpansions),
                                QueryParser.MAX_CLAUSES),
                        body.bool("fuzzy_transpositions", true)),
                body.get("lenient").map(JsonValue::bool).orElse(null),
                MatchOptions.ZeroTerms.NULL,
                body.bool("auto_generate_synonyms_phrase_query", true));
    }
}
