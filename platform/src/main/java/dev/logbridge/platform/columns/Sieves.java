package dev.logbridge.platform.columns;

import dev.logbridge.platform.FieldType;
import dev.logbridge.platform.Namespace;
import dev.logbridge.platform.Value;
import dev.logbridge.platform.ValueType;
import dev.logbridge.platform.query.Expression;
import dev.logbridge.platform.query.Filter;
import dev.logbridge.platform.query.Test;
import dev.logbridge.platform.rollup.Measure;
import dev.logbridge.platform.rollup.ValueTests;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;

/**
 * Makes sieves of filters. Only comparisons, words and phrases are judged here, so that they can take any constant. For
 * any other condition, ClickHouse's verdict on each log is itself a column.
 */
record Sieves(Columns columns) {
    /** A filter of more is seldom asked twice, and planning it here would only delay ClickHouse. */
    private static final int MAX_COLUMNS = 32;

    private static final int MAX_WORDS = 32;

    Sieve of(Filter filter) {
        if (columns.asked().size() > MAX_COLUMNS) {
            throw new Unfit("it reads too many columns");
        }
        return switch (filter) {
            case Filter.AllOf(List<Filter> parts) ->
                allOf(parts.stream().map(this::of).toList());
            case Filter.AnyOf(List<Filter> parts) ->
                not(allOf(parts.stream().map(part -> not(of(part))).toList()));
            case Filter.Not(Filter inner) -> not(of(inner));
            case Filter.AtLeast(Expression.Constant(Value.Whole(long minimum)), List<Filter> parts)
            when minimum > 0 && minimum <= parts.size() ->
                atLeast((int) minimum, parts.stream().map(this::of).toList());
            case Filter.Matches(Expression.Field(String field, FieldType type), Test test)
            when type == FieldType.TOKENS -> words(field, List.of(new Filter.Phrase.Word(0, test)), 0, filter);
            case Filter.Phrase phrase -> words(phrase.field(), phrase.words(), phrase.slop(), filter);
            case Filter.Matches(Expression values, Test.Range range)
            when columns.isNumber(values) -> between(values, range);
            case Filter.Matches(Expression values, Test.OneOf(List<Value> one))
            when one.size() == 1 && columns.isNumber(values) ->
                between(values, new Test.Range(one.getFirst(), true, one.getFirst(), true));
            case Filter.Matches(Expression values, Test test)
            when ValueTests.canJudge(test, values.type()) -> matching(values, test);
            case Filter.InNamespaces(Set<Namespace> namespaces) -> inNamespaces(namespaces);
            default -> verdict(filter);
        };
    }

    /** The rows that have a value. */
    Sieve coded(Columns.Column column) {
        return (segment, rows) -> column.values(segment).keepBetween(rows, 1, Long.MAX_VALUE);
    }

    private static Sieve allOf(List<Sieve> parts) {
        return parts.isEmpty()
                ? Sieve.ALL
                : (segment, rows) -> {
                    for (int i = 0; i < parts.size() && !rows.isEmpty(); i++) {
                        parts.get(i).apply(segment, rows);
                    }
                };
    }

    private static Sieve not(Sieve inner) {
        return (segment, rows) -> rows.remove(inner.passing(segment, rows));
    }

    private static Sieve atLeast(int minimum, List<Sieve> parts) {
        return (segment, rows) -> {
            // The rows that have passed at least 0, 1, 2... of the parts so far.
            var passed = new RowSet[minimum + 1];
            Arrays.setAll(passed, count -> count == 0 ? rows : RowSet.none(segment.size()));
            for (Sieve part : parts) {
                RowSet passing = part.passing(segment, rows);
                for (int count = minimum; count > 0; count--) {
                    passed[count].addCommon(passed[count - 1], passing);
                }
            }
            rows.keep(passed[minimum]);
        };
    }

    private Sieve verdict(Filter filter) {
        return matching(new Expression.Holds(filter), Test.is(new Value.Bool(true)));
    }

    private Sieve words(String field, List<Filter.Phrase.Word> words, int slop, Filter filter) {
        if (words.size() > MAX_WORDS || !words.stream().allMatch(word -> Wording.suitsWholeText(word.token()))) {
            return verdict(filter);
        }
        ColumnKey wording = ColumnKey.wording(field);
        ColumnKey key = words.stream().allMatch(word -> Wording.suitsWording(word.token(), columns.dictionary(wording)))
                ? wording
                : ColumnKey.wholeText(field);
        return columns.isRefused(key) ? verdict(filter) : new WordSieve(columns.get(key), words, slop);
    }

    private Sieve matching(Expression values, Test test) {
        Columns.Column column = columns.codes(values);
        Supplier<Codes> codes = new Once<>(() -> Codes.of(column.dictionary().passing(test)));
        return (segment, rows) -> column.values(segment).keepAmong(rows, codes.get());
    }

    private Sieve between(Expression values, Test.Range range) {
        long low =
                range.lower() == null ? Long.MIN_VALUE : nearest(range.lower(), values.type(), range.includeLower(), 1);
        long high = range.upper() == null
                ? Long.MAX_VALUE
                : nearest(range.upper(), values.type(), range.includeUpper(), -1);
        if (columns.isTime(values)) {
            return (segment, rows) -> segment.keepBetween(rows, low, high);
        }
        Columns.Column column = columns.numbers(values);
        return (segment, rows) -> {
            Cells cells = column.cells().apply(segment);
            cells.keepPresent(rows);
            cells.values().keepBetween(rows, low, high);
        };
    }

    /** The held form of the first value that a bound lets in. The two zeros are equal, but are held apart. */
    private static long nearest(Value bound, ValueType type, boolean included, int inward) {
        if (bound.type() != type || Double.isNaN(bound.asDouble())) {
            throw new Unfit("a bound is not of the values' type");
        }
        boolean zero = bound instanceof Value.Real(double real) && real == 0;
        long held = Measure.MIN.encode(zero ? new Value.Real(included == inward > 0 ? -0.0 : 0.0) : bound);
        if (!included && held == (inward > 0 ? Long.MAX_VALUE : Long.MIN_VALUE)) {
            throw new Unfit("nothing lies beyond a bound");
        }
        return included ? held : held + inward;
    }

    private static Sieve inNamespaces(Set<Namespace> namespaces) {
        Codes wanted =
                Codes.of(namespaces.stream().mapToInt(Namespace::id).sorted().toArray());
        return (segment, rows) -> segment.namespaces().keepAmong(rows, wanted);
    }
}
