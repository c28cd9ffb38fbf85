package dev.logbridge.gateway.kafka;

import dev.logbridge.gateway.StartupException;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes logs from Kafka until it is closed. After any failure of its consumer it starts again with a new one. */
public final class KafkaIngest implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(KafkaIngest.class);
    private static final Duration BEFORE_RESTART = Duration.ofSeconds(3);

    private final CountDownLatch closing = new CountDownLatch(1);
    private final Supplier<Session> sessions;
    private final Thread thread;

    /** Fails on settings that can never work. Brokers that cannot be reached are waited for. */
    public KafkaIngest(KafkaSettings settings, LogSink sink, MeterRegistry meters) {
        List<RecordReader> readers =
                settings.topics().stream().map(RecordReader::new).toList();
        KafkaCounts counts = KafkaCounts.in(meters);
        sessions = () -> new Session(settings, readers, sink, counts);
        Session first = firstSession();
        thread = Thread.ofPlatform().daemon().name("kafka").start(() -> consume(first));
    }

    private @Nullable Session firstSession() {
        try {
            return sessions.get();
        } catch (KafkaException e) {
            String problem = Clients.describe(e);
            if (problem.contains("No resolvable bootstrap urls")) {
                return null;
            }
            throw new StartupException("Invalid settings for Kafka: " + problem, e);
        }
    }

    private void consume(@Nullable Session first) {
        Session prepared = first;
        try {
            do {
                try (Session session = prepared == null ? sessions.get() : prepared) {
                    session.run(() -> closing.getCount() == 0);
                } catch (RuntimeException e) {
                    LOG.warn("Cannot read from Kafka, and will try again: {}", Clients.describe(e));
                }
                prepared = null;
            } while (!closing.await(BEFORE_RESTART.toMillis(), TimeUnit.MILLISECONDS));
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }

    /** Lets the logs that are on their way arrive, and commits their offsets. */
    @Override
    public void close() {
        closing.countDown();
        try {
            thread.join();
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }
}
