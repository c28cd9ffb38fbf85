package dev.logbridge.gateway.cli;

import dev.logbridge.gateway.StartupException;
import dev.logbridge.gateway.access.Credentials;
import dev.logbridge.gateway.access.Trust;
import dev.logbridge.gateway.config.ConfigFile;
import dev.logbridge.gateway.kafka.KafkaIngest;
import dev.logbridge.gateway.kafka.KafkaSettings;
import dev.logbridge.gateway.kafka.RemoteSink;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.net.URI;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "ingest", description = "Takes logs from Kafka to a running gateway, and serves no requests itself.")
final class IngestCommand implements Callable<Integer> {
    @Option(names = "--config", paramLabel = "FILE", required = true, description = "YAML with a kafka section.")
    private @Nullable Path configFile;

    @Option(names = "--url", paramLabel = "URL", description = "The gateway. Default: ${DEFAULT-VALUE}.")
    private URI url = URI.create("http://127.0.0.1:9200");

    @Option(names = "--ca-cert", paramLabel = "FILE", description = "The PEM certificate to trust for an https URL.")
    private @Nullable Path caCertificate;

    @Override
    public Integer call() throws InterruptedException {
        KafkaSettings settings = ConfigFile.read(configFile, Map.of()).kafka();
        if (settings == null) {
            throw new StartupException(configFile + " has no kafka section");
        }
        if (!String.valueOf(url.getScheme()).matches("https?") || url.getHost() == null || url.getUserInfo() != null) {
            throw new StartupException("--url must be an address such as http://localhost:9200, without credentials");
        }
        RemoteSink sink = sink();
        var ingest = new KafkaIngest(settings, sink, new SimpleMeterRegistry());
        Runnable stop = () -> {
            ingest.close();
            sink.close();
        };
        Runtime.getRuntime().addShutdownHook(new Thread(stop, "shutdown"));
        System.out.println("Logbridge is taking logs from Kafka to " + url);
        Thread.currentThread().join();
        return 0;
    }

    private RemoteSink sink() {
        try {
            return new RemoteSink(
                    url,
                    Credentials.fromEnvironment(System.getenv()).orElse(null),
                    caCertificate == null ? null : Trust.only(caCertificate));
        } catch (IllegalArgumentException e) {
            throw new StartupException(String.valueOf(e.getMessage()), e);
        }
    }
}
