package dev.logbridge.compat.operation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.logbridge.compat.support.Backend;
import dev.logbridge.compat.support.Child;
import dev.logbridge.compat.support.EngineNode;
import dev.logbridge.compat.support.Launch;
import dev.logbridge.compat.support.LocalCluster;
import dev.logbridge.compat.support.Server;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

@EnabledIfSystemProperty(named = "sharded.backup", matches = "true")
class ShardedBackupTest {
    private static final int LOGS = 40;

    @Test
    void eachShardIsBackedUpAndRestored(@TempDir Path folder) throws Exception {
        for (String node : List.of("data-1", "data-2")) {
            Files.writeString(
                    Files.createDirectories(folder.resolve(node + "/config.d")).resolve("backups.xml"),
                    "<clickhouse><backups><allowed_path>%s/backups</allowed_path></backups></clickhouse>"
                            .formatted(folder));
        }
        try (var cluster = new LocalCluster(folder)) {
            Server first = cluster.startGateway(Launch.LIGHT_JVM, false, "");
            LocalCluster.apply(first.backend(), cluster.state(2));
            for (int n = 0; n < LOGS; n++) {
                first.backend().require("PUT", "/logs/_doc/" + n + "?refresh=" + (n < 30), "{\"n\":" + n + "}");
            }
            first.backend().require("POST", "/_logbridge/backup", "{\"name\":\"both\"}");
            first.backend().require("PUT", "/logs/_doc/later?refresh", "{\"n\":-1}");
            first.close();

            List<EngineNode> shards = List.of(cluster.first(), cluster.second());
            Path config = Files.writeString(
                    folder.resolve("restore.yml"),
                    "clickhouse: {user: %s, password: \"%s\"}".formatted(EngineNode.USER, cluster.password()));
            assertThat(cluster.queryNode().sql("DROP DATABASE logbridge SYNC")).isEmpty();
            for (EngineNode shard : shards) {
                assertThat(shard.sql("DROP DATABASE logbridge SYNC")).isEmpty();
                String name = "both-shard" + (shards.indexOf(shard) + 1);
                Child restore = Launch.command(
                        folder.resolve("restore.log"),
                        "restore",
                        name,
                        "--config=" + config,
                        "--clickhouse=" + shard.url());
                assertThat(restore.awaitExit()).as(restore::output).isZero();
            }

            var numbers = new ArrayList<Integer>();
            Backend gateway = cluster.startGateway(Launch.LIGHT_JVM, false, "").backend();
            Scrolls.forEachSource(
                    gateway, "/logs", "", log -> numbers.add(log.get("n").asInt()));
            assertThat(numbers)
                    .containsExactlyInAnyOrderElementsOf(
                            IntStream.range(0, LOGS).boxed().toList());
        }
    }
}
