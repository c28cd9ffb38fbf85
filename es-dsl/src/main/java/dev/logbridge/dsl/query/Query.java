package dev.logbridge.dsl.query;

import dev.logbridge.dsl.Scalar;
import dev.logbridge.dsl.script.Script;
import dev.logbridge.dsl.search.InnerHits;
import dev.logbridge.dsl.time.DateFormat;
import java.time.ZoneId;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Which documents a request asks for. Options that only change scores are checked when parsed, and then dropped. */
public sealed interface Query {
    Query MATCH_ALL = new MatchAll();
    Query MATCH_NONE = new MatchNone();

    /** As a limit on the terms that a pattern stands for: every one. */
    int ALL_TERMS = Integer.MAX_VALUE;

    static Query allOf(List<Query> queries) {
        return new Bool(queries, List.of(), List.of(), null, true);
    }

    static Query anyOf(List<Query> queries) {
        return queries.isEmpty() ? MATCH_NONE : new Bool(List.of(), queries, List.of(), null, true);
    }

    record MatchAll() implements Query {}

    record MatchNone() implements Query {}

    /** A query with a {@code _name}, which hits report in {@code matched_queries}. */
    record Named(String name, Query query) implements Query {}

    /** @param must the {@code must} and {@code filter} clauses */
    record Bool(
            List<Query> must,
            List<Query> should,
            List<Query> mustNot,
            @Nullable MinimumShouldMatch minimumShouldMatch,
            boolean adjustPureNegative)
            implements Query {
        public Bool {
            must = List.copyOf(must);
            should = List.copyOf(should);
            mustNot = List.copyOf(mustNot);
        }
    }

    /** Matches what {@code query} matches. The others only change scores, but may be named or invalid. */
    record Scored(Query query, List<Query> scoring) implements Query {
        public Scored {
            scoring = List.copyOf(scoring);
        }
    }

    record Nested(
            String path,
            Query query,
            boolean ignoreUnmapped,
            @Nullable InnerHits innerHits) implements Query {}

    record Term(String field, Scalar value, boolean caseInsensitive) implements Query {}

    record Terms(String field, List<Scalar> values) implements Query {
        public Terms {
            values = List.copyOf(values);
        }
    }

    record Ids(List<Scalar> ids) implements Query {
        public Ids {
            ids = List.copyOf(ids);
        }
    }

    /** The terms are at {@code path} in another document. */
    record TermsLookup(String field, String index, String id, String path) implements Query {}

    /** Each document says, by a field or else by a script, how many of the values it must hold. */
    record TermsSet(
            String field,
            List<Scalar> values,
            @Nullable String minimumField,
            @Nullable Script minimumScript) implements Query {
        public TermsSet {
            values = List.copyOf(values);
        }
    }

    record Range(
            String field,
            Bounds bounds,
            @Nullable DateFormat format,
            @Nullable ZoneId zone) implements Query {}

    /** @param field a field, an object or a pattern */
    record Exists(String field) implements Query {}

    record Prefix(String field, String prefix, boolean caseInsensitive, int maxTerms) implements Query {}

    record Wildcard(String field, String pattern, boolean caseInsensitive, int maxTerms) implements Query {}

    /** @param flags Lucene's optional operators, as its bit mask */
    record Regexp(String field, String pattern, int flags, boolean caseInsensitive, int maxStates, int maxTerms)
            implements Query {}

    record Fuzzy(String field, String value, Fuzziness fuzziness, Expansion expansion) implements Query {}

    /** {@code match}, {@code match_phrase}, {@code match_phrase_prefix} and {@code match_bool_prefix}. */
    record Match(String field, String text, MatchOptions options) implements Query {}

    /** @param fields none stands for the index's default fields */
    record MultiMatch(List<FieldPattern> fields, String text, MatchOptions options) implements Query {
        public MultiMatch {
            fields = List.copyOf(fields);
        }
    }

    record QueryString(Syntax syntax, StringOptions options) implements Query {}

    record SimpleQueryString(SimpleString string, StringOptions options) implements Query {}

    record Intervals(String field, IntervalRule rule) implements Query {}

    record Geo(String field, GeoArea area, boolean ignoreUnmapped) implements Query {}

    record Scripted(Script script) implements Query {}

    /** The queries directly inside this one. */
    default List<Query> children() {
        return switch (this) {
            case Named named -> List.of(named.query());
            case Nested nested -> List.of(nested.query());
            case Scored scored ->
                Stream.concat(Stream.of(scored.query()), scored.scoring().stream())
                        .toList();
            case Bool bool ->
                Stream.of(bool.must(), bool.should(), bool.mustNot())
                        .flatMap(List::stream)
                        .toList();
            default -> List.of();
        };
    }
}
