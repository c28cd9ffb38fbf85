package dev.logbridge.gateway.store;

import dev.logbridge.platform.FieldType;
import dev.logbridge.platform.Namespace;
import dev.logbridge.platform.Value;
import dev.logbridge.platform.ValueType;
import dev.logbridge.platform.query.Aggregate;
import dev.logbridge.platform.query.Calculation;
import dev.logbridge.platform.query.Expression;
import dev.logbridge.platform.query.Filter;
import dev.logbridge.platform.query.GroupedQuery;
import dev.logbridge.platform.query.RawQuery;
import dev.logbridge.platform.query.Selection;
import dev.logbridge.platform.query.SortKey;
import dev.logbridge.platform.query.Step;
import dev.logbridge.platform.query.Test;
import dev.logbridge.platform.query.TimeWindow;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Seeded logs, and platform queries over them that lean on the edges of each optimisation. */
record RandomQueries(Random random) {
    static final long HOUR = 3_600_000;
    static final long START = 1_800_000_000_000L;

    private static final Expression.Field TIME = new Expression.Field("time", FieldType.TIME);
    private static final Expression LEVEL = new Expression.Field("level", FieldType.STRING);
    private static final Expression TAGS = new Expression.Field("tags", FieldType.STRING);
    private static final Expression SIZE = new Expression.Field("size", FieldType.LONG);
    private static final Expression HUGE = new Expression.Field("huge", FieldType.LONG);
    private static final Expression RARE = new Expression.Field("rare", FieldType.DOUBLE);
    private static final Expression WORDS = new Expression.Field("text", FieldType.TOKENS);
    private static final List<String> VOCABULARY = List.of("a", "a.b", "c", "b_a", "v2");
    private static final List<Long> HUGE_VALUES =
            List.of(Long.MIN_VALUE, Long.MIN_VALUE + 1, -1L, 0L, 1L << 40, Long.MAX_VALUE);
    private static final List<Double> RARE_VALUES = List.of(-9.5, -0.5, -0.0, 0.0, 0.5, 4.5);

    private static final List<List<Expression>> KEYS = List.of(
            List.of(),
            List.of(LEVEL),
            List.of(TAGS, LEVEL),
            List.of(Expression.Property.NAMESPACE, HUGE),
            List.of(new Expression.Slice(TIME, new Value.Whole(3 * HOUR), new Value.Whole(HOUR))),
            List.of(
                    LEVEL,
                    new Expression.Stretch(TIME, List.of(START + 5 * HOUR, START + 30 * HOUR), List.of(2L, 1L))));
    private static final List<Calculation> CALCULATIONS = List.of(
            Calculation.COUNT,
            new Calculation(new Aggregate.Count(), is(WORDS, "a")),
            Calculation.of(new Aggregate.Average(RARE)),
            Calculation.of(new Aggregate.Min(HUGE)),
            Calculation.of(new Aggregate.Max(TIME)),
            Calculation.of(new Aggregate.Sum(SIZE)),
            Calculation.of(new Aggregate.ValueCount(TAGS)),
            Calculation.of(new Aggregate.ValueCount(new Expression.Distinct(TAGS))),
            new Calculation(new Aggregate.DistinctCount(TAGS, 3000), is(LEVEL, "l1")),
            Calculation.of(new Aggregate.Quantiles(SIZE, List.of(0.25, 0.5, 1.0))));

    private static final List<Expression> RANKINGS = List.of(
            new Expression.Result(0, 0, ValueType.LONG),
            new Expression.Result(1, 0, ValueType.LONG),
            new Expression.Result(2, 0, ValueType.DOUBLE));

    String log() {
        return log(time());
    }

    String log(long time) {
        return "{'time':%d,'level':'l%d','size':%d,'tags':['t%d','t%d'],'text':'%s %s u%d %s'%s%s}"
                .formatted(
                        time,
                        random.nextInt(3),
                        random.nextInt(50),
                        random.nextInt(4),
                        random.nextInt(9),
                        any(VOCABULARY),
                        any(VOCABULARY),
                        random.nextInt(),
                        any(VOCABULARY),
                        random.nextInt(50) == 0 ? ",'rare':" + any(RARE_VALUES) : "",
                        random.nextBoolean() ? ",'huge':" + any(HUGE_VALUES) : "");
    }

    GroupedQuery grouped(List<Namespace> namespaces) {
        List<Expression> keys = any(KEYS);
        Selection selection = keys.isEmpty() || random.nextBoolean()
                ? Selection.all(1000)
                : new Selection(
                        Filter.ALL,
                        List.of(new SortKey(any(RANKINGS), random.nextInt(4) > 0, false)),
                        keys.size() - 1,
                        2,
                        1000);
        return GroupedQuery.of(
                namespaces,
                filter(namespaces),
                keys.stream().<Step>map(Step.GroupBy::new).toList(),
                CALCULATIONS,
                selection);
    }

    RawQuery raw(List<Namespace> namespaces) {
        var sort = new ArrayList<>(List.of(new SortKey(TIME, random.nextBoolean(), false)));
        if (random.nextBoolean()) {
            sort.add(new SortKey(Expression.Property.SEQUENCE, random.nextBoolean(), false));
        }
        return new RawQuery(
                namespaces,
                filter(namespaces),
                List.of(),
                sort,
                List.of(TAGS, SIZE, HUGE),
                random.nextInt(3),
                1 + random.nextInt(90));
    }

    private Filter filter(List<Namespace> namespaces) {
        long from = random.nextBoolean() ? START + random.nextLong(20 * HOUR) : START + random.nextInt(20) * HOUR;
        return Filter.allOf(TimeWindow.between(TIME, from, from + 70 * HOUR), condition(namespaces, 2));
    }

    private Filter condition(List<Namespace> namespaces, int depth) {
        return switch (random.nextInt(depth == 0 ? 11 : 21)) {
            case 0 ->
                random.nextBoolean()
                        ? is(LEVEL, "l" + random.nextInt(4))
                        : new Filter.Matches(TAGS, new Test.Prefix(any(List.of("", "t", "t1", "t11"))));
            case 1 -> new Filter.Matches(WORDS, token());
            case 2 -> new Filter.Matches(WORDS, new Test.Pattern("a.b|u1[0-3]1.*"));
            case 3 -> phrase();
            case 4 -> new Filter.Matches(SIZE, range(() -> new Value.Whole(random.nextInt(60) - 5)));
            case 5 -> new Filter.Matches(HUGE, range(() -> new Value.Whole(any(HUGE_VALUES))));
            case 6 -> new Filter.Matches(RARE, range(() -> new Value.Real(any(RARE_VALUES))));
            case 7 -> new Filter.Matches(TAGS, range(() -> new Value.Text("t" + random.nextInt(9))));
            case 8 -> new Filter.Matches(TAGS, new Test.OneOf(List.of(new Value.Text("t1"), new Value.Text("t7"))));
            case 9 -> new Filter.Matches(TIME, range(() -> new Value.Whole(time())));
            case 10 -> new Filter.InNamespaces(Set.of(any(namespaces)));
            case 11, 12 -> Filter.not(condition(namespaces, depth - 1));
            case 13, 14 -> Filter.anyOf(condition(namespaces, depth - 1), condition(namespaces, depth - 1));
            case 15 -> Filter.allOf(condition(namespaces, depth - 1), condition(namespaces, depth - 1));
            case 16 ->
                new Filter.AtLeast(
                        new Expression.Constant(new Value.Whole(2)),
                        Stream.generate(() -> condition(namespaces, 0)).limit(3).toList());
            case 17 -> anywhere(any(List.of("a", "l1", "t1", "v2", "nowhere")));
            default -> Filter.ALL;
        };
    }

    private Filter anywhere(String word) {
        return Filter.anyOf(
                is(WORDS, word),
                is(LEVEL, word),
                is(TAGS, word),
                is(new Expression.Field("absent", FieldType.STRING), word),
                new Filter.Matches(SIZE, Test.is(new Value.Whole(random.nextInt(200)))));
    }

    /** Many logs share a time, on the edge of a slice. */
    private long time() {
        return START + (random.nextInt(4) == 0 ? random.nextInt(100) * HOUR : random.nextLong(100 * HOUR));
    }

    private Test range(Supplier<Value> bound) {
        return new Test.Range(
                random.nextInt(3) == 0 ? null : bound.get(),
                random.nextBoolean(),
                random.nextInt(3) == 0 ? null : bound.get(),
                random.nextBoolean());
    }

    private Filter phrase() {
        var words = new ArrayList<Filter.Phrase.Word>();
        for (int position = 0, left = 2 + random.nextInt(2); left > 0; left--, position += 1 + random.nextInt(4) / 3) {
            words.add(new Filter.Phrase.Word(position, token()));
        }
        return new Filter.Phrase("text", words, random.nextBoolean() ? 0 : random.nextInt(5));
    }

    /** Some prefixes are those of tokens with a digit. */
    private Test token() {
        return switch (random.nextInt(6)) {
            case 0 -> new Test.Prefix(any(List.of("a", "a.", "b", "u", "v", "z")));
            case 1 -> new Test.OneOf(List.of(new Value.Text("c"), new Value.Text(any(VOCABULARY))));
            default -> Test.is(new Value.Text(any(VOCABULARY)));
        };
    }

    private <T> T any(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private static Filter is(Expression field, String text) {
        return new Filter.Matches(field, Test.is(new Value.Text(text)));
    }
}
