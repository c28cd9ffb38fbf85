package dev.logbridge.compat.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.logbridge.compat.support.Await;
import dev.logbridge.compat.support.Backend;
import dev.logbridge.compat.support.Broker;
import dev.logbridge.compat.support.Child;
import dev.logbridge.compat.support.Launch;
import dev.logbridge.compat.support.Project;
import dev.logbridge.compat.support.Server;
import dev.logbridge.gateway.config.ConfigFile;
import dev.logbridge.gateway.http.GatewayClient;
import dev.logbridge.gateway.kafka.KafkaIngest;
import dev.logbridge.gateway.kafka.KafkaSettings;
import dev.logbridge.gateway.kafka.RemoteSink;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A gateway reads from a real broker, over SASL and TLS. */
class KafkaIngestTest {
    private static final String PASSWORD = "open-sesame";
    private static final String DEAD_LETTERS = "logbridge-dead-letters";
    private static final String TOPICS = """
              topics:
                - plain
                - {name: routed, index: "app-{{service.name}}"}
                - {name: piped, index: piped-stream, pipeline: tidy}
                - {name: metered}
                - {name: unreadable, index: "bad-{{service}}", fallback_index: bad-other}
                - {pattern: "matched-.*", index: matched}
            """;

    private static Path folder;
    private static Broker broker;
    private static KafkaProducer<byte[], byte[]> producer;
    private static Server server;
    private static Backend gateway;

    @BeforeAll
    static void start(@TempDir Path temporary) throws Exception {
        folder = temporary;
        int securePort = Server.freePort();
        Path keys = folder.resolve("keys.p12");
        var keytool = new ArrayList<>(
                List.of(System.getProperty("java.home") + "/bin/keytool", "-keystore", keys.toString()));
        keytool.addAll(List.of(
                ("-genkeypair -keyalg EC -dname CN=broker -ext san=ip:127.0.0.1 -storepass " + PASSWORD).split(" ")));
        assertThat(new Child(keytool, folder.resolve("keytool.log")).awaitExit())
                .isZero();
        String login = "org.apache.kafka.common.security.plain.PlainLoginModule required ";
        broker = new Broker(
                folder.resolve("broker"), ",SASL_SSL://127.0.0.1:" + securePort, """
                sasl.enabled.mechanisms=PLAIN
                listener.name.sasl_ssl.plain.sasl.jaas.config=%suser_logs="%s";
                ssl.keystore.location=%s
                ssl.keystore.password=%2$s
                """.formatted(login, PASSWORD, keys));
        for (String topic : List.of("plain", "routed", "piped", "metered", "unreadable", "matched-1", "dns", "lone")) {
            broker.createTopic(topic, List.of("routed", "metered").contains(topic) ? 4 : 1);
        }
        producer = broker.producer(Map.of("max.request.size", 3_000_000));
        Path secrets = Files.writeString(
                folder.resolve("client.properties"),
                "\uFEFFsasl.jaas.config=%susername=\"logs\" password=\"%s\";\r\n".formatted(login, PASSWORD));
        String dns = !hasCapnp()
                ? ""
                : Files.readString(example("logbridge.yml"))
                        .replaceFirst("(?s).*topics:\n", "")
                        .replace("examples/", Project.root() + "/examples/");
        server = Launch.logbridge(
                folder.resolve("gateway"),
                Launch.LIGHT_JVM,
                """
                tenants.groups: [{name: metered, indices: metered, ingest_bytes_per_second: 1}]
                kafka:
                  brokers: 127.0.0.1:%d
                  client_file: %s
                  client:
                    security.protocol: SASL_SSL
                    sasl.mechanism: PLAIN
                    metadata.max.age.ms: 500
                    ssl.truststore.location: %s
                    ssl.truststore.password: %s
                """.formatted(securePort, secrets, keys, PASSWORD) + TOPICS + dns);
        gateway = server.backend();
    }

    @AfterAll
    static void stop() throws IOException {
        producer.close(Duration.ZERO);
        server.close();
        broker.close();
        assertThat(Files.readString(folder.resolve("gateway/server.log"))).doesNotContain(PASSWORD);
    }

    @Test
    void aLogIsStoredAsBulkWouldStoreIt() {
        String log =
                "{\n  \"@timestamp\": \"2027-01-02T10:00:00Z\", \"http\": {\"status\": 503}, \"message\": \"Café down\"\n}";
        send("plain", log, "\uFEFF{\"message\":\"marked\"}\r\n");
        send("matched-1", "{\"n\":1}");
        gateway.require("POST", "/by-bulk/_bulk", "{\"index\":{}}\n" + log.replace('\n', ' ') + "\n");
        awaitDone("plain");
        assertThat(get("/plain/_mapping").get("plain"))
                .isEqualTo(get("/by-bulk/_mapping").get("by-bulk"));
        assertThat(gateway.exchange("GET", "/plain/_search?q=message:café AND http.status:503", Map.of(), new byte[0])
                        .body())
                .asString(StandardCharsets.UTF_8)
                .contains(log);
        assertThat(get("/plain/_search?q=message:marked")
                        .at("/hits/hits/0/_source/message")
                        .asText())
                .isEqualTo("marked");
        awaitDone("matched-1");
        assertThat(count("matched")).isEqualTo(1);
    }

    @Test
    void aFieldNamesTheIndex() {
        for (int n = 0; n < 300; n++) {
            send("routed", n % 3 == 0 ? "{\"service.name\":\"auth\"}" : "{\"service\":{\"of\":{},\"name\":\"shop\"}}");
        }
        awaitDone("routed");
        assertThat(List.of(count("app-auth"), count("app-shop"))).containsExactly(100L, 200L);
    }

    @Test
    void templatesPipelinesAndDataStreamsApply() {
        gateway.require("PUT", "/_ingest/pipeline/tidy", """
                {"processors": [{"drop": {"if": "ctx.level == 'debug'"}}, {"uppercase": {"field": "level"}}]}""");
        gateway.require("PUT", "/_index_template/piped", """
                {"index_patterns": ["piped-*"], "data_stream": {},
                 "template": {"mappings": {"properties": {"level": {"type": "keyword"}}}}}""");
        send("piped", "{\"@timestamp\":1,\"level\":\"warn\"}", "{\"@timestamp\":2,\"level\":\"debug\"}");
        awaitDone("piped");
        assertThat(count("piped-stream")).isEqualTo(1);
        assertThat(get("/piped-stream/_search?q=level:WARN")
                        .at("/hits/hits/0/_index")
                        .asText())
                .startsWith(".ds-piped-stream");
    }

    @Test
    void whatGivesNoLogBecomesADeadLetterAndHoldsNothingUp() {
        var reasons = new LinkedHashMap<String, String>();
        reasons.put("not json", "not JSON");
        reasons.put("[1]", "must be a JSON object");
        reasons.put("", "no value");
        reasons.put("{\"service\":\"a\",\"cut\":", "mapper_parsing_exception");
        reasons.put("{\"service\":\"Upper\"}", "must be lowercase");
        reasons.put("{\"service\":\"<a-{now}>\"}", "cannot be part of the name");
        reasons.keySet().forEach(record -> send("unreadable", record));
        send("unreadable", "{\"service\":\"a\"}", "{\"service\":null}");
        awaitDone("unreadable");
        assertThat(List.of(count("bad-a"), count("bad-other"))).containsExactly(1L, 1L);
        List<ConsumerRecord<byte[], byte[]>> letters = broker.read(DEAD_LETTERS).stream()
                .filter(letter -> header(letter, "topic").equals("unreadable"))
                .toList();
        assertThat(letters).hasSameSizeAs(reasons.keySet()).allSatisfy(letter -> {
            String record = new String(letter.value(), StandardCharsets.UTF_8);
            assertThat(header(letter, "reason")).contains(reasons.get(record));
            assertThat(header(letter, "offset"))
                    .isEqualTo("" + List.copyOf(reasons.keySet()).indexOf(record));
        });
    }

    @Test
    void aDeadLetterThatIsTooLargeForItsTopicGivesItsPlace() {
        Broker.join(broker.admin()
                .createTopics(List.of(
                        new NewTopic("matched-large", 1, (short) 1).configs(Map.of("max.message.bytes", "3000000"))))
                .all());
        send("matched-large", "x".repeat(2_000_000));
        awaitDone("matched-large");
        assertThat(broker.read(DEAD_LETTERS))
                .filteredOn(letter -> header(letter, "topic").equals("matched-large"))
                .singleElement()
                .satisfies(letter -> assertThat(header(letter, "omitted")).contains("too large"));
    }

    @Test
    void aTenantOverItsRatePausesOnlyItsOwnPartition() {
        String large = "{\"padding\":\"" + "x".repeat(900_000) + "\"}";
        int partitions = 4;
        int backlog = 20;
        // Together they hold more than the consumer's buffer.
        for (int partition = 0; partition < partitions; partition++) {
            var record = new ProducerRecord<byte[], byte[]>(
                    "metered", partition, null, large.getBytes(StandardCharsets.UTF_8));
            IntStream.range(0, backlog).forEach(_ -> producer.send(record));
        }
        producer.flush();
        Await.until(
                "the pause",
                () -> new String(
                                gateway.exchange("GET", "/_logbridge/metrics", Map.of(), new byte[0])
                                        .body(),
                                StandardCharsets.UTF_8)
                        .contains("logbridge_kafka_paused_partitions " + partitions + ".0"));
        for (int round = 0; round < 2; round++) {
            send("routed", "{\"service.name\":\"quiet\"}");
            awaitDone("routed");
        }
        assertThat(count("app-quiet")).isEqualTo(2);
        assertThat(count("metered")).isLessThanOrEqualTo(partitions * backlog / 2);
    }

    @Test
    void aLoneIngestStoresOnlyWhatIsMissingWhenItsOffsetsAreMoved() {
        IntStream.range(0, 10).forEach(n -> send("lone", "{\"n\":" + n + "}"));
        send("lone", "broken");
        runLoneIngestFrom(6);
        assertThat(count("lone")).isEqualTo(4);
        runLoneIngestFrom(0);
        assertThat(count("lone")).isEqualTo(10);

        Broker.join(broker.admin().deleteTopics(List.of("lone")).all());
        broker.createTopic("lone", 1);
        try (KafkaProducer<byte[], byte[]> fresh = broker.producer(Map.of())) {
            fresh.send(new ProducerRecord<>("lone", "{\"n\":10}".getBytes(StandardCharsets.UTF_8)));
        }
        runLoneIngestFrom(0);
        assertThat(count("lone"))
                .as("a new topic of the same name has offsets of its own")
                .isEqualTo(11);
    }

    private void runLoneIngestFrom(long offset) {
        Broker.join(broker.admin()
                .alterConsumerGroupOffsets("lone", Map.of(new TopicPartition("lone", 0), new OffsetAndMetadata(offset)))
                .all());
        KafkaSettings settings = ConfigFile.parse(
                        "kafka: {brokers: '%s', group: lone, topics: lone}".formatted(broker.address()))
                .kafka();
        // The command itself runs in FaultSuiteTest.
        try (var client = new GatewayClient(gateway.url(), null, null);
                var _ = new KafkaIngest(settings, new RemoteSink(client), new SimpleMeterRegistry())) {
            Await.until("the lone ingest", () -> broker.lag("lone", "lone") == 0);
        }
    }

    @Test
    void aBodyThatIsNoDeliveryIsRefused() {
        for (String body : List.of("{}", "{\"groups\":[{\"positions\":[1],\"lengths\":[2000000000]}]}\n{}", "x")) {
            assertThat(gateway.send("POST", "/_logbridge/deliveries", body).status())
                    .isEqualTo(400);
        }
    }

    @Test
    void theDnsExampleRuns() throws IOException {
        Assumptions.assumeTrue(hasCapnp(), "the capnp tool is installed");
        gateway.require("PUT", "/dns", Files.readString(example("index.json")));
        Child sender =
                Launch.main(folder.resolve("dns.log"), example("Producer.java").toString(), broker.address(), "4000");
        assertThat(sender.awaitExit()).as(sender::output).isZero();
        awaitDone("dns");
        assertThat(count("dns")).isEqualTo(4000);
        JsonNode panels = gateway.require("POST", "/dns/_search", Files.readString(example("dashboard.json")))
                .body()
                .get("aggregations");
        assertThat(panels.at("/by_response_code/buckets"))
                .map(bucket -> bucket.get("key").asText() + " " + bucket.get("doc_count"))
                .containsExactly("noError 3680", "nxDomain 280", "servFail 40");
        assertThat(panels.at("/missing_names/names/buckets/0/key").asText()).isEqualTo("wwww.example.com");
        List<String> slowerAndSlower = List.of("example.com", "example.org", "example.net", "example.edu");
        assertThat(panels.at("/by_zone/buckets")).hasSize(4).allSatisfy(zone -> {
            double median = 1000.0 * (slowerAndSlower.indexOf(zone.get("key").asText()) + 1);
            assertThat(zone.get("doc_count").asInt()).isEqualTo(1000);
            assertThat(zone.at("/latency/values/50.0").asDouble()).isBetween(median * 0.9, median * 1.1);
            assertThat(zone.at("/latency/values/99.0").asDouble()).isBetween(median * 2.5, median * 4);
        });
    }

    private static boolean hasCapnp() {
        return Arrays.stream(System.getenv("PATH").split(":"))
                .anyMatch(bin -> Files.isExecutable(Path.of(bin, "capnp")));
    }

    private static Path example(String file) {
        return Project.root().resolve("examples/dns").resolve(file);
    }

    private static void send(String topic, String... records) {
        for (String record : records) {
            producer.send(new ProducerRecord<>(topic, record.getBytes(StandardCharsets.UTF_8)));
        }
        producer.flush();
    }

    private static void awaitDone(String topic) {
        Await.until("the offsets of " + topic, () -> broker.lag("logbridge", topic) == 0);
        gateway.require("POST", "/_refresh", "");
    }

    private static String header(ConsumerRecord<byte[], byte[]> letter, String name) {
        return new String(letter.headers().lastHeader("logbridge." + name).value(), StandardCharsets.UTF_8);
    }

    private static JsonNode get(String target) {
        return gateway.require("GET", target, "").body();
    }

    private static long count(String index) {
        gateway.require("POST", "/" + index + "/_refresh", "");
        return get("/" + index + "/_count").get("count").asLong();
    }
}
