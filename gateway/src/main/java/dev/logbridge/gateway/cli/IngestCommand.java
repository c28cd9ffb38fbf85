package dev.logbridge.gateway.cli;

import dev.logbridge.gateway.StartupException;
import dev.logbridge.gateway.config.ConfigFile;
import dev.logbridge.gateway.http.GatewayClient;
import dev.logbridge.gateway.kafka.KafkaIngest;
import dev.logbridge.gateway.kafka.KafkaSettings;
import dev.logbridge.gateway.kafka.RemoteSink;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "ingest", description = "Takes logs from Kafka to a running gateway, and serves no requests itself.")
final class IngestCommand implements Callable<Integer> {
    @Option(names = "--config", paramLabel = "FILE", required = true, description = "YAML with a kafka section.")
    private @Nullable Path configFile;

    @CommandLine.Mixin
    private GatewayOptions gateway = new GatewayOptions();

    @Override
    public Integer call() throws InterruptedException {
        KafkaSettings settings = ConfigFile.read(configFile, Map.of()).kafka();
        if (settings == null) {
            throw new StartupException(configFile + " has no kafka section");
        }
        GatewayClient client = gateway.connect();
        var ingest = new KafkaIngest(settings, new RemoteSink(client), new SimpleMeterRegistry());
        Runtime.getRuntime().addShutdownHook(new Thread(ingest::close, "shutdown"));
        System.out.println("Logbridge is taking logs from Kafka to " + client.url());
        Thread.currentThread().join();
        return 0;
    }
}
