package dev.logbridge.compat.migration;

import static org.assertj.core.api.Assertions.assertThat;

import dev.logbridge.compat.support.Backend;
import dev.logbridge.compat.support.Child;
import dev.logbridge.compat.support.Launch;
import dev.logbridge.compat.support.Project;
import dev.logbridge.compat.support.Server;
import dev.logbridge.compat.support.Servers;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** Runs the commands of docs/migration.md, with this run's addresses and a name of its own for the logs. */
class GuideTest {
    private static final Pattern BLOCK = Pattern.compile("```sh\n(.*?)```", Pattern.DOTALL);

    @Test
    void everyCommandWorks() throws IOException {
        Backend elasticsearch = Servers.elasticsearch();
        String name = Servers.uniqueName();
        var stand = new Stand(elasticsearch, new Backend(URI.create("http://127.0.0.1:" + Server.freePort())));
        stand.index(name + "-1", 10);
        Path folder = Stand.folder();
        String java = Launch.javaCommand("dev.logbridge.gateway.cli.Main").stream()
                .map(word -> "'" + word + "'")
                .collect(Collectors.joining(" "));
        assertThat(Files.writeString(folder.resolve("logbridge"), "#!/bin/sh\nexec " + java + " \"$@\"\n")
                        .toFile()
                        .setExecutable(true))
                .isTrue();
        List<String> blocks = BLOCK.matcher(Files.readString(Project.root().resolve("docs/migration.md")))
                .results()
                .map(block -> block.group(1)
                        .replace("http://localhost:9200", elasticsearch.url().toString())
                        .replace("localhost:9201", stand.gateway().url().getAuthority())
                        .replace(
                                "--port 9201", "--port " + stand.gateway().url().getPort())
                        .replace("logs-", name + "-"))
                .toList();

        try (Child gateway = shell(folder, "exec " + blocks.getFirst(), "server.log")) {
            gateway.awaitOutput("is ready");
            String strictCurl = "curl() { command curl -sS --noproxy '*' --fail-with-body \"$@\"; }\n";
            try (Child steps =
                    shell(folder, strictCurl + String.join("\n", blocks.subList(1, blocks.size())), "steps.log")) {
                assertThat(steps.awaitExit()).as(steps::output).isZero();
                assertThat(steps.output()).contains("verified 10 logs", "100.0%", "X-Logbridge-Backend: clickhouse");
            }
            assertThat(stand.route(name + "-*").path("stage").asText()).isEqualTo("migrated");
        }
    }

    private static Child shell(Path folder, String script, String log) throws IOException {
        return new Child(List.of("bash", "-ec", "cd \"$0\"\n" + script, folder.toString()), folder.resolve(log));
    }
}
