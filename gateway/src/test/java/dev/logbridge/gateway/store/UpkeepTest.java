package dev.logbridge.gateway.store;

import static dev.logbridge.gateway.store.TestStore.append;
import static dev.logbridge.gateway.store.TestStore.delete;
import static dev.logbridge.gateway.store.TestStore.put;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.logbridge.platform.Backups;
import dev.logbridge.platform.FieldType;
import dev.logbridge.platform.Namespace;
import dev.logbridge.platform.Optimisation;
import dev.logbridge.platform.Platform;
import dev.logbridge.platform.TuningReport;
import dev.logbridge.platform.View;
import dev.logbridge.platform.query.AggregationQuery;
import dev.logbridge.platform.query.Calculation;
import dev.logbridge.platform.query.Filter;
import dev.logbridge.platform.query.Selection;
import dev.logbridge.platform.write.Precondition;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Retention and restores, on a platform whose clock the test moves. */
class UpkeepTest {
    private static final Instant START = Instant.parse("2027-01-01T12:00:00Z");

    private static TestStore store;

    private volatile Instant now = START;

    @BeforeAll
    static void start(@TempDir Path folder) throws IOException {
        store = new TestStore(folder);
    }

    @AfterAll
    static void stop() {
        store.close();
    }

    @Test
    void anExpiredDayIsDroppedWholeWithItsFieldsIdsAndRollups() {
        Platform platform = open("days");
        Namespace logs = platform.createNamespace("logs");
        platform.setRetention(logs, Duration.ofDays(2));
        append(platform, logs, List.of(log("'gone':1,'retyped':'a'")));
        put(platform, logs, "chosen", Precondition.ABSENT, log("'kept':1"));
        platform.purge();
        now = START.plus(Duration.ofDays(2));
        String recent = log("'kept':2,'retyped':3");
        append(platform, logs, List.of(recent));
        platform.purge();
        assertThat(count(platform, logs)).isEqualTo(3);
        assertThat(platform.tuning().items()).anyMatch(item -> item.kind() == TuningReport.Kind.ROLLUP);

        now = START.plus(Duration.ofDays(3));
        platform.purge();
        assertThat(platform.tuning().items()).noneMatch(item -> item.kind() == TuningReport.Kind.ROLLUP);
        assertThat(count(platform, logs)).isEqualTo(1);
        assertThat(all(platform, logs)).containsExactly(recent);
        assertThat(platform.get(logs, List.of("chosen"))).isEmpty();
        assertThat(List.of(store.count("days", "t_%_sources"), store.count("days", "ids")))
                .containsExactly(1L, 0L);
        assertThat(
                        store.number(
                                "days",
                                "SELECT count() FROM system.mutations WHERE database = 'days' AND table LIKE 't_%' AND command LIKE '%DELETE%'"))
                .as("rewrites of the logs' tables")
                .isZero();
        var left = Map.of(
                "time", Set.of(FieldType.TIME), "kept", Set.of(FieldType.LONG), "retyped", Set.of(FieldType.LONG));
        assertThat(fields(platform, logs)).isEqualTo(left);

        platform.close();
        Platform again = open("days");
        assertThat(fields(again, logs)).isEqualTo(left);
        append(again, logs, List.of(log("'gone':5")));
        assertThat(fields(again, logs)).containsKey("gone");
    }

    @Test
    void aSharedDayLosesOnlyWhatHasExpiredAndIsDroppedLater() {
        Platform platform = open("shared");
        Namespace brief = platform.createNamespace("logs-000001");
        Namespace lasting = platform.createNamespace("logs-000002");
        platform.setRetention(brief, Duration.ofDays(1));
        String future = "{'time':" + START.plus(Duration.ofDays(5)).toEpochMilli() + ",'early':1}";
        append(platform, brief, List.of(log("'n':1"), future));
        append(platform, lasting, List.of(log("'n':2")));
        delete(platform, lasting, "a tombstone");
        platform.purge();

        now = START.plus(Duration.ofDays(3));
        platform.purge();
        assertThat(all(platform, brief)).containsExactly(future);
        assertThat(fields(platform, brief)).containsKey("early");
        assertThat(all(platform, lasting)).hasSize(1);

        now = START.plus(Duration.ofDays(30));
        platform.purge();
        assertThat(all(platform, brief)).isEmpty();
        assertThat(all(platform, lasting)).hasSize(1);
        platform.setRetention(lasting, Duration.ofDays(20));
        platform.purge();
        assertThat(store.count("shared", "t_%")).isZero();
    }

    @Test
    void aRestoreNeverOverwritesAndOneThatWasCutShortMustBeRepeated() {
        Platform original = open("original");
        Namespace logs = original.createNamespace("logs");
        append(original, logs, List.of("{'n':1}"));
        original.backUp("one.tar", null);
        original.close();
        assertThatThrownBy(() -> Backups.restore(store.settings("original"), "one.tar"))
                .hasMessageContaining("not empty");
        assertThatThrownBy(() -> Backups.restore(store.settings("copy"), "absent"))
                .hasMessageContaining("not found");

        store.execute("copy", "CREATE TABLE copy.unfinished_restore (name String) ENGINE = Null");
        assertThatThrownBy(() -> open("copy")).hasMessageContaining("did not finish");
        Backups.restore(store.settings("copy"), "one.tar");
        assertThat(all(open("copy"), logs)).containsExactly("{'n':1}");
    }

    private Platform open(String database) {
        InstantSource moved = () -> now;
        return store.open(
                store.settings(database, EnumSet.allOf(Optimisation.class), true), moved.withZone(ZoneOffset.UTC));
    }

    private String log(String fields) {
        return "{'time':" + now.toEpochMilli() + "," + fields + "}";
    }

    private static long count(Platform platform, Namespace logs) {
        try (View view = platform.view(List.of(logs))) {
            var query = new AggregationQuery(
                    List.of(logs), Filter.ALL, List.of(), List.of(Calculation.COUNT), Selection.all(1));
            return view.aggregate(query).getFirst().results().getFirst().asLong();
        }
    }

    private static Map<String, Set<FieldType>> fields(Platform platform, Namespace logs) {
        platform.refresh(List.of(logs));
        try (View view = platform.view(List.of(logs))) {
            return Map.copyOf(view.fields(logs));
        }
    }

    private static List<String> all(Platform platform, Namespace logs) {
        try (View view = platform.view(List.of(logs))) {
            return TestStore.sources(view, List.of(logs), Filter.ALL);
        }
    }
}
