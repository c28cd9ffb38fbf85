package dev.logbridge.compat.support;

import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** A real Kafka broker of one node, on loopback. */
public final class Broker implements AutoCloseable {
    private static final String SETTINGS = """
            process.roles=broker,controller
            node.id=1
            controller.quorum.voters=1@127.0.0.1:%2$d
            controller.listener.names=CONTROLLER
            listeners=PLAINTEXT://127.0.0.1:%1$d,CONTROLLER://127.0.0.1:%2$d%4$s
            listener.security.protocol.map=PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT,SASL_SSL:SASL_SSL
            log.dirs=%3$s
            auto.create.topics.enable=false
            offsets.topic.replication.factor=1
            offsets.topic.num.partitions=1
            transaction.state.log.replication.factor=1
            transaction.state.log.min.isr=1
            transaction.state.log.num.partitions=1
            group.initial.rebalance.delay.ms=0
            group.min.session.timeout.ms=1000
            broker.session.timeout.ms=3000
            broker.heartbeat.interval.ms=500
            log.cleaner.dedupe.buffer.size=2097152
            """;

    private final Path folder;
    private final int port = Server.freePort();
    private final Admin admin;
    private Child process;

    public Broker(Path folder) throws IOException, InterruptedException {
        this(folder, "", "");
    }

    /** @param listeners further ones, each after a comma */
    public Broker(Path folder, String listeners, String settings) throws IOException, InterruptedException {
        this.folder = folder;
        Path data = Files.createDirectories(folder.resolve("data"));
        Files.writeString(
                folder.resolve("server.properties"),
                SETTINGS.formatted(port, Server.freePort(), data, listeners) + settings);
        Child format = run("kafka.tools.StorageTool", "format", "--cluster-id=" + Uuid.randomUuid(), "--config");
        if (format.awaitExit() != 0) {
            throw new IOException("The broker's folder was not formatted:\n" + format.output());
        }
        process = launch();
        admin = Admin.create(client());
    }

    /** Runs a class of the broker's, with the file of settings as the last argument. */
    private Child run(String... arguments) throws IOException, InterruptedException {
        Path jars = Launch.jarsOf(Project.root().resolve("compat-tests/broker"));
        List<String> command = Launch.java(
                List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xmx384m"), jars + File.separator + "*");
        command.add("-Dorg.slf4j.simpleLogger.defaultLogLevel=warn");
        command.addAll(List.of(arguments));
        command.add(folder.resolve("server.properties").toString());
        return new Child(command, folder.resolve("broker.log"));
    }

    private Child launch() throws IOException, InterruptedException {
        Child started = run("kafka.Kafka");
        Await.until("the broker to listen", () -> {
            if (!started.process().isAlive()) {
                throw new IllegalStateException("The broker ended:\n" + started.output());
            }
            try (var _ = new Socket(InetAddress.getLoopbackAddress(), port)) {
                return true;
            } catch (IOException _) {
                return false;
            }
        });
        return started;
    }

    public String address() {
        return "127.0.0.1:" + port;
    }

    public Admin admin() {
        return admin;
    }

    public ProcessHandle process() {
        return process.process();
    }

    public void createTopic(String name, int partitions) {
        join(admin.createTopics(List.of(new NewTopic(name, partitions, (short) 1)))
                .all());
    }

    /** Its sends are retried for as long as the broker is away, and stored once. */
    public KafkaProducer<byte[], byte[]> producer(Map<String, Object> settings) {
        Map<String, Object> all = client();
        all.putAll(Map.of("delivery.timeout.ms", 600_000, "max.block.ms", 600_000));
        all.putAll(settings);
        return new KafkaProducer<>(all, new ByteArraySerializer(), new ByteArraySerializer());
    }

    /** Everything that the first partition of a topic holds now. */
    public List<ConsumerRecord<byte[], byte[]>> read(String topic) {
        var partition = new TopicPartition(topic, 0);
        try (var consumer = new KafkaConsumer<>(client(), new ByteArrayDeserializer(), new ByteArrayDeserializer())) {
            consumer.assign(List.of(partition));
            consumer.seekToBeginning(List.of(partition));
            long end = consumer.endOffsets(List.of(partition)).getOrDefault(partition, 0L);
            var records = new ArrayList<ConsumerRecord<byte[], byte[]>>();
            while (consumer.position(partition) < end) {
                consumer.poll(Duration.ofMillis(100)).forEach(records::add);
            }
            return records;
        }
    }

    /** The records of a topic that lie past a group's committed offsets. */
    public long lag(String group, String topic) {
        Map<TopicPartition, OffsetAndMetadata> committed =
                join(admin.listConsumerGroupOffsets(group).partitionsToOffsetAndMetadata());
        Map<TopicPartition, OffsetSpec> latest =
                join(admin.describeTopics(List.of(topic)).allTopicNames()).values().stream()
                        .flatMap(description -> description.partitions().stream())
                        .collect(Collectors.toMap(
                                each -> new TopicPartition(topic, each.partition()), _ -> OffsetSpec.latest()));
        return join(admin.listOffsets(latest).all()).entrySet().stream()
                .mapToLong(end -> end.getValue().offset()
                        - Optional.ofNullable(committed.get(end.getKey()))
                                .map(OffsetAndMetadata::offset)
                                .orElse(0L))
                .sum();
    }

    public static <T> T join(KafkaFuture<T> future) {
        return future.toCompletionStage().toCompletableFuture().join();
    }

    public void killAndRestart() throws IOException, InterruptedException {
        process.kill();
        process = launch();
    }

    private Map<String, Object> client() {
        return new HashMap<>(Map.of("bootstrap.servers", address()));
    }

    @Override
    public void close() {
        admin.close(Duration.ZERO);
        process.kill();
    }
}
