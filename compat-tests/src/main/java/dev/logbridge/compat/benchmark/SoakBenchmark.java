package dev.logbridge.compat.benchmark;

import com.fasterxml.jackson.databind.JsonNode;
import dev.logbridge.compat.support.Await;
import dev.logbridge.gateway.compare.Answer;
import dev.logbridge.gateway.compare.Question;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.KafkaProducer;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** A steady mix of writes and searches, with memory and parts sampled along the way. */
@Command(
        name = "soak",
        description = "Runs Kafka ingest, _bulk and dashboards together, and reports memory and parts over time.",
        showDefaultValues = true,
        mixinStandardHelpOptions = true)
final class SoakBenchmark implements Callable<Integer> {
    private static final String TOPIC = "kafka";
    private static final String BULK = "bulk";
    private static final int SAMPLES_PER_MINUTE = 4;
    private static final int ROWS = 5;
    private static final Set<String> IN_MEMORY = Set.of("rollup", "cached_column", "cached_sources");

    @Option(names = "--minutes", description = "How long the load lasts.")
    private int minutes = 20;

    @Option(names = "--rate", description = "Logs per second from Kafka. A quarter as many come by _bulk.")
    private int rate = 400;

    private final AtomicInteger failedSearches = new AtomicInteger();

    private record Sample(long heap, long gateway, long gatewayCaches, long engine, long engineCaches, long parts) {}

    @Override
    public Integer call() throws IOException, InterruptedException {
        int seconds = minutes * 60;
        int perBulk = Math.ceilDiv(rate, 4);
        Corpus fromKafka = Corpus.Kind.SERVICE.of(rate * seconds, 1);
        Corpus byBulk = Corpus.Kind.SERVICE.of(perBulk * seconds, 2);
        var searches = new Searches(fromKafka, TOPIC + "," + BULK);
        List<JsonNode> discover = List.copyOf(KafkaRig.WORKLOAD.discover().values());
        var samples = new ArrayList<Sample>();
        try (var rig = new KafkaRig(4, List.of(TOPIC));
                KafkaProducer<byte[], byte[]> producer = rig.broker.producer(Map.of("linger.ms", 50))) {
            rig.createIndex(BULK);
            CompletableFuture.allOf(
                            KafkaRig.paced(
                                    rate * seconds, rate, n -> producer.send(KafkaRig.record(TOPIC, fromKafka, n))),
                            KafkaRig.paced(
                                    seconds,
                                    1,
                                    second -> Loading.bulk(
                                            rig.gateway, BULK + "/_bulk", byBulk.bulk(second * perBulk, perBulk))),
                            KafkaRig.paced(
                                    seconds / 5,
                                    0.2,
                                    turn -> ask(
                                            rig,
                                            searches.dashboardUntil(
                                                    KafkaRig.WORKLOAD.panels().values(),
                                                    fromKafka.arrival(turn * 5 * rate)))),
                            KafkaRig.paced(
                                    seconds / 5,
                                    0.2,
                                    turn -> ask(
                                            rig,
                                            searches.search(
                                                    "discover",
                                                    Searches.discover(discover.get(turn % discover.size())),
                                                    turn))),
                            KafkaRig.paced(
                                    minutes * SAMPLES_PER_MINUTE + 1,
                                    SAMPLES_PER_MINUTE / 60.0,
                                    _ -> samples.add(sample(rig))))
                    .join();
            producer.flush();
            Await.until("the offsets", () -> rig.broker.lag(KafkaRig.GROUP, TOPIC) == 0);
            rig.gateway.require("POST", "/_refresh", "");
            long found = rig.count(searches.index());
            report(samples.subList(1, samples.size()));
            long sent = fromKafka.size() + byBulk.size();
            System.out.printf(
                    Locale.ROOT,
                    "%n%,d logs were sent, and %,d are stored. %d searches failed.%n",
                    sent,
                    found,
                    failedSearches.get());
            return found == sent && failedSearches.get() == 0 ? 0 : 1;
        }
    }

    private void ask(KafkaRig rig, Question question) {
        Answer answer = rig.gateway.send(question, Map.of());
        if (!answer.succeeded()
                || answer.body().path("responses").valueStream().anyMatch(panel -> panel.has("error"))) {
            failedSearches.incrementAndGet();
            System.err.println("A search failed: " + answer.body().findPath("error"));
        }
    }

    private static Sample sample(KafkaRig rig) {
        ProcessHandle gateway = rig.server.process();
        String jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd").toString();
        // The histogram follows a full collection, and its last line has the bytes that are left.
        String[] histogram = output(jcmd, "-J-Xmx64m", "" + gateway.pid(), "GC.class_histogram")
                .split("\\s+");
        long gatewayCaches = rig.gateway
                        .require("GET", "/_logbridge/tuning", "")
                        .body()
                        .path("items")
                        .valueStream()
                        .filter(item -> IN_MEMORY.contains(item.path("kind").asText()))
                        .mapToLong(item -> item.path("bytes").asLong())
                        .sum()
                >> 20;
        long engineCaches =
                ofEngine(rig, "SELECT sum(value) FROM system.metrics WHERE metric LIKE '%CacheBytes'") >> 20;
        return new Sample(
                Long.parseLong(histogram[histogram.length - 1]) >> 20,
                residentMebibytes(gateway) - gatewayCaches,
                gatewayCaches,
                residentMebibytes(gateway.children().findAny().orElseThrow()) - engineCaches,
                engineCaches,
                ofEngine(rig, "SELECT count() FROM system.parts WHERE active"));
    }

    private static long ofEngine(KafkaRig rig, String statement) {
        return Long.parseLong(
                output("curl", "-K", rig.folder.resolve("data/engine/curlrc").toString(), "-d", statement));
    }

    private static long residentMebibytes(ProcessHandle process) {
        return Long.parseLong(output("ps", "-o", "rss=", "-p", "" + process.pid())) >> 10;
    }

    private static String output(String... command) {
        try (InputStream out = new ProcessBuilder(command).start().getInputStream()) {
            return new String(out.readAllBytes(), StandardCharsets.UTF_8).strip();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void report(List<Sample> samples) {
        System.out.println(
                "| Minutes | Live heap, MiB | Gateway without its caches, MiB | Its caches | Engine without its caches, MiB | Its caches | Active parts |");
        System.out.println("| --- | --- | --- | --- | --- | --- | --- |");
        int each = Math.ceilDiv(samples.size(), ROWS * SAMPLES_PER_MINUTE) * SAMPLES_PER_MINUTE;
        for (int from = 0; from < samples.size(); from += each) {
            List<Sample> stretch = samples.subList(from, Math.min(samples.size(), from + each));
            String ranges = Stream.<ToLongFunction<Sample>>of(
                            Sample::heap,
                            Sample::gateway,
                            Sample::gatewayCaches,
                            Sample::engine,
                            Sample::engineCaches,
                            Sample::parts)
                    .map(measure -> stretch.stream().mapToLong(measure).summaryStatistics())
                    .map(seen -> seen.getMin() + " to " + seen.getMax())
                    .collect(Collectors.joining(" | "));
            System.out.printf(
                    "| %d to %d | %s |%n",
                    from / SAMPLES_PER_MINUTE, (from + stretch.size()) / SAMPLES_PER_MINUTE, ranges);
        }
    }
}
