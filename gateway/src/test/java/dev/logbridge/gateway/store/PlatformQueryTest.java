package dev.logbridge.gateway.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.logbridge.platform.FieldType;
import dev.logbridge.platform.Namespace;
import dev.logbridge.platform.Platform;
import dev.logbridge.platform.PlatformSettings;
import dev.logbridge.platform.Value;
import dev.logbridge.platform.ValueType;
import dev.logbridge.platform.View;
import dev.logbridge.platform.query.Aggregate;
import dev.logbridge.platform.query.BasicFunction;
import dev.logbridge.platform.query.Calculation;
import dev.logbridge.platform.query.Expression;
import dev.logbridge.platform.query.Filter;
import dev.logbridge.platform.query.GroupedQuery;
import dev.logbridge.platform.query.RawQuery;
import dev.logbridge.platform.query.Selection;
import dev.logbridge.platform.query.SortKey;
import dev.logbridge.platform.query.Step;
import dev.logbridge.platform.query.Test;
import java.io.IOException;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The same logs give the same answers from columns, from the overflow, and split over tables that differ. */
class PlatformQueryTest {
    private static final List<String> LOGS = List.of(
            "{'n':1,'time':1000,'level':'info','size':10,'tags':['a','b','a'],'blank':['x',''],'text':'quick brown fox','ok':true,'ip':1}",
            "{'n':2,'time':2500,'level':'warn','size':2.5,'tags':'b','text':['lazy dog','brown bear'],'ok':false}",
            "{'n':3,'time':-500,'level':'','size':'7','text':'fox brown|red quick quick','item':[{'k':'x','v':1},{'k':'y','v':2}]}",
            "{'n':4,'size':'big','level':'it\\\\s {a:String} ?','item':{'k':'x','v':2,'part':[{'w':5},{'w':6}]}}",
            "{'n':5,'time':[1200,9000],'level':'info'}");
    private static final Expression.Field N = new Expression.Field("n", FieldType.LONG);
    private static final Expression.Field TIME = new Expression.Field("time", FieldType.TIME);
    private static final Expression.Field SIZE = new Expression.Field("size", FieldType.DOUBLE);
    private static final Map<String, Platform> PLATFORMS = new HashMap<>();
    private static TestStore store;

    private View view;
    private List<Namespace> namespaces;

    @Retention(RetentionPolicy.RUNTIME)
    @ParameterizedTest
    @ValueSource(strings = {"columns", "overflow", "split"})
    private @interface InEveryLayout {}

    @BeforeAll
    static void load(@TempDir Path folder) throws IOException {
        store = new TestStore(folder);
        for (String layout : List.of("columns", "overflow", "split")) {
            PlatformSettings usual = store.settings(layout);
            Platform platform = store.open(new PlatformSettings(
                    usual.server(),
                    usual.user(),
                    usual.password(),
                    layout,
                    usual.queueBytes(),
                    layout.equals("overflow") ? 0 : usual.columnBudget(),
                    usual.columnCacheBytes(),
                    usual.sourceCacheBytes(),
                    usual.optimisations(),
                    false));
            int cut = layout.equals("split") ? 2 : LOGS.size();
            TestStore.append(platform, platform.createNamespace("first"), LOGS.subList(0, cut));
            TestStore.append(platform, platform.createNamespace("second"), LOGS.subList(cut, LOGS.size()));
            PLATFORMS.put(layout, platform);
        }
    }

    @AfterAll
    static void stop() {
        store.close();
    }

    @InEveryLayout
    void filtersSeeEveryTypeAndShape(String layout) {
        open(layout);
        assertThat(TestStore.sources(view, namespaces, Filter.ALL)).isEqualTo(LOGS);
        assertThat(numbers(is("level", "info"))).containsExactly(1L, 5L);
        assertThat(numbers(Filter.not(is("level", "info")))).containsExactly(2L, 3L, 4L);
        assertThat(numbers(is("level", ""))).containsExactly(3L);
        assertThat(numbers(is("level", "it\\s {a:String} ?"))).containsExactly(4L);
        assertThat(numbers(is("blank", ""))).containsExactly(1L);
        assertThat(numbers(is("tags", "b"))).containsExactly(1L, 2L);
        assertThat(numbers(Filter.anyOf(is("size", "10"), is("size", "2.5"), is("ok", "false"), is("ip", "0.0.0.1"))))
                .containsExactly(1L, 2L);
        assertThat(numbers(new Filter.Matches(SIZE, new Test.Range(new Value.Real(3), true, null, false))))
                .containsExactly(1L, 3L);
        assertThat(numbers(new Filter.Matches(new Expression.Field("size", FieldType.LONG), Test.ANY)))
                .containsExactly(1L, 3L);
        assertThat(numbers(new Filter.Matches(TIME, new Test.Range(null, false, new Value.Whole(1200), true))))
                .containsExactly(1L, 3L, 5L);
        assertThat(numbers(Filter.not(new Filter.Has("time")))).containsExactly(4L);
        assertThat(numbers(new Filter.Matches(text("level"), new Test.Pattern("w.*|i.f"))))
                .containsExactly(2L);
        assertThat(numbers(new Filter.AtLeast(
                        constant(2), List.of(is("level", "info"), is("tags", "a"), is("tags", "b")))))
                .containsExactly(1L);
    }

    @InEveryLayout
    void phrasesKeepPositions(String layout) {
        open(layout);
        assertThat(numbers(phrase(0, "brown", "fox"))).containsExactly(1L);
        assertThat(numbers(phrase(2, "brown", "fox"))).containsExactly(1L, 3L);
        assertThat(numbers(phrase(0, "fox", "red", "quick"))).containsExactly(3L);
        assertThat(numbers(phrase(3, "quick", "quick"))).containsExactly(3L);
        assertThat(numbers(phrase(99, "dog", "brown"))).isEmpty();
        assertThat(numbers(phrase(100, "dog", "brown"))).containsExactly(2L);
        assertThat(numbers(
                        new Filter.Matches(new Expression.Field("text", FieldType.TOKENS), new Test.Pattern("be.r"))))
                .containsExactly(2L);
    }

    @InEveryLayout
    void nestedValuesStayWithTheirElement(String layout) {
        open(layout);
        assertThat(numbers(is("item.k", "x"))).isEmpty();
        assertThat(numbers(new Filter.Nested("item", Filter.allOf(is("item.k", "x"), is("item.v", "2")))))
                .containsExactly(4L);
        assertThat(numbers(new Filter.Nested("item", new Filter.Nested("item.part", is("item.part.w", "6")))))
                .containsExactly(4L);
        assertThat(groups(
                        List.of(new Step.Enter("item"), new Step.GroupBy(text("item.k"))),
                        new Aggregate.Sum(new Expression.Field("item.v", FieldType.LONG))))
                .isEqualTo("x=3.0 y=2.0");
        assertThat(groups(List.of(new Step.Enter("item"), new Step.Leave("")), new Aggregate.Sum(N)))
                .isEqualTo("=7.0");
    }

    @InEveryLayout
    void aLogCountsOncePerGroup(String layout) {
        open(layout);
        assertThat(groups(List.of(new Step.GroupBy(text("tags"))), new Aggregate.Count()))
                .isEqualTo("a=1 b=2");
        assertThat(groups(
                        List.of(new Step.GroupBy(
                                new Expression.Slice(TIME, new Value.Whole(2000), new Value.Whole(0)))),
                        new Aggregate.Count()))
                .isEqualTo("-2000=1 0=2 2000=1 8000=1");
        assertThat(groups(
                        List.of(new Step.GroupBy(new Expression.Stretch(TIME, List.of(0L, 2000L), List.of(7L, 8L)))),
                        new Aggregate.Max(N)))
                .isEqualTo("7=5 8=5");
        assertThat(groups(
                        List.of(new Step.GroupBy(
                                new Expression.OrElse(text("ok"), new Expression.Constant(new Value.Text("?"))))),
                        new Aggregate.Count()))
                .isEqualTo("?=3 false=1 true=1");
        assertThat(groups(List.of(new Step.GroupBy(text("absent"))), new Aggregate.Count()))
                .isEmpty();
    }

    @InEveryLayout
    void calculationsReadEveryValue(String layout) {
        open(layout);
        assertThat(groups(List.of(), new Aggregate.Average(SIZE))).isEqualTo("=6.5");
        assertThat(groups(List.of(), new Aggregate.Min(TIME))).isEqualTo("=-500");
        assertThat(groups(List.of(), new Aggregate.Min(new Expression.Field("absent", FieldType.LONG))))
                .isEqualTo("=none");
        assertThat(groups(List.of(), new Aggregate.ValueCount(text("tags")))).isEqualTo("=4");
        assertThat(groups(List.of(), new Aggregate.DistinctCount(text("tags"), 3000)))
                .isEqualTo("=2");
        assertThat(groups(List.of(), new Aggregate.DistinctCount(text("level"), 3000)))
                .isEqualTo("=4");
        assertThat(groups(List.of(), new Aggregate.Quantiles(N, List.of(0.0, 0.25, 0.5, 1.0))))
                .isEqualTo("=1.0,1.75,3.0,5.0");
        assertThat(groups(List.of(), new Aggregate.Quantiles(SIZE, List.of(0.5))))
                .isEqualTo("=7.0");
        assertThat(groups(List.of(), new Aggregate.Sum(new Expression.Nth(TIME, constant(1)))))
                .isEqualTo("=9000.0");
        assertThat(groups(
                        List.of(),
                        new Aggregate.Sum(
                                new Expression.Call(BasicFunction.MULTIPLY, List.of(TIME, N), ValueType.LONG))))
                .isEqualTo("=55500.0");
        assertThatThrownBy(() -> groups(List.of(), new Aggregate.Sum(new Expression.Required(SIZE, "no size"))))
                .hasMessage("no size");
    }

    @InEveryLayout
    void sortsPutMissingValuesWhereAsked(String layout) {
        open(layout);
        var newest = new RawQuery(
                namespaces, Filter.ALL, List.of(), List.of(new SortKey(TIME, true, false)), List.of(N), 1, 10);
        assertThat(view.find(newest))
                .extracting(hit -> hit.values().getFirst().getFirst().asLong())
                .containsExactly(2L, 1L, 3L, 4L);
        var firstPerTag = new RawQuery(
                namespaces,
                Filter.ALL,
                List.of(new Step.GroupBy(text("tags"))),
                List.of(new SortKey(SIZE, false, true)),
                List.of(N),
                0,
                1);
        assertThat(view.find(firstPerTag))
                .extracting(hit -> hit.values().getFirst().getFirst().asLong())
                .containsExactly(1L, 2L);
    }

    private void open(String layout) {
        Platform platform = PLATFORMS.get(layout);
        namespaces = platform.namespaces();
        view = platform.view(namespaces);
    }

    private List<Long> numbers(Filter filter) {
        return view.find(new RawQuery(namespaces, filter, List.of(), List.of(), List.of(N), 0, 10)).stream()
                .map(hit -> hit.values().getFirst().getFirst().asLong())
                .toList();
    }

    private String groups(List<Step> steps, Aggregate aggregate) {
        return view
                .aggregate(GroupedQuery.of(
                        namespaces, Filter.ALL, steps, List.of(Calculation.of(aggregate)), Selection.all(100)))
                .stream()
                .map(group -> print(new Value.Many(group.keys())) + "="
                        + print(group.results().getFirst()))
                .collect(Collectors.joining(" "));
    }

    private static String print(Value value) {
        return switch (value) {
            case Value.Many(List<Value> values) ->
                values.stream().map(PlatformQueryTest::print).collect(Collectors.joining(","));
            case Value.Whole(long number) -> Long.toString(number);
            case Value.Real(double number) -> Double.toString(number);
            case Value.None _ -> "none";
            default -> value.asText();
        };
    }

    private static Expression text(String field) {
        return new Expression.Field(field, FieldType.STRING);
    }

    private static Expression constant(long value) {
        return new Expression.Constant(new Value.Whole(value));
    }

    private static Filter is(String field, String value) {
        return new Filter.Matches(text(field), Test.is(new Value.Text(value)));
    }

    private static Filter phrase(int slop, String... words) {
        return new Filter.Phrase(
                "text",
                IntStream.range(0, words.length)
                        .mapToObj(i -> new Filter.Phrase.Word(i, Test.is(new Value.Text(words[i]))))
                        .toList(),
                slop);
    }
}
