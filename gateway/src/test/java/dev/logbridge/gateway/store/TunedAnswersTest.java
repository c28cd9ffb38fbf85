package dev.logbridge.gateway.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.logbridge.platform.FieldType;
import dev.logbridge.platform.Namespace;
import dev.logbridge.platform.Optimisation;
import dev.logbridge.platform.Platform;
import dev.logbridge.platform.PlatformSettings;
import dev.logbridge.platform.TuningReport;
import dev.logbridge.platform.Value;
import dev.logbridge.platform.ValueType;
import dev.logbridge.platform.View;
import dev.logbridge.platform.query.Aggregate;
import dev.logbridge.platform.query.Calculation;
import dev.logbridge.platform.query.Expression;
import dev.logbridge.platform.query.Filter;
import dev.logbridge.platform.query.Group;
import dev.logbridge.platform.query.GroupedQuery;
import dev.logbridge.platform.query.Selection;
import dev.logbridge.platform.query.SortKey;
import dev.logbridge.platform.query.Step;
import dev.logbridge.platform.query.Test;
import dev.logbridge.platform.query.TimeWindow;
import dev.logbridge.platform.write.Precondition;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;

/** Whatever is written, tuned or restarted, a platform with every optimisation on answers as one with none. */
class TunedAnswersTest {
    private static final long HOUR = 3_600_000;
    private static final long START = 1_800_000_000_000L;
    private static final Expression.Field TIME = new Expression.Field("time", FieldType.TIME);
    private static final Expression LEVEL = new Expression.Field("level", FieldType.STRING);
    private static final Expression TAGS = new Expression.Field("tags", FieldType.STRING);
    private static final Expression SIZE = new Expression.Field("size", FieldType.LONG);
    private static final Expression RARE = new Expression.Field("rare", FieldType.DOUBLE);
    private static final Expression WORDS = new Expression.Field("text", FieldType.TOKENS);
    private static final List<Filter> FILTERS = List.of(
            Filter.ALL,
            Filter.ALL,
            is(LEVEL, "l1"),
            is(WORDS, "a"),
            Filter.not(is(WORDS, "a")),
            new Filter.Matches(WORDS, new Test.Pattern("a.b|u1[0-3]1.*")),
            Filter.anyOf(is(WORDS, "a.b"), is(LEVEL, "l2")),
            new Filter.Phrase(
                    "text", List.of(new Filter.Phrase.Word(0, word("a")), new Filter.Phrase.Word(1, word("c"))), 0));
    private static final List<List<Expression>> KEYS = List.of(
            List.of(),
            List.of(LEVEL),
            List.of(TAGS, LEVEL),
            List.of(new Expression.Slice(TIME, new Value.Whole(3 * HOUR), new Value.Whole(HOUR))),
            List.of(
                    LEVEL,
                    new Expression.Stretch(TIME, List.of(START + 5 * HOUR, START + 30 * HOUR), List.of(2L, 1L))));
    private static final List<Calculation> CALCULATIONS = List.of(
            Calculation.COUNT,
            new Calculation(new Aggregate.Count(), is(WORDS, "a")),
            Calculation.of(new Aggregate.Average(RARE)),
            Calculation.of(new Aggregate.Min(RARE)),
            Calculation.of(new Aggregate.Max(TIME)),
            Calculation.of(new Aggregate.Sum(SIZE)),
            new Calculation(new Aggregate.DistinctCount(TAGS, 3000), is(LEVEL, "l1")),
            Calculation.of(new Aggregate.Quantiles(SIZE, List.of(0.25, 0.5, 1.0))));

    private final Random random = new Random(11);

    @org.junit.jupiter.api.Test
    void tuningNeverChangesAnAnswer(@TempDir Path folder) throws Exception {
        try (var store = new TestStore(folder)) {
            Platform plain = store.open(store.settings("plain", Set.of(), false));
            PlatformSettings eager = store.settings("tuned", EnumSet.allOf(Optimisation.class), true);
            Platform tuned = store.open(eager);
            List.of(plain, tuned).forEach(platform -> platform.createNamespace("logs"));
            var built = EnumSet.noneOf(TuningReport.Kind.class);
            for (int round = 0; round < 12; round++) {
                write(List.of(plain, tuned), round);
                for (int i = 0; i < 20; i++) {
                    long seed = random.nextLong();
                    assertThat(answer(tuned, seed))
                            .as("round %d, seed %d", round, seed)
                            .isEqualTo(answer(plain, seed));
                }
                while (tuned.tuning().pending() > 0) {
                    Thread.sleep(20);
                }
                List<TuningReport.Item> items = tuned.tuning().items();
                items.stream()
                        .filter(item -> item.state() == TuningReport.State.BUILT)
                        .forEach(item -> built.add(item.kind()));
                if (round == 4) {
                    tuned.purge();
                } else if (round == 7) {
                    tuned.close();
                    tuned = store.open(eager);
                } else if (round == 10) {
                    for (TuningReport.Item item : items) {
                        if (item.kind() == TuningReport.Kind.WORD_INDEX) {
                            tuned.setTuningRule(item.id(), TuningReport.Rule.FORBIDDEN);
                        }
                    }
                }
            }
            assertThat(built).containsExactlyInAnyOrder(TuningReport.Kind.values());
        }
    }

    /** Late logs in every round, and replacements and deletes in some. */
    private void write(List<Platform> platforms, int round) {
        List<String> logs =
                Stream.generate(this::log).limit(round == 0 ? 4000 : 5).toList();
        String id = "id" + random.nextInt(2);
        String replacement = log();
        for (Platform platform : platforms) {
            Namespace namespace = platform.namespaces().getFirst();
            TestStore.append(platform, namespace, logs);
            if (round % 2 == 1) {
                TestStore.put(platform, namespace, id, Precondition.NONE, replacement);
            } else if (round % 4 == 2) {
                TestStore.delete(platform, namespace, id);
            }
            platform.refresh(List.of(namespace));
        }
    }

    private String log() {
        List<String> words = List.of("a", "a.b", "c", "b_a");
        return "{'time':%d,'level':'l%d','size':%d,'tags':['t%d','t%d'],'text':'%s %s u%d'%s}"
                .formatted(
                        START + random.nextLong(100 * HOUR),
                        random.nextInt(3),
                        random.nextInt(50),
                        random.nextInt(4),
                        random.nextInt(9),
                        words.get(random.nextInt(4)),
                        words.get(random.nextInt(4)),
                        random.nextInt(),
                        random.nextInt(50) == 0 ? ",'rare':" + (random.nextInt(20) - 10) + ".5" : "");
    }

    private static List<Group> answer(Platform platform, long seed) {
        var random = new Random(seed);
        long from = START + random.nextLong(20 * HOUR);
        List<Expression> keys = KEYS.get(random.nextInt(KEYS.size()));
        Selection selection = keys.isEmpty() || random.nextBoolean()
                ? Selection.all(1000)
                : new Selection(
                        Filter.ALL,
                        List.of(new SortKey(new Expression.Result(3, 0, ValueType.DOUBLE), true, false)),
                        keys.size() - 1,
                        2,
                        1000);
        try (View view = platform.view(platform.namespaces())) {
            return view.aggregate(GroupedQuery.of(
                    platform.namespaces(),
                    Filter.allOf(
                            TimeWindow.between(TIME, from, from + 70 * HOUR),
                            FILTERS.get(random.nextInt(FILTERS.size()))),
                    keys.stream().<Step>map(Step.GroupBy::new).toList(),
                    CALCULATIONS,
                    selection));
        }
    }

    private static Test word(String text) {
        return Test.is(new Value.Text(text));
    }

    private static Filter is(Expression field, String text) {
        return new Filter.Matches(field, word(text));
    }
}
