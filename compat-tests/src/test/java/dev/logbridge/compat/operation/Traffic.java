package dev.logbridge.compat.operation;

import dev.logbridge.compat.support.Await;
import dev.logbridge.compat.support.Backend;
import dev.logbridge.compat.support.Broker;
import dev.logbridge.gateway.compare.Answer;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;

/** Numbered logs through Kafka and {@code _bulk}, and a dashboard that refreshes, until it is closed. */
final class Traffic implements AutoCloseable {
    static final String TOPIC = "logs";
    static final String INDICES = "/load-*";

    /** The logs' clock runs fast, so that a rollup has many finished slices for late logs to fall into. */
    private static final long SPEED = 600;

    private static final long START = Instant.parse("2026-01-01T00:00:00Z").toEpochMilli();
    private static final int BATCH = 40;

    final Set<Integer> acknowledged = ConcurrentHashMap.newKeySet();
    final Set<String> unreadable = ConcurrentHashMap.newKeySet();

    /** An example of each kind of failed reply. */
    final Map<Integer, String> failures = new ConcurrentHashMap<>();

    private final long began = System.currentTimeMillis();
    private final AtomicInteger numbers = new AtomicInteger();
    private final Backend gateway;
    private final KafkaProducer<byte[], byte[]> producer;
    private final ExecutorService clients = Executors.newVirtualThreadPerTaskExecutor();
    private final List<Future<?>> running = new ArrayList<>();
    private volatile boolean closed;

    Traffic(Backend gateway, Broker broker) {
        this.gateway = gateway;
        producer = broker.producer(Map.of("batch.size", 2048));
        repeat(Duration.ofMillis(50), this::produce);
        repeat(Duration.ofMillis(200), () -> bulk(false));
        repeat(Duration.ofMillis(300), () -> bulk(true));
        repeat(Duration.ofMillis(500), () -> send(INDICES + "/_search?size=0", dashboard(0)));
    }

    /** The time that a log of this moment gets. */
    long now() {
        return START + (System.currentTimeMillis() - began) * SPEED;
    }

    /** Logs and their sum of numbers by ten minutes and level, from a time on. */
    static String dashboard(long from) {
        return """
                {"query": {"range": {"@timestamp": {"gte": %d, "lte": %d, "format": "epoch_millis"}}},
                 "aggs": {"time": {"date_histogram": {"field": "@timestamp", "fixed_interval": "10m", "min_doc_count": 1},
                   "aggs": {"level": {"terms": {"field": "level"}, "aggs": {"sum": {"sum": {"field": "n"}}}}}}}}""".formatted(Math.max(from, START), START + Duration.ofDays(30).toMillis());
    }

    private void produce() {
        for (int i = 0; i < BATCH; i++) {
            int n = numbers.incrementAndGet();
            boolean broken = n % 499 == 0;
            String record = broken ? "broken " + n : log(n, "kafka");
            producer.send(new ProducerRecord<>(TOPIC, record.getBytes(StandardCharsets.UTF_8)), (_, failure) -> {
                if (failure == null && broken) {
                    unreadable.add(record);
                } else if (failure == null) {
                    acknowledged.add(n);
                }
            });
        }
    }

    /** A writer with ids of its own sends again until it is answered. One without cannot, or it might double a log. */
    private void bulk(boolean withIds) {
        int first = numbers.getAndAdd(BATCH) + 1;
        String body = IntStream.range(first, first + BATCH)
                .mapToObj(n -> "{\"index\":{\"_index\":\"load-%s\"%s}}\n%s\n"
                        .formatted(tenant(n), withIds ? ",\"_id\":\"" + n + "\"" : "", log(n, "bulk")))
                .collect(Collectors.joining());
        while (!send("/_bulk", body)) {
            if (!withIds || closed) {
                return;
            }
            Await.pause(Duration.ofMillis(200));
        }
        IntStream.range(first, first + BATCH).forEach(acknowledged::add);
    }

    /** New indices and new fields keep coming, so that faults also meet changes of the schema. */
    private String log(int n, String via) {
        return "{\"@timestamp\":%d,\"n\":%d,\"via\":\"%s\",\"tenant\":\"%s\",\"level\":\"l%d\",\"extra%d\":1}"
                .formatted(now(), n, via, tenant(n), n % 5, n / 4000 % 40);
    }

    private static String tenant(int n) {
        return n % 2 == 0 ? "steady" : "rolling-%06d".formatted(n / 10_000);
    }

    private boolean send(String target, String body) {
        try {
            Answer answer = gateway.send("POST", target, body);
            boolean succeeded =
                    answer.succeeded() && !answer.body().path("errors").asBoolean();
            if (!succeeded) {
                failures.put(answer.status(), target + " " + answer.body().findPath("error"));
            }
            return succeeded;
        } catch (UncheckedIOException _) {
            return false;
        }
    }

    private void repeat(Duration pause, Runnable step) {
        running.add(clients.submit(() -> {
            while (!closed) {
                step.run();
                Await.pause(pause);
            }
        }));
    }

    @Override
    public void close() {
        closed = true;
        clients.close();
        producer.close(Duration.ofMinutes(1));
        running.forEach(Future::resultNow);
    }
}
