package dev.logbridge.translator.query;

import dev.logbridge.dsl.RequestException;
import dev.logbridge.dsl.Scalar;
import dev.logbridge.dsl.query.Bounds;
import dev.logbridge.dsl.query.ShardFailure;
import dev.logbridge.dsl.time.DateFormat;
import dev.logbridge.platform.FieldType;
import dev.logbridge.platform.Value;
import dev.logbridge.platform.query.Expression;
import dev.logbridge.platform.query.Filter;
import dev.logbridge.platform.query.Test;
import dev.logbridge.translator.index.FieldScope;
import dev.logbridge.translator.mapping.Addresses;
import dev.logbridge.translator.mapping.FieldKind;
import dev.logbridge.translator.mapping.FieldKind.Family;
import dev.logbridge.translator.mapping.FieldMapping;
import dev.logbridge.translator.mapping.Wildcards;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.lucene.analysis.Analyzer;
import org.jspecify.annotations.Nullable;

/** A mapped field, and what each term-level query means for its type. */
record SearchField(FieldScope scope, FieldMapping mapping) {
    /** An escaped character, a wildcard, or a run of anything else. */
    private static final Pattern WILDCARD_PIECE = Pattern.compile("(?s)\\\\.|[*?]|([^*?\\\\]+)");

    String name() {
        return mapping.name();
    }

    Family family() {
        return mapping.kind().family();
    }

    boolean isText() {
        return family() == Family.TEXT;
    }

    /** Whether its values are strings or tokens. */
    boolean hasTerms() {
        return isText() || family() == Family.KEYWORD;
    }

    /** Whether a search over many fields includes this one. */
    boolean takesText() {
        return family() != Family.GEO_POINT && family() != Family.UNSEARCHABLE;
    }

    Filter exists() {
        if (mapping.kind().isMeta() || name().equals("_seq_no") || name().equals("_version")) {
            return Filter.ALL;
        }
        if (name().equals("_source")) {
            throw ShardFailure.of("The _source field is not searchable");
        }
        if (mapping.computed().isPresent()) {
            return new Filter.Matches(mapping.computed().get(), Test.ANY);
        }
        checkSupported();
        return mapping.searchable() || mapping.aggregatable() || mapping.stored() || mapping.flag("doc_values", false)
                ? new Filter.Has(mapping.storedName())
                : Filter.NONE;
    }

    Filter term(Scalar value) {
        return terms(List.of(value));
    }

    /** A value that the field's type cannot take is looked for among the values that did not fit the type either. */
    Filter terms(List<Scalar> values) {
        checkSearchable();
        if (scope.otherTypes(mapping).isEmpty()) {
            return typedTerms(values);
        }
        var typed = new ArrayList<Scalar>();
        var misfits = new ArrayList<Value>();
        for (Scalar value : values) {
            if (fits(value)) {
                typed.add(value);
            } else {
                misfits.add(new Value.Text(value.text()));
            }
        }
        return Filter.anyOf(
                typedTerms(typed), oneOf(new Expression.Field(mapping.storedName(), FieldType.STRING), misfits));
    }

    /** The tokens of the strings that did not fit the field's type, as a text field of their own. */
    Optional<SearchField> misfitText() {
        return !hasTerms() && mapping.searchable() && scope.otherTypes(mapping).contains(FieldType.TOKENS)
                ? Optional.of(new SearchField(
                        scope,
                        FieldMapping.runtime(
                                mapping.storedName(),
                                FieldKind.TEXT,
                                null,
                                new Expression.Field(mapping.storedName(), FieldType.TOKENS))))
                : Optional.empty();
    }

    private boolean fits(Scalar value) {
        try {
            typedTerms(List.of(value));
            return true;
        } catch (RequestException _) {
            return false;
        }
    }

    private Filter typedTerms(List<Scalar> values) {
        return switch (family()) {
            case KEYWORD, TEXT ->
                isConstant()
                        ? any(values, value -> matching(constant(value.text(), false)))
                        : oneOf(values(), values.stream().map(this::text).toList());
            case WHOLE, FRACTION -> new NumberFilters(this).terms(values);
            case BOOLEAN ->
                oneOf(values(), values.stream().map(SearchField::bool).toList());
            case DATE -> any(values, value -> DateFilters.range(this, Bounds.exactly(value), null, null));
            case IP -> addresses(values);
            case GEO_POINT, UNSEARCHABLE ->
                throw ShardFailure.of(
                        "Field [" + name() + "] of type [" + mapping.typeName() + "] does not support exact searching");
        };
    }

    private Filter addresses(List<Scalar> values) {
        Map<Boolean, List<Scalar>> byBlock = values.stream()
                .collect(Collectors.groupingBy(value -> value.text().contains("/")));
        return Filter.anyOf(
                oneOf(
                        values(),
                        byBlock.getOrDefault(false, List.of()).stream()
                                .map(SearchField::address)
                                .toList()),
                any(byBlock.getOrDefault(true, List.of()), block -> matching(Addresses.range(block.text()))));
    }

    Filter termInAnyCase(Scalar value) {
        checkSearchable();
        if (family() == Family.BOOLEAN) {
            return term(value);
        }
        if (!hasTerms()) {
            throw ShardFailure.of("[" + name() + "] field which is of type [" + mapping.typeName()
                    + "], does not support case insensitive term queries");
        }
        return matching(isConstant() ? constant(value.text(), true) : Patterns.exact(normalize(value.text()), true));
    }

    Filter range(Bounds bounds, @Nullable DateFormat format, @Nullable ZoneId zone) {
        checkSearchable();
        if (mapping.kind().isMeta() || !takesText()) {
            throw RequestException.illegalArgument(
                    "Field [" + name() + "] of type [" + mapping.typeName() + "] does not support range queries");
        }
        return switch (family()) {
            case WHOLE, FRACTION -> new NumberFilters(this).range(bounds);
            case DATE -> DateFilters.range(this, bounds, format, zone);
            case BOOLEAN -> booleanRange(bounds);
            case IP -> matching(range(bounds, SearchField::address));
            default -> matching(range(bounds, this::text));
        };
    }

    private Filter booleanRange(Bounds bounds) {
        Test.Range range = range(bounds, SearchField::bool);
        double lowest = range.lower() == null ? 0 : range.lower().asDouble() + (range.includeLower() ? 0 : 1);
        double highest = range.upper() == null ? 1 : range.upper().asDouble() - (range.includeUpper() ? 0 : 1);
        return oneOf(
                values(),
                Stream.<Value>of(new Value.Bool(false), new Value.Bool(true))
                        .filter(value -> value.asDouble() >= lowest && value.asDouble() <= highest)
                        .toList());
    }

    static Test.Range range(Bounds bounds, Function<Scalar, Value> convert) {
        return new Test.Range(
                bounds.lower() == null ? null : convert.apply(bounds.lower()),
                bounds.includeLower(),
                bounds.upper() == null ? null : convert.apply(bounds.upper()),
                bounds.includeUpper());
    }

    Test prefix(String prefix, boolean ignoreCase) {
        if (isConstant()) {
            return constant(prefix + "*", ignoreCase);
        }
        checkHasTerms("prefix");
        return Patterns.prefix(normalize(prefix), ignoreCase);
    }

    /** The text between wildcards is normalised, even for a text field. */
    Test wildcard(String pattern, boolean ignoreCase, Analyzer normalizer) {
        if (isConstant()) {
            return constant(pattern, ignoreCase);
        }
        checkHasTerms("wildcard");
        String normal = WILDCARD_PIECE
                .matcher(pattern)
                .replaceAll(piece -> Matcher.quoteReplacement(normalize(piece, normalizer)));
        return Patterns.wildcardTest(normal, ignoreCase);
    }

    private String normalize(MatchResult piece, Analyzer normalizer) {
        return piece.group(1) == null
                ? piece.group()
                : normalizer.normalize(name(), piece.group()).utf8ToString();
    }

    Test regexp(String pattern, int flags, boolean ignoreCase, int maxStates) {
        checkHasTerms("regexp");
        return Patterns.regexp(normalize(pattern), flags, ignoreCase, maxStates);
    }

    void checkHasTerms(String query) {
        checkSearchable();
        if ((!hasTerms() && misfitText().isEmpty()) || mapping.kind().isMeta()) {
            throw ShardFailure.of("Can only use " + query + " queries on keyword and text fields - not on [" + name()
                    + "] which is of type [" + mapping.typeName() + "]");
        }
    }

    String normalize(String text) {
        return family() == Family.KEYWORD ? mapping.normalize(text) : text;
    }

    Expression values() {
        return scope.read(mapping);
    }

    /** What patterns are tried on. For a field that is not textual, that is the text that did not fit it. */
    Expression terms() {
        return misfitText().orElse(this).values();
    }

    Filter matching(Test test) {
        return new Filter.Matches(values(), test);
    }

    static Filter oneOf(Expression values, List<Value> candidates) {
        return candidates.isEmpty() ? Filter.NONE : new Filter.Matches(values, new Test.OneOf(candidates));
    }

    private static Filter any(List<Scalar> values, Function<Scalar, Filter> filter) {
        return Filter.anyOf(values.stream().map(filter).toList());
    }

    private boolean isConstant() {
        return switch (mapping.kind()) {
            case INDEX, TIER, CONSTANT_KEYWORD -> true;
            default -> false;
        };
    }

    /** Fields with one value per index take patterns anywhere, and an index also answers to its aliases. */
    private Test constant(String pattern, boolean ignoreCase) {
        String glob = Stream.of(pattern.split("\\*", -1))
                .map(piece -> Patterns.literal(piece, ignoreCase))
                .collect(Collectors.joining(".*"));
        if (mapping.kind() != FieldKind.INDEX) {
            return new Test.Pattern(glob);
        }
        String wanted = ignoreCase ? pattern.toLowerCase(Locale.ROOT) : pattern;
        return new Test.OneOf(scope.indices().stream()
                .filter(index -> Stream.concat(
                                Stream.of(index.name(), index.dataStream()), index.aliases().keySet().stream())
                        .anyMatch(name -> name != null && (wanted.equals("_all") || Wildcards.matches(wanted, name))))
                .<Value>map(index -> new Value.Text(index.name()))
                .toList());
    }

    void checkSearchable() {
        checkSupported();
        if (takesText() && !mapping.searchable()) {
            throw RequestException.illegalArgument("Cannot search on field [" + name() + "] since it is not indexed.");
        }
    }

    private void checkSupported() {
        if (mapping.kind() == FieldKind.OPAQUE) {
            throw RequestException.unsupported(
                    "queries on [" + name() + "], a field of type [" + mapping.typeName() + "]");
        }
    }

    private Value text(Scalar value) {
        return new Value.Text(normalize(value.text()));
    }

    private static Value address(Scalar value) {
        return Addresses.parse(value.text());
    }

    private static Value bool(Scalar value) {
        return switch (value.text()) {
            case "true" -> new Value.Bool(true);
            case "false" -> new Value.Bool(false);
            default ->
                throw RequestException.illegalArgument(
                        "Can't parse boolean value [" + value.text() + "], expected [true] or [false]");
        };
    }
}
