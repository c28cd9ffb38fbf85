package dev.logbridge.gateway.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.logbridge.platform.Namespace;
import dev.logbridge.platform.Platform;
import dev.logbridge.platform.Value;
import dev.logbridge.platform.clickhouse.ClickHouse;
import dev.logbridge.platform.cluster.TableDefinitions;
import dev.logbridge.platform.sql.Sql;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The embedded engine cannot run a replicated table. It can check one's definition, and with a Keeper create it. */
class ReplicaDefinitionsTest {
    private static final String KEEPER = System.getProperty("keeper", "");

    @Test
    void theEngineAcceptsEveryTableAsAReplica(@TempDir Path folder) throws IOException {
        String keeper = KEEPER.isEmpty()
                ? ""
                : "<zookeeper><node><host>%s</host><port>%s</port></node></zookeeper>"
                        .formatted((Object[]) KEEPER.split(":"));
        Files.writeString(
                Files.createDirectories(folder.resolve("engine/config.d")).resolve("replica.xml"),
                "<clickhouse><macros><replica>one</replica></macros>" + keeper + "</clickhouse>");
        String copy = "copy_" + UUID.randomUUID().toString().substring(0, 8);
        try (var store = new TestStore(folder);
                var server = new ClickHouse(store.settings(copy))) {
            Platform platform = store.open("plain");
            Namespace logs = platform.createNamespace("logs");
            TestStore.append(platform, logs, List.of("{'time':1,'level':'info','tags':['a','b']}"));
            platform.refresh(List.of(logs));
            server.createDatabase();

            List<List<Value>> tables = definitions(server, "plain");
            assertThat(tables).hasSize(6);
            for (List<Value> table : tables) {
                var name = new Sql.Name(table.getFirst().asText());
                String first =
                        TableDefinitions.asReplica(table.getLast().asText().replace("plain.", ""), copy, 0, name);
                // Other shards get their definitions from the first one's.
                String second = TableDefinitions.asReplica(first, copy, 1, name);
                assertThat(second).isEqualTo(first.replace(copy + "/0/", copy + "/1/"));
                if (KEEPER.isEmpty()) {
                    assertThatThrownBy(() -> server.execute(second)).hasMessageContaining("NO_ZOOKEEPER");
                } else {
                    server.execute(second);
                }
            }
            assertThat(definitions(server, copy)).hasSize(KEEPER.isEmpty() ? 0 : 6);
        }
    }

    private static List<List<Value>> definitions(ClickHouse server, String database) {
        return server.rows(
                "SELECT name, create_table_query FROM system.tables WHERE engine LIKE '%MergeTree' AND database = '"
                        + database + "'",
                Map.of());
    }
}
