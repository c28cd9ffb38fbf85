package dev.logbridge.translator.aggregation;

import dev.logbridge.dsl.RequestException;
import dev.logbridge.dsl.aggregation.Aggregation;
import dev.logbridge.dsl.aggregation.Aggregations;
import dev.logbridge.dsl.aggregation.BucketSpec;
import dev.logbridge.dsl.aggregation.MetricSpec;
import dev.logbridge.dsl.query.Query;
import dev.logbridge.platform.query.Calculation;
import dev.logbridge.platform.query.Filter;
import dev.logbridge.platform.query.Selection;
import dev.logbridge.translator.aggregation.bucket.BucketNodes;
import dev.logbridge.translator.aggregation.metric.MetricNodes;
import dev.logbridge.translator.aggregation.plan.Cell;
import dev.logbridge.translator.aggregation.plan.Execution;
import dev.logbridge.translator.aggregation.plan.Level;
import dev.logbridge.translator.aggregation.plan.Node;
import dev.logbridge.translator.aggregation.plan.Place;
import dev.logbridge.translator.aggregation.plan.Scope;
import dev.logbridge.translator.aggregation.result.Bucket;
import dev.logbridge.translator.aggregation.result.MultiBucket;
import dev.logbridge.translator.aggregation.result.Results;
import dev.logbridge.translator.index.Targets;
import dev.logbridge.translator.pipeline.Pipelines;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Supplier;

/** Plans the aggregations of a search, runs their statements side by side and builds the results. */
public final class AggregationRunner {
    private final int maxBuckets;

    /** @param total how many logs pass the query, if that was asked for */
    public record Outcome(Results results, OptionalLong total) {}

    public AggregationRunner(int maxBuckets) {
        this.maxBuckets = maxBuckets;
    }

    /** @param written the query as the request wrote it, which {@code top_hits} highlights */
    public Outcome run(Aggregations aggregations, Targets targets, Query written, Filter query, boolean wantTotal) {
        try (var execution = new Execution(targets, written, maxBuckets)) {
            Level level = plan(aggregations, execution);
            Scope scope = Scope.of(query);
            Optional<String> partition = level.partitioning(query);
            boolean count = wantTotal && partition.isEmpty();
            List<Calculation> needs = count ? level.needsWithCount() : level.needs();
            Supplier<List<Cell>> root = execution.start(() -> execution.query(scope, needs, Selection.all(1)));
            Level.Reader reader = level.open(scope, count ? () -> Cell.insides(root.get()) : root);
            Cell all = root.get().getFirst();
            Results results = reader.read(count ? all.inside() : all);
            OptionalLong total = OptionalLong.empty();
            if (wantTotal) {
                total = OptionalLong.of(count ? all.count() : sumOfBuckets(results, partition.orElseThrow()));
            }
            return new Outcome(Pipelines.apply(aggregations, results), total);
        }
    }

    private static Level plan(Aggregations aggregations, Execution execution) {
        try {
            return Place.root(execution, AggregationRunner::node).plan(aggregations.list());
        } catch (RequestException e) {
            throw e.isRefusal() ? e : e.inSearchPhase();
        }
    }

    private static Node node(Aggregation aggregation, Place place) {
        return switch (aggregation.spec()) {
            case BucketSpec spec -> BucketNodes.plan(aggregation, spec, place);
            case MetricSpec spec -> MetricNodes.plan(aggregation, spec, place);
        };
    }

    private static long sumOfBuckets(Results results, String name) {
        var histogram = (MultiBucket) results.get(name).orElseThrow();
        return histogram.buckets().stream().mapToLong(Bucket::docCount).sum();
    }
}
