package dev.logbridge.compat.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.logbridge.compat.support.Await;
import dev.logbridge.compat.support.EngineNode;
import dev.logbridge.compat.support.Launch;
import dev.logbridge.compat.support.Server;
import dev.logbridge.compat.support.Servers;
import dev.logbridge.gateway.config.ConfigFile;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** Needs two ClickHouse servers with one Keeper, whose URLs are the property {@code replicas}. */
@EnabledIfSystemProperty(named = "replicas", matches = ".+,.+")
class ReplicationTest {
    @Test
    @Timeout(600)
    void everyLogOutlivesTheReplicaThatTookIt(@TempDir Path folder) throws Exception {
        List<URI> replicas = Stream.of(System.getProperty("replicas").split(","))
                .map(URI::create)
                .toList();
        String database = Servers.uniqueName();
        String config = "clickhouse: {url: '%s', database: %s}\ncluster.replicas: ['%s']"
                .formatted(replicas.getFirst(), database, replicas.getLast());
        try (Server gateway = Launch.logbridge(folder, Launch.LIGHT_JVM, config)) {
            var load = new Load(List.of(gateway.backend()), "logs");
            try (load) {
                load.awaitProgress();
                // Its tables leave Keeper, as they would if the server died.
                assertThat(sql(replicas.getFirst(), "DETACH DATABASE " + database + " SYNC"))
                        .isEmpty();
                load.awaitProgress();
                assertThat(sql(replicas.getFirst(), "ATTACH DATABASE " + database))
                        .isEmpty();
                load.awaitProgress();
            }
            load.verify(gateway.backend());
            String count = "SELECT count() FROM merge('" + database + "', '_sources$')";
            Await.until(
                    "the replicas to agree",
                    () -> sql(replicas.getFirst(), count).equals(sql(replicas.getLast(), count)));
            assertThat(Long.parseLong(sql(replicas.getFirst(), count))).isPositive();
        } finally {
            replicas.forEach(replica -> sql(replica, "DROP DATABASE IF EXISTS " + database + " SYNC"));
        }
    }

    private static String sql(URI server, String statement) {
        String password = System.getenv().getOrDefault(ConfigFile.PASSWORD_VARIABLE, "");
        return EngineNode.sql(server, "default", password, statement);
    }
}
