package dev.logbridge.gateway.cli;

import com.fasterxml.jackson.databind.JsonNode;
import dev.logbridge.dsl.Json;
import dev.logbridge.dsl.RequestException;
import dev.logbridge.gateway.StartupException;
import dev.logbridge.gateway.http.GatewayClient;
import java.io.IOException;
import java.time.Duration;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "backup", description = "Has a running gateway's ClickHouse copy the store to its folder of backups.")
final class BackupCommand implements Callable<Integer> {
    /** The copy takes as long as it takes. */
    private static final Duration PATIENCE = Duration.ofDays(7);

    @Parameters(paramLabel = "NAME", description = "A new name. One that ends in .zip or .tar makes an archive.")
    private String name = "";

    @Option(names = "--base", paramLabel = "NAME", description = "Copy only what this earlier backup lacks.")
    private @Nullable String base;

    @CommandLine.Mixin
    private GatewayOptions gateway = new GatewayOptions();

    @Override
    public Integer call() throws IOException {
        byte[] request = Json.MAPPER.writeValueAsBytes(
                Json.MAPPER.createObjectNode().put("name", name).put("base", base));
        try (GatewayClient client = gateway.connect()) {
            JsonNode summary = Json.MAPPER.readTree(client.post("/_logbridge/backup", request, PATIENCE));
            System.out.printf(
                    Locale.ROOT,
                    "Backed up to %s (%,d bytes written)%n",
                    summary.path("names").valueStream().map(JsonNode::asText).collect(Collectors.joining(", ")),
                    summary.path("bytes").asLong());
            return 0;
        } catch (RequestException e) {
            throw new StartupException("Cannot back up: " + e.reason(), e);
        }
    }
}
