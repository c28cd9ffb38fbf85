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
import dev.logbridge.platform.store.TokenFormat;
import java.util.Arrays;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Makes sieves of filters. Only comparisons and whole words are judged here, so that they can take any constant. For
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
            when type == FieldType.TOKENS -> words(field, needles(test), filter);
            case Filter.Phrase phrase ->
                words(phrase.field(), TokenFormat.substring(phrase).stream().toList(), filter);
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

    private static List<String> needles(Test test) {
        return test instanceof Test.OneOf(List<Value> words) && words.size() <= MAX_WORDS
                ? words.stream()
                        .map(word -> TokenFormat.substring(word.asText()))
                        .toList()
                : List.of();
    }

    private Sieve words(String field, List<String> needles, Filter filter) {
        if (needles.isEmpty() || !needles.stream().allMatch(Wording::keeps)) {
            return verdict(filter);
        }
        return any(columns.wording(field), text -> {
            for (String needle : needles) {
                if (text.asText().contains(needle)) {
                    return true;
                }
            }
            return false;
        });
    }

    private Sieve matching(Expression values, Test test) {
        Columns.Column column = columns.codes(values);
        Dictionary dictionary = column.dictionary();
        if (!(test instanceof Test.OneOf(List<Value> wanted)) || dictionary.hasLists()) {
            return any(column, ValueTests.predicate(test));
        }
        int[] codes = wanted.stream()
                .flatMapToInt(value -> dictionary.find(value).stream())
                .toArray();
        if (codes.length <= 1) {
            long code = codes.length == 0 ? -1 : codes[0];
            return (segment, rows) -> column.values(segment).keepBetween(rows, code, code);
        }
        byte[] passes = new byte[dictionary.size()];
        Arrays.stream(codes).forEach(code -> passes[code] = 1);
        return passing(column, passes);
    }

    /** Ruling out the codes around those that pass is quick, and often all there is to do. */
    private static Sieve passing(Columns.Column column, byte[] passes) {
        var codes = new IntSummaryStatistics();
        for (int code = 0; code < passes.length; code++) {
            if (passes[code] == 1) {
                codes.accept(code);
            }
        }
        boolean gapless = codes.getCount() == (long) codes.getMax() - codes.getMin() + 1;
        return (segment, rows) -> {
            column.values(segment).keepBetween(rows, codes.getMin(), codes.getMax());
            if (!gapless) {
                column.values(segment).keep(rows, passes);
            }
        };
    }

    private static Sieve any(Columns.Column column, Predicate<Value> test) {
        Dictionary dictionary = column.dictionary();
        byte[] passes = new byte[dictionary.size()];
        for (int code = 1; code < passes.length; code++) {
            List<Value> values = dictionary.values(code);
            if (values.size() == 1) {
                passes[code] = (byte) (test.test(values.getFirst()) ? 1 : 0);
            } else {
                for (int member : dictionary.members(code)) {
                    passes[code] |= passes[member];
                }
            }
        }
        return passing(column, passes);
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
        byte[] wanted =
                new byte[namespaces.stream().mapToInt(Namespace::id).max().orElse(0) + 1];
        namespaces.forEach(namespace -> wanted[namespace.id()] = 1);
        return (segment, rows) -> {
            segment.namespaces().keepBetween(rows, 0, wanted.length - 1);
            segment.namespaces().keep(rows, wanted);
        };
    }
}
