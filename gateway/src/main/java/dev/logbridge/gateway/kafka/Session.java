package dev.logbridge.gateway.kafka;

import dev.logbridge.translator.Failures;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.DescribeTopicsOptions;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One consumer's time in the group. The polling thread fills a {@link Lane} for each partition, hands shipments to other
 * threads, and commits the offsets of those that are stored. It never waits for the store: a full lane pauses its
 * partition, so the consumer stays in the group through any outage. Whatever is delivered twice, the store recognises.
 */
final class Session implements ConsumerRebalanceListener, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Session.class);

    private static final int MAX_SHIPMENTS = 4;
    private static final long SHIPMENT_BYTES = 8 << 20;
    private static final long BUFFER_BYTES = 48 << 20;

    private static final Duration INTERVAL = Duration.ofSeconds(1);

    private static final Duration BUSY_POLL = Duration.ofMillis(10);
    private static final Duration IDLE_POLL = Duration.ofMillis(200);
    private static final Duration PATIENCE = Duration.ofSeconds(5);
    private static final Duration BETWEEN_WARNINGS = Duration.ofSeconds(10);

    private static final Set<Integer> OUTAGES = Set.of(429, 503, 504);

    private final KafkaSettings settings;
    private final List<RecordReader> readers;
    private final LogSink sink;
    private final KafkaCounts counts;
    private final KafkaConsumer<byte[], byte[]> consumer;
    private final Admin admin;
    private final DeadLetters deadLetters;
    private final Map<TopicPartition, Lane> lanes = new HashMap<>();

    /** What the polling thread must do for each shipment that has ended. */
    private final BlockingQueue<Runnable> endings = new LinkedBlockingQueue<>();

    private int shipments;
    private long shippedNanos = System.nanoTime() - INTERVAL.toNanos();
    private long fullNanos = shippedNanos;
    private long warnedNanos = System.nanoTime() - BETWEEN_WARNINGS.toNanos();

    Session(KafkaSettings settings, List<RecordReader> readers, LogSink sink, KafkaCounts counts) {
        this.settings = settings;
        this.readers = readers;
        this.sink = sink;
        this.counts = counts;
        var clients = new Clients(settings);
        consumer = clients.consumer();
        try {
            admin = clients.admin();
        } catch (RuntimeException e) {
            consumer.close();
            throw e;
        }
        deadLetters = new DeadLetters(clients, admin, settings.deadLetters());
    }

    void run(BooleanSupplier stopping) {
        subscribe();
        while (!stopping.getAsBoolean()) {
            ConsumerRecords<byte[], byte[]> fetched = consumer.poll(bufferedBytes() == 0 ? IDLE_POLL : BUSY_POLL);
            accept(fetched);
            for (Runnable ending = endings.poll(); ending != null; ending = endings.poll()) {
                ending.run();
            }
            ship(fetched.isEmpty());
            commit();
            makeRoom();
            pauseFullLanes();
        }
    }

    private void subscribe() {
        List<KafkaSettings.Topic> topics = settings.topics();
        if (topics.stream().noneMatch(KafkaSettings.Topic::isPattern)) {
            consumer.subscribe(topics.stream().map(KafkaSettings.Topic::name).toList(), this);
        } else {
            String any =
                    topics.stream().map(topic -> "(?:" + topic.regex() + ")").collect(Collectors.joining("|"));
            consumer.subscribe(
                    Pattern.compile("(?!" + Pattern.quote(settings.deadLetters()) + "$)(?:" + any + ")"), this);
        }
    }

    private void accept(ConsumerRecords<byte[], byte[]> fetched) {
        for (TopicPartition partition : fetched.partitions()) {
            Lane lane = lanes.computeIfAbsent(partition, _ -> new Lane(readerOf(partition.topic())));
            for (ConsumerRecord<byte[], byte[]> record : fetched.records(partition)) {
                lane.add(record, this::runOf);
            }
        }
    }

    private RecordReader readerOf(String topic) {
        return readers.stream()
                .filter(reader -> reader.reads(topic))
                .findFirst()
                .orElseThrow();
    }

    private Run runOf(ConsumerRecord<byte[], byte[]> first) {
        var partition = new TopicPartition(first.topic(), first.partition());
        var options = new DescribeTopicsOptions().timeoutMs((int) PATIENCE.toMillis());
        String topicId = Clients.await(
                        admin.describeTopics(List.of(first.topic()), options).allTopicNames())
                .values()
                .iterator()
                .next()
                .topicId()
                .toString();
        return Run.at(
                topicId,
                first.offset(),
                consumer.committed(Set.of(partition), PATIENCE).get(partition));
    }

    /** A shipment waits for its interval, unless it is large already or is the end of a backlog. */
    private void ship(boolean caughtUp) {
        while (shipments < MAX_SHIPMENTS) {
            long now = System.nanoTime();
            List<Lane> ready = lanes.values().stream()
                    .filter(lane -> lane.isReady(now))
                    .sorted(Comparator.comparingLong(lane -> lane.servedNanos() - now))
                    .toList();
            boolean due = now - shippedNanos >= INTERVAL.toNanos()
                    || caughtUp && now - fullNanos < INTERVAL.toNanos()
                    || ready.stream().mapToLong(Lane::bytes).sum() >= SHIPMENT_BYTES / 2;
            if (ready.isEmpty() || !due) {
                return;
            }
            if (ready.getFirst().isSuspect()) {
                start(ready.subList(0, 1));
            } else {
                start(ready.stream().filter(lane -> !lane.isSuspect()).toList());
                shippedNanos = now;
            }
        }
    }

    private void start(List<Lane> ready) {
        var slices = new ArrayList<Lane.Slice>();
        long room = SHIPMENT_BYTES;
        for (Iterator<Lane> next = ready.iterator(); next.hasNext() && room > 0; ) {
            slices.add(next.next().take(room, settings.group()));
            room -= slices.getLast().bytes();
        }
        if (room <= 0) {
            fullNanos = System.nanoTime();
        }
        var shipment = new Shipment(slices);
        shipments++;
        Thread.ofVirtual().name("kafka shipment").start(() -> {
            try {
                Shipment.Result result = shipment.store(sink, deadLetters);
                endings.add(() -> stored(shipment, result));
            } catch (RuntimeException | Error e) {
                endings.add(() -> failed(shipment, e));
            }
        });
    }

    private void stored(Shipment shipment, Shipment.Result result) {
        shipments--;
        for (Lane.Slice slice : shipment.slices()) {
            slice.lane()
                    .stored(slice, result.pauses().getOrDefault(slice.stream().name(), Duration.ZERO));
            counts.records().increment(slice.records().size());
        }
        counts.deadLetters().increment(result.deadLetters());
    }

    private void failed(Shipment shipment, Throwable failure) {
        shipments--;
        counts.failures().increment();
        boolean outage = !(failure instanceof KafkaException)
                && OUTAGES.contains(Failures.of(failure).status());
        shipment.slices().forEach(slice -> slice.lane().failed(!outage));
        if (System.nanoTime() - warnedNanos >= BETWEEN_WARNINGS.toNanos()) {
            warnedNanos = System.nanoTime();
            LOG.warn("Logs wait in Kafka, and will be tried again: {}", Clients.describe(failure));
        }
    }

    private void commit() {
        Map<TopicPartition, OffsetAndMetadata> offsets = offsets(lanes.keySet(), lane -> !lane.isCommitted());
        if (!offsets.isEmpty()) {
            List<Lane> sent = offsets.keySet().stream().map(lanes::get).toList();
            sent.forEach(lane -> lane.setCommitted(true));
            consumer.commitAsync(offsets, (_, failure) -> {
                if (failure != null) {
                    sent.forEach(lane -> lane.setCommitted(false));
                }
            });
        }
    }

    private Map<TopicPartition, OffsetAndMetadata> offsets(
            Collection<TopicPartition> partitions, Predicate<Lane> wanted) {
        var offsets = new HashMap<TopicPartition, OffsetAndMetadata>();
        for (TopicPartition partition : partitions) {
            Lane lane = lanes.get(partition);
            if (lane != null && wanted.test(lane)) {
                lane.done().ifPresent(offset -> offsets.put(partition, offset));
            }
        }
        return offsets;
    }

    /** A tenant that is over its rate, or whose logs keep failing, must leave the buffer to the others. */
    private void makeRoom() {
        if (bufferedBytes() >= BUFFER_BYTES / 2) {
            long now = System.nanoTime();
            lanes.forEach((partition, lane) -> {
                if (lane.isResting(now)) {
                    lane.giveBack().ifPresent(offset -> consumer.seek(partition, offset));
                }
            });
        }
    }

    private long bufferedBytes() {
        return lanes.values().stream().mapToLong(Lane::bytes).sum();
    }

    private void pauseFullLanes() {
        long now = System.nanoTime();
        long total = bufferedBytes();
        Map<Boolean, List<TopicPartition>> byFullness = consumer.assignment().stream()
                .collect(Collectors.partitioningBy(partition -> {
                    Lane lane = lanes.get(partition);
                    return total >= BUFFER_BYTES
                            || lane != null && (lane.isResting(now) || lane.bytes() >= 2 * SHIPMENT_BYTES);
                }));
        List<TopicPartition> full = byFullness.getOrDefault(true, List.of());
        if (!consumer.paused().equals(Set.copyOf(full))) {
            consumer.pause(full);
            consumer.resume(byFullness.getOrDefault(false, List.of()));
        }
        counts.pausedPartitions().set(full.size());
    }

    @Override
    public void onPartitionsAssigned(Collection<TopicPartition> partitions) {
        if (!partitions.isEmpty()) {
            LOG.info("Reading from Kafka: {}", partitions);
        }
    }

    /** Finishing what is on its way spares the next owner from repeating it, and its dead letters. */
    @Override
    public void onPartitionsRevoked(Collection<TopicPartition> partitions) {
        List<Lane> leaving =
                partitions.stream().map(lanes::get).filter(Objects::nonNull).toList();
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        try {
            while (leaving.stream().anyMatch(Lane::isBusy)) {
                Runnable ending = endings.poll(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
                if (ending == null) {
                    break;
                }
                ending.run();
            }
            consumer.commitSync(offsets(partitions, _ -> true), PATIENCE);
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        } catch (KafkaException e) {
            LOG.info("The last offsets were not committed, so their records will be read again: {}", e.getMessage());
        }
        onPartitionsLost(partitions);
    }

    @Override
    public void onPartitionsLost(Collection<TopicPartition> partitions) {
        partitions.forEach(lanes::remove);
    }

    /** Closing the consumer revokes its partitions. */
    @Override
    public void close() {
        try (deadLetters) {
            consumer.close(CloseOptions.timeout(PATIENCE.multipliedBy(2)));
        } finally {
            admin.close(Duration.ZERO);
            counts.pausedPartitions().set(0);
        }
    }
}
