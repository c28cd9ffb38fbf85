package dev.logbridge.gateway.store;

import static dev.logbridge.gateway.store.TestStore.append;
import static dev.logbridge.gateway.store.TestStore.delete;
import static dev.logbridge.gateway.store.TestStore.put;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.logbridge.platform.FieldType;
import dev.logbridge.platform.Namespace;
import dev.logbridge.platform.Platform;
import dev.logbridge.platform.PlatformSettings;
import dev.logbridge.platform.Value;
import dev.logbridge.platform.View;
import dev.logbridge.platform.admin.Administration;
import dev.logbridge.platform.admin.Declaration;
import dev.logbridge.platform.admin.Step;
import dev.logbridge.platform.clickhouse.ClickHouse;
import dev.logbridge.platform.cluster.Topology;
import dev.logbridge.platform.query.Expression;
import dev.logbridge.platform.query.Filter;
import dev.logbridge.platform.query.Hit;
import dev.logbridge.platform.query.RawQuery;
import dev.logbridge.platform.write.Precondition;
import dev.logbridge.platform.write.WriteResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The workflows that need no second server. The cold volume is a folder, or the bucket in the property {@code s3}. */
@Timeout(300)
class DeclaredStateTest {
    private static final String S3 = System.getProperty("s3", "");
    private static final String STORAGE = """
            <clickhouse><storage_configuration>
              <disks><cold>%s</cold></disks>
              <policies><tiered><volumes>
                <default><disk>default</disk></default>
                <cold><disk>cold</disk></cold>
              </volumes><move_factor>0</move_factor></tiered></policies>
            </storage_configuration></clickhouse>
            """;
    private static final String BUCKET = """
            <type>s3</type><endpoint>%s</endpoint><region>us-east-1</region>
            <access_key_id>logbridge</access_key_id><secret_access_key>logbridge</secret_access_key>
            <use_environment_credentials>false</use_environment_credentials>
            """;

    private static TestStore store;

    @BeforeAll
    static void start(@TempDir Path folder) throws IOException {
        String disk = S3.isEmpty() ? "<path>" + folder.resolve("cold") + "/</path>" : BUCKET.formatted(S3);
        Files.writeString(
                Files.createDirectories(folder.resolve("engine/config.d")).resolve("storage.xml"),
                STORAGE.formatted(disk));
        store = new TestStore(folder);
    }

    @AfterAll
    static void stop() {
        store.close();
    }

    @Test
    void aMovedTenantKeepsItsLogsIdsAndOpenViews() {
        Platform platform = store.open("moves");
        apply(platform, inTable("big", "shared"), inTable("small", "shared"));
        Namespace big = platform.createNamespace("big-2027.01.01");
        Namespace small = platform.createNamespace("small");
        // Enough for a phrasebook, which the copied sources are written with.
        List<WriteResult> generated = append(platform, big, logs(4500));
        append(platform, big, List.of("{'time':1,'level':'warn','n':-1}"));
        append(platform, small, logs(3));
        put(platform, big, "replaced", Precondition.NONE, "{'n':1}");
        put(platform, big, "replaced", Precondition.NONE, "{'n':2}");
        put(platform, big, "doomed", Precondition.NONE, "{'n':3}");
        List<String> before = all(platform, big);
        assertThat(tables("moves")).containsExactly("shared");

        try (View held = platform.view(List.of(big))) {
            apply(platform, inTable("big", "own"), inTable("small", "shared"));
            assertThat(all(platform, big)).isEqualTo(before);
            delete(platform, big, "doomed");
            delete(platform, big, generated.getFirst().id());
            platform.purge();
            assertThat(TestStore.sources(held, List.of(big), Filter.ALL)).isEqualTo(before);
        }
        redeclare(platform, inTable("big", "own"), inTable("small", "shared"));
        await(() -> store.count("moves", "t\\_shared%rows") == 3);
        platform.purge();
        platform.close();

        Platform reopened = store.open("moves");
        assertThat(all(reopened, big)).isEqualTo(before.subList(1, before.size() - 1));
        assertThat(all(reopened, small)).isEqualTo(logs(3));
        String lastId = generated.getLast().id();
        assertThat(reopened.get(big, List.of(lastId, "replaced", "doomed"))).containsOnlyKeys(lastId, "replaced");
        assertThat(put(reopened, big, "replaced", Precondition.NONE, "{}").version())
                .isEqualTo(3);
        append(reopened, reopened.createNamespace("big-2027.01.02"), logs(1));
        assertThat(tables("moves")).containsExactly("own", "shared");
        assertThatThrownBy(() -> plan(reopened, inTable("big", "shared"), inTable("small", "shared")))
                .hasMessageContaining("can move only to a new table");
    }

    @Test
    void droppingAndPromotingColumnsChangesNoValue() {
        Platform platform = store.open("columns");
        Namespace logs = platform.createNamespace("logs");
        append(
                platform,
                logs,
                List.of("{'level':'a','tags':['x','y','x'],'load':0.5,'ok':true}", "{'level':'','tags':['z']}", "{}"));
        List<List<List<Value>>> before = values(platform, logs);
        Set<String> fields = Set.of("level", "tags", "load", "ok");
        assertThat(fieldColumns("columns")).hasSize(4);

        apply(platform, new Declaration.Tenant("logs", null, null, null, Set.of(), fields));
        append(platform, logs, Collections.nCopies(1500, "{'level':'b'}"));
        assertThat(values(platform, logs)).isEqualTo(before);
        assertThat(fieldColumns("columns")).isEmpty();

        apply(platform, new Declaration.Tenant("logs", null, null, null, fields, Set.of()));
        assertThat(fieldColumns("columns")).hasSize(4);
        assertThat(values(platform, logs)).isEqualTo(before);
    }

    @Test
    void oldLogsGoToTheColdVolumeAndExpireOnlyOnceThatIsConfirmed() {
        PlatformSettings settings = store.settings("tiers");
        try (Platform longAgo = store.open(settings, Clock.offset(Clock.systemUTC(), Duration.ofDays(-10)))) {
            append(longAgo, longAgo.createNamespace("logs"), logs(100));
        }
        Platform platform = store.open(settings);
        Namespace logs = platform.namespace("logs").orElseThrow();
        append(platform, logs, logs(5));
        List<String> before = all(platform, logs);
        var tiers = new Declaration.Tiers("tiered", Map.of("cold", 7));

        apply(platform, new Declaration.Tenant("logs", null, null, tiers, Set.of(), Set.of()));
        assertThat(texts(
                        "tiers",
                        "SELECT disk_name || ' ' || toString(sum(rows)) FROM system.parts WHERE active AND database ="
                                + " 'tiers' AND table LIKE 't\\_%' GROUP BY disk_name, table ORDER BY disk_name"))
                .containsExactly("cold 100", "cold 100", "default 5", "default 5");
        assertThat(all(platform, logs)).isEqualTo(before);

        var expiring = new Declaration.Tenant("logs", null, 8, tiers, Set.of(), Set.of());
        assertThat(plan(platform, expiring)).singleElement().matches(Step::destroysData);
        assertThatThrownBy(() -> platform.administration().declare(state(expiring), false))
                .hasMessageContaining("must be confirmed");
        platform.purge();
        assertThat(all(platform, logs)).isEqualTo(before);
        apply(platform, expiring);
        assertThat(all(platform, logs)).isEqualTo(logs(5));

        var unknown = new Declaration.Tiers("tiered", Map.of("frozen", 7));
        assertThatThrownBy(() -> plan(platform, new Declaration.Tenant("logs", null, 8, unknown, Set.of(), Set.of())))
                .hasMessageContaining("has no volume [frozen], only [default, cold]");
    }

    private static Declaration.Tenant inTable(String name, String table) {
        return new Declaration.Tenant(name, table, null, null, Set.of(), Set.of());
    }

    private static Declaration state(Declaration.Tenant... tenants) {
        return new Declaration(Topology.UNDECLARED, List.of(tenants));
    }

    private static List<Step> plan(Platform platform, Declaration.Tenant... tenants) {
        return platform.administration().plan(state(tenants));
    }

    private static void redeclare(Platform platform, Declaration.Tenant... tenants) {
        platform.administration().declare(state(tenants), true);
    }

    private static void apply(Platform platform, Declaration.Tenant... tenants) {
        redeclare(platform, tenants);
        await(() -> {
            Administration.Status status = platform.administration().status();
            assertThat(status.failures()).isEmpty();
            return status.pending().isEmpty();
        });
        assertThat(plan(platform, tenants)).as("a second plan").isEmpty();
    }

    private static void await(BooleanSupplier condition) {
        while (!condition.getAsBoolean() && !Thread.currentThread().isInterrupted()) {
            LockSupport.parkNanos(50_000_000);
        }
    }

    private static List<String> logs(int count) {
        return IntStream.range(0, count)
                .mapToObj(n -> "{'time':%d,'level':'info','n':%d}".formatted(n, n))
                .toList();
    }

    private static List<String> all(Platform platform, Namespace namespace) {
        platform.refresh(List.of(namespace));
        try (View view = platform.view(List.of(namespace))) {
            return TestStore.sources(view, List.of(namespace), Filter.ALL);
        }
    }

    private static List<List<List<Value>>> values(Platform platform, Namespace namespace) {
        platform.refresh(List.of(namespace));
        List<Expression> fields = List.of(
                new Expression.Field("level", FieldType.STRING),
                new Expression.Field("tags", FieldType.STRING),
                new Expression.Field("load", FieldType.DOUBLE),
                new Expression.Field("ok", FieldType.BOOLEAN));
        try (View view = platform.view(List.of(namespace))) {
            return view.find(new RawQuery(List.of(namespace), Filter.ALL, List.of(), List.of(), fields, 0, 3)).stream()
                    .map(Hit::values)
                    .toList();
        }
    }

    private static List<String> tables(String database) {
        return texts(
                database,
                "SELECT DISTINCT splitByChar('_', name)[2] AS label FROM system.tables"
                        + " WHERE database = currentDatabase() AND name LIKE 't\\_%' ORDER BY label");
    }

    private static List<String> fieldColumns(String database) {
        return texts(
                database, "SELECT name FROM system.columns WHERE database = currentDatabase() AND name LIKE 'f\\_%'");
    }

    private static List<String> texts(String database, String sql) {
        try (var clickHouse = new ClickHouse(store.settings(database))) {
            return clickHouse.rows(sql, Map.of()).stream()
                    .map(row -> row.getFirst().asText())
                    .toList();
        }
    }
}
