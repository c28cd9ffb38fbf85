package dev.logbridge.compat.benchmark;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.logbridge.compat.support.Backend;
import dev.logbridge.compat.support.Server;
import dev.logbridge.gateway.compare.Answer;
import dev.logbridge.gateway.compare.Question;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.IntFunction;

/** Times requests on one loaded system. Every system gets the same requests in the same order. */
final class Querying {
    /** How often a shape is asked before it counts as recurring. */
    private static final int TRAINING_TURNS = 10;

    private static final int CLIENTS = 16;
    private static final int LIVE_BATCH = 1000;

    /** A row is sampled until it has this many samples, or one sample and its time is spent. */
    private record Effort(int warmUps, int samples, int millis) {
        static final Effort SMALL = new Effort(3, 5, 200);
        static final Effort UNSEEN = new Effort(1, 3, 500);
        static final Effort TUNED = new Effort(1, 7, 1000);
    }

    private final Server server;
    private final Backend backend;
    private final Contender contender;
    private final Workload workload;
    private final Searches large;
    private final Searches small;
    private final Results results;
    private final int patience;

    /** @param patience multiplies the time that a row may take */
    Querying(
            Server server,
            Contender contender,
            Workload workload,
            Corpus large,
            Corpus small,
            Results results,
            int patience) {
        this.server = server;
        this.backend = server.backend();
        this.contender = contender;
        this.workload = workload;
        this.large = new Searches(large, Loading.LARGE);
        this.small = new Searches(small, Loading.SMALL);
        this.results = results;
        this.patience = patience;
    }

    /** The small index goes first, which warms the code. What writes to the large one goes last. */
    void run(Set<Table.Group> groups) {
        Map<Table, Map<String, ObjectNode>> rows = rows();
        rows.keySet().removeIf(table -> !groups.contains(table.group));
        measure(rows, small, Effort.SMALL, Table.SMALL_QUERIES, Table.SMALL_AGGREGATIONS);
        measure(
                rows,
                large,
                Effort.UNSEEN,
                Table.FIRST_SIGHT,
                Table.QUERIES,
                Table.AGGREGATIONS,
                Table.WIDE_AGGREGATIONS);
        var recurring = new ArrayList<ObjectNode>();
        if (!Collections.disjoint(groups, Set.of(Table.Group.PANELS, Table.Group.CLIENTS, Table.Group.SLIDING))) {
            recurring.addAll(bodies(workload.panels(), Searches::panel).values());
        }
        recurring.addAll(rows.getOrDefault(Table.DISCOVER, Map.of()).values());
        recurring.addAll(rows.getOrDefault(Table.LOOKUPS, Map.of()).values());
        train(recurring);
        measure(rows, large, Effort.TUNED, Table.RECURRING, Table.DISCOVER, Table.LOOKUPS);
        if (groups.contains(Table.Group.PANELS)) {
            results.add(
                    Measurement.of(Table.TUNED_DISK, "index, as `_stats` gives it", Loading.storedMebibytes(backend)));
        }
        train(List.copyOf(rows.getOrDefault(Table.TUNED_QUERIES, Map.of()).values()));
        measure(rows, large, Effort.TUNED, Table.TUNED_QUERIES);
        if (groups.contains(Table.Group.CLIENTS)) {
            manyClients();
        }
        if (groups.contains(Table.Group.SLIDING)) {
            slidingDashboard();
        }
        if (groups.contains(Table.Group.WRITES)) {
            singleWrites();
        }
    }

    private Map<Table, Map<String, ObjectNode>> rows() {
        Map<String, ObjectNode> queries = bodies(workload.queries(), Searches::counted);
        Map<String, ObjectNode> aggregations = bodies(workload.aggregations(), Searches::aggregation);
        Map<String, ObjectNode> wide = bodies(workload.wideAggregations(), Searches::aggregation);
        Map<String, ObjectNode> panels = bodies(workload.panels(), Searches::panel);
        var allAggregations = new LinkedHashMap<>(aggregations);
        wide.forEach((title, body) -> allAggregations.put(title + ", many values", body));
        return new HashMap<>(Map.of(
                Table.SMALL_QUERIES, queries,
                Table.SMALL_AGGREGATIONS, allAggregations,
                Table.FIRST_SIGHT, panels,
                Table.QUERIES, queries,
                Table.TUNED_QUERIES, queries,
                Table.AGGREGATIONS, aggregations,
                Table.WIDE_AGGREGATIONS, wide,
                Table.RECURRING, panels,
                Table.DISCOVER, bodies(workload.discover(), Searches::discover),
                Table.LOOKUPS, bodies(workload.lookups(), Searches::lookup)));
    }

    private static Map<String, ObjectNode> bodies(Map<String, JsonNode> parts, Function<JsonNode, ObjectNode> toBody) {
        var bodies = new LinkedHashMap<String, ObjectNode>();
        parts.forEach((title, part) -> bodies.put(title, toBody.apply(part)));
        return bodies;
    }

    private void measure(Map<Table, Map<String, ObjectNode>> rows, Searches searches, Effort effort, Table... tables) {
        for (Table table : tables) {
            if (rows.containsKey(table)) {
                Benchmark.progress(contender, table.title);
            }
            rows.getOrDefault(table, Map.of()).forEach((title, body) -> {
                for (int turn = 1; turn <= effort.warmUps(); turn++) {
                    Timing.send(backend, searches.search(table + title, body, -turn));
                }
                var timing = new Timing(backend);
                for (int turn = 0;
                        turn < effort.samples() && timing.totalMillis() < effort.millis() * patience;
                        turn++) {
                    timing.time(searches.search(table + title, body, turn));
                }
                results.add(timing.median(table, title));
            });
        }
    }

    private void train(List<ObjectNode> bodies) {
        if (bodies.isEmpty()) {
            return;
        }
        Benchmark.progress(contender, "Asking the recurring requests");
        for (int turn = 0; turn < TRAINING_TURNS; turn++) {
            for (int i = 0; i < bodies.size(); i++) {
                Timing.send(backend, large.search("training " + i, bodies.get(i), turn));
            }
        }
        long started = System.nanoTime();
        if (contender == Contender.LOGBRIDGE) {
            Loading.awaitTuning(backend);
        }
        Loading.settle(server);
        Benchmark.progress(contender, "Settled after " + (System.nanoTime() - started) / 1_000_000_000 + " s");
    }

    /** Each client loads at least one dashboard, and starts no new one after the deadline. */
    private void manyClients() {
        Benchmark.progress(contender, Table.CLIENTS.title);
        var turns = new AtomicInteger();
        var answers = new ConcurrentSkipListMap<Integer, Measurement.Sample>();
        var failures = new CopyOnWriteArrayList<String>();
        long started = System.nanoTime();
        long deadline = started + Duration.ofSeconds(4L * patience).toNanos();
        Loading.inParallel(CLIENTS, () -> {
            do {
                int turn = turns.getAndIncrement();
                Question question = large.dashboard(workload.panels().values(), turn);
                Answer answer = backend.send(question, Map.of());
                Optional.of(Timing.failureOf(answer))
                        .filter(failure -> !failure.isEmpty())
                        .ifPresent(failures::add);
                if (turn < CLIENTS) {
                    answers.put(turn, Measurement.Sample.of(question, answer));
                }
            } while (System.nanoTime() < deadline);
        });
        double perSecond = turns.get() / ((System.nanoTime() - started) / 1e9);
        String failure = failures.isEmpty() ? "" : failures.getFirst();
        results.add(
                new Measurement(Table.CLIENTS, dashboardTitle(), perSecond, failure, List.copyOf(answers.values())));
    }

    /** While a refresh is timed, the next batch is being written. The window ends before it, so the answer is known. */
    private void slidingDashboard() {
        Benchmark.progress(contender, Table.SLIDING.title);
        Corpus corpus = large.corpus();
        var timing = new Timing(backend);
        for (int turn = 0; turn < 12 && timing.totalMillis() < 5000 * patience; turn++) {
            int next = corpus.size() + turn * LIVE_BATCH;
            byte[] batch = corpus.bulk(next, LIVE_BATCH);
            Question refresh = large.dashboardUntil(
                    workload.panels().values(), corpus.arrival(next) - Corpus.LONGEST_DELAY_MILLIS);
            CompletableFuture<Void> writing = CompletableFuture.runAsync(
                    () -> Loading.bulk(backend, Loading.LARGE + "/_bulk?refresh=true", batch),
                    Thread::startVirtualThread);
            if (turn == 0) {
                Timing.send(backend, refresh);
            } else {
                timing.time(refresh);
            }
            writing.join();
        }
        results.add(timing.median(Table.SLIDING, dashboardTitle()));
    }

    private String dashboardTitle() {
        return workload.panels().size() + " panels in one `_msearch`";
    }

    private void singleWrites() {
        Benchmark.progress(contender, Table.WRITES.title);
        backend.require("PUT", "/single", workload.index().toString());
        writeEach("generated id", _ -> "/single/_doc");
        writeEach("given id", number -> "/single/_doc/" + number);
    }

    private void writeEach(String row, IntFunction<String> target) {
        var timing = new Timing(backend);
        for (int number = 0; number < 60; number++) {
            var log = new StringBuilder();
            small.corpus().append(log, number);
            timing.time(Question.post(target.apply(number), log.toString()));
        }
        results.add(timing.median(Table.WRITES, row));
    }
}
