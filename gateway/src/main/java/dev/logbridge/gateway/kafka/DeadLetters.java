package dev.logbridge.gateway.kafka;

import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Future;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.errors.ApiException;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.apache.kafka.common.errors.RetriableException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Copies records that give no log to a topic of their own, with the reason and their place in headers. */
final class DeadLetters implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(DeadLetters.class);
    private static final int MAX_REASON_LENGTH = 2000;

    private final Clients clients;
    private final Admin admin;
    private final String topic;
    private volatile @Nullable KafkaProducer<byte[], byte[]> producer;

    record Letter(ConsumerRecord<byte[], byte[]> record, String reason) {}

    DeadLetters(Clients clients, Admin admin, String topic) {
        this.clients = clients;
        this.admin = admin;
        this.topic = topic;
    }

    /** Returns once Kafka has them all. */
    void send(List<Letter> letters) {
        if (letters.isEmpty()) {
            return;
        }
        KafkaProducer<byte[], byte[]> sender = producer();
        // Fails once if there is no such topic, where each send would wait for it in turn.
        sender.partitionsFor(topic);
        List<Future<RecordMetadata>> sent =
                letters.stream().map(letter -> sender.send(whole(letter))).toList();
        for (int i = 0; i < letters.size(); i++) {
            try {
                Clients.await(sent.get(i));
            } catch (RecordTooLargeException _) {
                Clients.await(sender.send(pointer(letters.get(i))));
            }
        }
        ConsumerRecord<byte[], byte[]> first = letters.getFirst().record();
        // The reason may quote the log, so it stays in Kafka.
        LOG.warn(
                "Records sent to the dead-letter topic {}: {}, the first from {}-{} at offset {}",
                topic,
                letters.size(),
                first.topic(),
                first.partition(),
                first.offset());
    }

    private ProducerRecord<byte[], byte[]> whole(Letter letter) {
        ConsumerRecord<byte[], byte[]> original = letter.record();
        var copy = new ProducerRecord<>(topic, original.key(), original.value());
        original.headers().forEach(copy.headers()::add);
        return labelled(copy, letter);
    }

    private ProducerRecord<byte[], byte[]> pointer(Letter letter) {
        ProducerRecord<byte[], byte[]> empty = labelled(new ProducerRecord<>(topic, new byte[0]), letter);
        label(empty, "omitted", "the record is too large for this topic");
        return empty;
    }

    private static ProducerRecord<byte[], byte[]> labelled(ProducerRecord<byte[], byte[]> copy, Letter letter) {
        String reason = letter.reason();
        label(copy, "reason", reason.substring(0, Math.min(reason.length(), MAX_REASON_LENGTH)));
        label(copy, "topic", letter.record().topic());
        label(copy, "partition", letter.record().partition());
        label(copy, "offset", letter.record().offset());
        return copy;
    }

    private static void label(ProducerRecord<byte[], byte[]> copy, String name, Object value) {
        copy.headers().add("logbridge." + name, value.toString().getBytes(StandardCharsets.UTF_8));
    }

    private synchronized KafkaProducer<byte[], byte[]> producer() {
        KafkaProducer<byte[], byte[]> known = producer;
        if (known == null) {
            try {
                Clients.await(admin.createTopics(List.of(new NewTopic(topic, Optional.of(1), Optional.empty())))
                        .all());
            } catch (ApiException e) {
                if (e instanceof RetriableException) {
                    throw e;
                }
                LOG.debug("The topic {} exists, or is for an administrator to create", topic, e);
            }
            known = clients.producer();
            producer = known;
        }
        return known;
    }

    @Override
    public void close() {
        KafkaProducer<byte[], byte[]> known = producer;
        if (known != null) {
            known.close(Duration.ZERO);
        }
    }
}
