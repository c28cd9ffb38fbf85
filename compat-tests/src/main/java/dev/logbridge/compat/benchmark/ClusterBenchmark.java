package dev.logbridge.compat.benchmark;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.logbridge.compat.support.Backend;
import dev.logbridge.compat.support.LocalCluster;
import dev.logbridge.compat.support.Project;
import dev.logbridge.gateway.compare.Question;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** All servers share one machine's cores, so this shows what distributing costs and nothing of what it gains. */
@Command(
        name = "cluster",
        description = "Times a lone server, a query node over one shard and over two, and a standby.")
final class ClusterBenchmark implements Callable<Integer> {
    private static final String INDEX = "logs";
    private static final int WARM_UP = 4;

    /** Nothing is answered from the gateway's memory, where shards would make no difference. */
    private static final String PLAIN =
            "store.optimisations: {rollups: false, shared_results: false, column_cache: false,"
                    + " source_cache: false, indexes: false}";

    @Option(names = "--logs", description = "Logs in each layout. Default: ${DEFAULT-VALUE}.")
    private int logs = 200_000;

    @Option(names = "--samples", description = "Timings of each search. Default: ${DEFAULT-VALUE}.")
    private int samples = 15;

    @Override
    public Integer call() throws Exception {
        Path folder = Files.createTempDirectory("logbridge-cluster");
        List<String> jvm =
                List.of("@" + Project.root().resolve("config/jvm.options"), "-Xms400m", "-Xmx400m", "-Xmn200m");
        try (var cluster = new LocalCluster(folder)) {
            var layouts = new LinkedHashMap<String, Backend>();
            for (int shards = 0; shards <= 2; shards++) {
                String settings = PLAIN + "\nclickhouse.database: shards" + shards;
                Backend gateway =
                        cluster.startGateway(jvm, shards == 2, settings).backend();
                if (shards > 0) {
                    LocalCluster.apply(gateway, cluster.state(shards));
                }
                layouts.put(
                        List.of("Lone server", "One shard, query node", "Two shards")
                                .get(shards),
                        gateway);
            }
            Corpus corpus = Corpus.Kind.SERVICE.of(logs, 1);
            Workload workload = Corpus.Kind.SERVICE.workload();
            System.out.println("| Median ms | " + String.join(" | ", layouts.keySet()) + " | Through a standby |");
            System.out.println("| --- | --- | --- | --- | --- |");
            load(corpus, workload, List.copyOf(layouts.values()));
            var backends = new ArrayList<>(layouts.values());
            backends.add(cluster.startGateway(jvm, true, "clickhouse.database: shards2")
                    .backend());
            searches(workload).forEach((title, body) -> search(new Searches(corpus, INDEX), title, body, backends));
        } finally {
            Project.deleteTree(folder);
        }
        return 0;
    }

    private static Map<String, ObjectNode> searches(Workload workload) {
        var searches = new LinkedHashMap<String, ObjectNode>();
        workload.panels().forEach((title, panel) -> searches.put(title, Searches.panel(panel)));
        workload.discover().forEach((title, query) -> searches.put("Discover, " + title, Searches.discover(query)));
        workload.aggregations().forEach((title, aggregation) -> {
            if (title.equals("terms on an array")) {
                searches.put(title, Searches.aggregation(aggregation));
            }
        });
        return searches;
    }

    /** The layouts take turns, so that a busy moment falls on all alike. */
    private void load(Corpus corpus, Workload workload, List<Backend> backends) {
        backends.forEach(
                backend -> backend.require("PUT", "/" + INDEX, workload.index().toString()));
        List<List<Double>> millis = lists(backends);
        for (int first = 0; first < logs; first += BulkBodies.BATCH_SIZE) {
            byte[] body = corpus.bulk(first, Math.min(BulkBodies.BATCH_SIZE, logs - first));
            for (int i = 0; i < backends.size(); i++) {
                long started = System.nanoTime();
                Loading.bulk(backends.get(i), "/" + INDEX + "/_bulk?refresh=true", body);
                millis.get(i).add((System.nanoTime() - started) / 1e6);
            }
        }
        System.out.println(row("`_bulk` of 5,000 with a refresh", millis) + " |");
    }

    private void search(Searches searches, String title, ObjectNode body, List<Backend> backends) {
        List<List<Double>> millis = lists(backends);
        for (int turn = -WARM_UP; turn < samples; turn++) {
            Question question = searches.search(title, body, turn);
            for (int i = 0; i < backends.size(); i++) {
                long started = System.nanoTime();
                var reply = Timing.send(backends.get(i), question);
                double taken = (System.nanoTime() - started) / 1e6;
                if (reply.statusCode() != 200) {
                    throw new IllegalStateException(title + ": " + Timing.failureOf(Backend.answer(reply)));
                }
                if (turn >= 0) {
                    millis.get(i).add(taken);
                }
            }
        }
        System.out.println(row(title, millis));
    }

    private static List<List<Double>> lists(List<Backend> backends) {
        return backends.stream().<List<Double>>map(_ -> new ArrayList<>()).toList();
    }

    private static String row(String title, List<List<Double>> millis) {
        return millis.stream()
                .map(each -> each.stream().sorted().toList().get(each.size() / 2))
                .map(median -> Long.toString(Math.round(median)))
                .collect(Collectors.joining(" | ", "| " + title + " | ", " |"));
    }
}
