package dev.logbridge.compat.benchmark;

import dev.logbridge.compat.support.Await;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.KafkaProducer;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Times the same logs through Kafka and through {@code _bulk}, and how soon a log from Kafka can be found. */
@Command(
        name = "kafka",
        description = "Compares ingest from Kafka with _bulk, and times how soon a log is searchable.",
        showDefaultValues = true,
        mixinStandardHelpOptions = true)
final class KafkaBenchmark implements Callable<Integer> {
    private static final String STEADY = "steady";

    @Option(names = "--logs", description = "Logs in each round.")
    private int logs = 200_000;

    @Option(names = "--rounds", description = "Timed rounds of each way, after one to warm up.")
    private int rounds = 3;

    @Option(names = "--writers", description = "Partitions of a topic, and clients of _bulk.")
    private int writers = 4;

    @Option(names = "--rate", description = "Logs per second while delays are timed.")
    private int rate = 2000;

    @Option(names = "--seconds", description = "For how long delays are timed.")
    private int seconds = 20;

    /** @param perCpuSecond of the gateway and its engine */
    private record Round(double perSecond, double perCpuSecond) {}

    @Override
    public Integer call() throws IOException, InterruptedException {
        var topics = new ArrayList<>(List.of(STEADY));
        IntStream.rangeClosed(0, rounds).forEach(round -> topics.add("kafka" + round));
        Corpus corpus = Corpus.Kind.SERVICE.of(logs, 1);
        try (var rig = new KafkaRig(writers, topics)) {
            BulkBodies bodies = BulkBodies.prepare(corpus, rig.folder.resolve("corpus"));
            var bulk = new ArrayList<Round>();
            var kafka = new ArrayList<Round>();
            for (int round = 0; round <= rounds; round++) {
                bulk.add(byBulk(rig, bodies, "bulk" + round));
                kafka.add(byKafka(rig, corpus, "kafka" + round));
            }
            System.out.println(
                    "| Way | Logs per second: median | Least | Most | Per CPU second |\n| --- | --- | --- | --- | --- |");
            report("`_bulk`", bulk);
            report("Kafka", kafka);
            long[] delays = delays(rig);
            System.out.printf(
                    Locale.ROOT,
                    "%nFrom sending to found, at %,d logs per second: median %,d ms, 99%% %,d ms, longest %,d ms%n",
                    rate,
                    delays[delays.length / 2],
                    delays[(int) (delays.length * 0.99)],
                    delays[delays.length - 1]);
        }
        return 0;
    }

    private Round byBulk(KafkaRig rig, BulkBodies bodies, String index) {
        rig.createIndex(index);
        Queue<BulkBodies.Batch> waiting = new ConcurrentLinkedQueue<>(bodies.batches());
        return timed(
                rig,
                index,
                () -> Loading.inParallel(writers, () -> {
                    for (BulkBodies.Batch batch = waiting.poll(); batch != null; batch = waiting.poll()) {
                        Loading.bulk(rig.gateway, index + "/_bulk", batch.read());
                    }
                }));
    }

    /** The logs are produced in one transaction, so that they all become readable as the clock starts. */
    private Round byKafka(KafkaRig rig, Corpus corpus, String topic) {
        try (KafkaProducer<byte[], byte[]> producer = rig.broker.producer(
                Map.of("transactional.id", topic, "transaction.timeout.ms", 900_000, "batch.size", 256 << 10))) {
            producer.initTransactions();
            producer.beginTransaction();
            IntStream.range(0, logs).forEach(number -> producer.send(KafkaRig.record(topic, corpus, number)));
            producer.flush();
            return timed(rig, topic, () -> {
                producer.commitTransaction();
                // Each partition ends with the transaction's marker, which is no record.
                Await.until("the offsets", () -> rig.broker.lag(KafkaRig.GROUP, topic) <= writers);
            });
        }
    }

    private Round timed(KafkaRig rig, String index, Runnable load) {
        Loading.settle(rig.server);
        Duration cpuBefore = rig.server.cpuTime();
        long started = System.nanoTime();
        load.run();
        rig.gateway.require("POST", "/" + index + "/_refresh", "");
        double perSecond = logs * 1e9 / (System.nanoTime() - started);
        double perCpuSecond = logs * 1e9 / rig.server.cpuTime().minus(cpuBefore).toNanos();
        if (rig.count(index) != logs) {
            throw new IllegalStateException("Sent " + logs + " logs to " + index + ", but found " + rig.count(index));
        }
        return new Round(perSecond, perCpuSecond);
    }

    private static void report(String way, List<Round> rounds) {
        List<Double> timed =
                rounds.stream().skip(1).map(Round::perSecond).sorted().toList();
        List<Double> costs =
                rounds.stream().skip(1).map(Round::perCpuSecond).sorted().toList();
        System.out.printf(
                Locale.ROOT,
                "| %s | %,.0f | %,.0f | %,.0f | %,.0f |%n",
                way,
                timed.get(timed.size() / 2),
                timed.getFirst(),
                timed.getLast(),
                costs.get(costs.size() / 2));
    }

    /** In milliseconds, sorted. When a count first reaches n, the nth log to be sent is taken as found. */
    private long[] delays(KafkaRig rig) {
        Loading.settle(rig.server);
        int total = rate * seconds;
        Corpus corpus = Corpus.Kind.SERVICE.of(total, 2);
        var sent = new AtomicLongArray(total);
        long[] delays = new long[total];
        try (KafkaProducer<byte[], byte[]> producer = rig.broker.producer(Map.of())) {
            CompletableFuture<Void> sending = KafkaRig.paced(total, rate, number -> {
                sent.set(number, System.nanoTime());
                producer.send(KafkaRig.record(STEADY, corpus, number));
            });
            for (int found = 0;
                    found < total && !sending.isCompletedExceptionally();
                    Await.pause(Duration.ofMillis(25))) {
                for (long count = rig.count(STEADY); found < count; found++) {
                    delays[found] = (System.nanoTime() - sent.get(found)) / 1_000_000;
                }
            }
            sending.join();
        }
        Arrays.sort(delays);
        return delays;
    }
}
