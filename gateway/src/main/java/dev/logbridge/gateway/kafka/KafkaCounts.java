package dev.logbridge.gateway.kafka;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.concurrent.atomic.AtomicLong;

/** The meters of ingest from Kafka, which outlive each consumer. */
record KafkaCounts(Counter records, Counter deadLetters, Counter failures, AtomicLong pausedPartitions) {
    static KafkaCounts in(MeterRegistry registry) {
        var paused = new AtomicLong();
        Gauge.builder("logbridge.kafka.paused.partitions", paused::get)
                .description("Partitions that wait for the store, or for a tenant's rate")
                .register(registry);
        return new KafkaCounts(
                counter(registry, "records", "Records that are done with, repeats and dead letters included"),
                counter(registry, "dead.letters", "Records sent to the dead-letter topic"),
                counter(registry, "retries", "Batches that failed, and will be tried again"),
                paused);
    }

    private static Counter counter(MeterRegistry registry, String name, String description) {
        return Counter.builder("logbridge.kafka." + name)
                .description(description)
                .register(registry);
    }
}
