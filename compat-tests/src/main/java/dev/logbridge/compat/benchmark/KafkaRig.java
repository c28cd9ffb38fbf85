package dev.logbridge.compat.benchmark;

import dev.logbridge.compat.support.Await;
import dev.logbridge.compat.support.Backend;
import dev.logbridge.compat.support.Broker;
import dev.logbridge.compat.support.Launch;
import dev.logbridge.compat.support.Project;
import dev.logbridge.compat.support.Server;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntConsumer;
import org.apache.kafka.clients.producer.ProducerRecord;

/** A broker, and a gateway with its usual JVM options that reads every topic into the index of the same name. */
final class KafkaRig implements AutoCloseable {
    static final String GROUP = "logbridge";
    static final Workload WORKLOAD = Corpus.Kind.SERVICE.workload();

    final Path folder = Files.createTempDirectory("logbridge-benchmark");
    final Broker broker;
    final Server server;
    final Backend gateway;

    KafkaRig(int partitions, List<String> topics) throws IOException, InterruptedException {
        broker = new Broker(
                folder.resolve("broker"),
                "",
                "log.retention.bytes=300000000\nlog.segment.bytes=50000000\nbroker.session.timeout.ms=60000\n");
        topics.forEach(topic -> broker.createTopic(topic, partitions));
        server = Launch.logbridge(
                folder,
                List.of("@" + Project.root().resolve("config/jvm.options")),
                "kafka: {brokers: '%s', topics: %s}".formatted(broker.address(), topics));
        gateway = server.backend();
        topics.forEach(this::createIndex);
    }

    void createIndex(String name) {
        gateway.require("PUT", "/" + name, WORKLOAD.index().toString());
    }

    long count(String indices) {
        return gateway.require("GET", "/" + indices + "/_count", "")
                .body()
                .path("count")
                .asLong();
    }

    static ProducerRecord<byte[], byte[]> record(String topic, Corpus corpus, int number) {
        var log = new StringBuilder(1100);
        corpus.append(log, number);
        return new ProducerRecord<>(topic, log.toString().getBytes(StandardCharsets.UTF_8));
    }

    /** Runs a step for each number from 0, at a steady rate, catching up after a delay. */
    static CompletableFuture<Void> paced(int steps, double perSecond, IntConsumer step) {
        long start = System.nanoTime();
        return CompletableFuture.runAsync(
                () -> {
                    for (int number = 0; number < steps; number++) {
                        Await.pause(Duration.ofNanos(start + (long) (number * 1e9 / perSecond) - System.nanoTime()));
                        step.accept(number);
                    }
                },
                Thread::startVirtualThread);
    }

    @Override
    public void close() throws IOException {
        server.close();
        broker.close();
        Project.deleteTree(folder);
    }
}
