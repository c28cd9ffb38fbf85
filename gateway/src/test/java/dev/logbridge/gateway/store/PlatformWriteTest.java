package dev.logbridge.gateway.store;

import static dev.logbridge.gateway.store.TestStore.append;
import static dev.logbridge.gateway.store.TestStore.delete;
import static dev.logbridge.gateway.store.TestStore.put;
import static dev.logbridge.gateway.store.TestStore.sources;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.logbridge.platform.FieldType;
import dev.logbridge.platform.Namespace;
import dev.logbridge.platform.Platform;
import dev.logbridge.platform.PlatformException;
import dev.logbridge.platform.Value;
import dev.logbridge.platform.View;
import dev.logbridge.platform.clickhouse.Parallel;
import dev.logbridge.platform.query.Expression;
import dev.logbridge.platform.query.Filter;
import dev.logbridge.platform.write.Origin;
import dev.logbridge.platform.write.Precondition;
import dev.logbridge.platform.write.WriteBatch;
import dev.logbridge.platform.write.WriteResult.Outcome;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PlatformWriteTest {
    private static TestStore store;
    private static Platform platform;

    @BeforeAll
    static void start(@TempDir Path folder) throws IOException {
        store = new TestStore(folder);
        platform = store.open("writes");
    }

    @AfterAll
    static void stop() {
        store.close();
    }

    @Test
    void aViewIsNotChangedByLaterWritesOrByPurging() {
        Namespace logs = platform.createNamespace("views");
        String generated =
                append(platform, logs, List.of("{'n':1}", "{'n':2}")).getFirst().id();
        put(platform, logs, "a", Precondition.NONE, "{'n':3}");
        platform.refresh(List.of(logs));
        try (View before = platform.view(List.of(logs))) {
            assertThat(put(platform, logs, "a", Precondition.NONE, "{'n':4}").outcome())
                    .isEqualTo(Outcome.REPLACED);
            assertThat(delete(platform, logs, generated).outcome()).isEqualTo(Outcome.DELETED);
            platform.purge();
            assertThat(sources(before, List.of(logs), Filter.ALL)).containsExactly("{'n':1}", "{'n':2}", "{'n':3}");
            assertThat(all(platform, logs)).containsExactly("{'n':2}", "{'n':4}");
        }
        platform.purge();
        assertThat(store.count("writes", "t_views%_sources"))
                .as("two logs and a tombstone")
                .isEqualTo(3);
        assertThat(all(platform, logs)).containsExactly("{'n':2}", "{'n':4}");
        assertThat(platform.get(logs, List.of(generated, "a")).keySet()).containsExactly("a");
        assertThat(put(platform, logs, "a", Precondition.ABSENT, "{}").outcome())
                .isEqualTo(Outcome.CONFLICT);
    }

    @Test
    void anOriginIsStoredOnceWhateverItsTableAlsoAfterARestart() {
        var stream = new Origin.Stream("topic 0", 0, 0);
        try (Platform first = store.open("origins")) {
            Namespace logs = first.createNamespace("logs");
            List<Outcome> racing = Parallel.map(
                    List.of(logs, first.createNamespace("other"), logs), to -> deliver(first, to, stream, 1));
            assertThat(racing).containsExactlyInAnyOrder(Outcome.CREATED, Outcome.REPEAT, Outcome.REPEAT);
        }
        Platform second = store.open("origins");
        Namespace logs = second.createNamespace("third");
        assertThat(deliver(second, logs, stream, 1)).isEqualTo(Outcome.REPEAT);
        assertThat(deliver(second, logs, stream, 0)).isEqualTo(Outcome.CREATED);
        assertThat(deliver(second, logs, new Origin.Stream("topic 1", 0, 0), 1)).isEqualTo(Outcome.CREATED);
        assertThat(deliver(second, logs, new Origin.Stream("topic 0", 2, 5), 4)).isEqualTo(Outcome.REPEAT);
        assertThat(deliver(second, logs, new Origin.Stream("topic 2", 0, 9), 9)).isEqualTo(Outcome.CREATED);
        assertThat(deliver(second, logs, new Origin.Stream("topic 2", 3, 3), 3))
                .as("what a sender settled with a store that is no more")
                .isEqualTo(Outcome.CREATED);
        assertThat(all(second, logs)).containsExactly("{'n':0}", "{'n':1}", "{'n':9}", "{'n':3}");
    }

    @Test
    void aNestedElementMayGainASecondValueAtAnyTime() {
        String several = "{'call':[{'code':1},{'code':[3,2]}]}";
        var hasTwo = new Filter.Nested(
                "call",
                new Filter.Matches(
                        new Expression.Field("call.code", FieldType.LONG),
                        dev.logbridge.platform.query.Test.is(new Value.Whole(2))));
        var found = new ArrayList<String>();
        for (String log : List.of("{'call':[{'code':1},{},{'code':2}]}", several, "{'call':{'code':2}}")) {
            try (Platform restarted = store.open("elements")) {
                Namespace logs = restarted.namespace("logs").orElseGet(() -> restarted.createNamespace("logs"));
                for (String written : List.of(log, "{'n':1}")) {
                    append(restarted, logs, List.of(written));
                    restarted.refresh(List.of(logs));
                }
                found.add(log);
                try (View view = restarted.view(List.of(logs))) {
                    assertThat(sources(view, List.of(logs), hasTwo)).isEqualTo(found);
                }
            }
        }
    }

    private static Outcome deliver(Platform platform, Namespace namespace, Origin.Stream stream, long position) {
        try (WriteBatch batch = platform.newBatch(0)) {
            batch.put(
                    namespace,
                    null,
                    "",
                    Precondition.NONE,
                    TestStore.source("{'n':" + position + "}"),
                    TestStore.INDEXER);
            batch.cameFrom(new Origin(stream, position));
            return batch.commit().getFirst().outcome();
        }
    }

    @Test
    void ofRacingCreatesExactlyOneWins() {
        Namespace logs = platform.createNamespace("race");
        List<Outcome> outcomes = Parallel.map(
                IntStream.range(0, 40).boxed().toList(),
                n -> put(platform, logs, "id" + n % 4, Precondition.ABSENT, "{'n':" + n + "}")
                        .outcome());
        assertThat(outcomes).filteredOn(Outcome.CREATED::equals).hasSize(4);
        assertThat(all(platform, logs)).hasSize(4);
    }

    @Test
    void aFailedLogLeavesTheRestOfItsBatch() {
        Namespace logs = platform.createNamespace("partial");
        try (WriteBatch batch = platform.newBatch(0)) {
            batch.put(logs, null, "", Precondition.NONE, TestStore.source("{'s':'one'}"), TestStore.INDEXER);
            assertThatThrownBy(() -> batch.put(logs, null, "", Precondition.NONE, TestStore.source("{}"), (_, sink) -> {
                        sink.addString("s", "lost");
                        throw new IllegalStateException("bad");
                    }))
                    .hasMessage("bad");
            batch.put(logs, null, "", Precondition.NONE, TestStore.source("{'s':'two'}"), TestStore.INDEXER);
            assertThat(batch.commit()).hasSize(2);
        }
        assertThat(all(platform, logs)).containsExactly("{'s':'one'}", "{'s':'two'}");
        try (View view = platform.view(List.of(logs))) {
            assertThat(view.isMultiValued(logs, "s")).isFalse();
        }
    }

    @Test
    void dailyNamespacesShareATableAndLeaveItSeparately() {
        Namespace first = platform.createNamespace("daily-2027.01.01");
        Namespace second = platform.createNamespace("daily-2027.01.02");
        put(platform, first, "same", Precondition.ABSENT, "{'n':1}");
        put(platform, second, "same", Precondition.ABSENT, "{'n':2}");
        assertThat(all(platform, second)).containsExactly("{'n':2}");
        assertThat(store.count("writes", "t_daily%_rows")).isEqualTo(2);
        try (View both = platform.view(List.of(first, second))) {
            assertThat(sources(both, List.of(first, second), Filter.ALL)).hasSize(2);
        }
        platform.deleteNamespace(first);
        platform.purge();
        assertThat(store.count("writes", "t_daily%_rows")).isEqualTo(1);
        assertThat(all(platform, second)).containsExactly("{'n':2}");
        assertThat(all(platform, platform.createNamespace(first.name()))).isEmpty();
    }

    @Test
    void retentionRemovesOldLogsOnly() {
        Clock later = Clock.offset(Clock.systemUTC(), Duration.ofDays(5));
        String recent = "{'time':" + later.millis() + "}";
        try (Platform early = store.open("retention")) {
            Namespace logs = early.createNamespace("retained");
            append(early, logs, List.of("{'time':5}", recent, "{}"));
            early.setRetention(logs, Duration.ofDays(2));
        }
        Platform late = store.open(store.settings("retention"), later);
        Namespace logs = late.namespaces().getFirst();
        append(late, logs, List.of("{'time':6}"));
        late.purge();
        assertThat(all(late, logs)).containsExactly(recent, "{'time':6}");
        assertThat(store.count("retention", "t_retained%_sources")).isEqualTo(2);
    }

    @Test
    void aFieldKeepsItsValuesWhenItMovesFromTheOverflowToAColumn() {
        Namespace logs = platform.createNamespace("promoted");
        append(platform, logs, List.of("{'n':0}"));
        all(platform, logs);
        append(platform, logs, List.of("{'late':'v7'}"));
        all(platform, logs);
        for (int round = 0; round < 2; round++) {
            int distinct = round == 0 ? 10 : 9000;
            append(
                    platform,
                    logs,
                    IntStream.range(0, 9000)
                            .mapToObj(n -> "{'late':'v" + n % distinct + "'}")
                            .toList());
            platform.refresh(List.of(logs));
        }
        var seven = new Filter.Matches(
                new Expression.Field("late", FieldType.STRING),
                dev.logbridge.platform.query.Test.is(new Value.Text("v7")));
        try (View view = platform.view(List.of(logs))) {
            assertThat(sources(view, List.of(logs), seven)).hasSize(1 + 900 + 1).containsOnly("{'late':'v7'}");
        }
    }

    @Test
    void aFullQueueRefusesABatchUntilThereIsRoom() {
        long room = store.settings("writes").queueBytes();
        try (WriteBatch _ = platform.newBatch(room)) {
            assertThatThrownBy(() -> platform.newBatch(1))
                    .isInstanceOfSatisfying(
                            PlatformException.class,
                            e -> assertThat(e.kind()).isEqualTo(PlatformException.Kind.OVERLOADED));
        }
        platform.newBatch(room).close();
    }

    @Test
    void aSecondGatewayIsKeptOut() {
        assertThatThrownBy(() -> store.open("writes"))
                .hasMessageContaining("another Logbridge is using the database writes");
    }

    @Test
    void aNewerFormatIsRefusedAndLeftAlone() {
        try (Platform newer = store.open("newer")) {
            append(newer, newer.createNamespace("logs"), List.of("{'n':1}"));
            newer.metadata().put("platform.format", "version", "3");
        }
        long rows = store.count("newer", "%");
        assertThatThrownBy(() -> store.open("newer")).hasMessageContaining("format version 3");
        assertThat(store.count("newer", "%")).isEqualTo(rows);
    }

    private static List<String> all(Platform from, Namespace namespace) {
        from.refresh(List.of(namespace));
        try (View view = from.view(List.of(namespace))) {
            return sources(view, List.of(namespace), Filter.ALL);
        }
    }
}
