package dev.logbridge.translator.pipeline;

import dev.logbridge.dsl.aggregation.Aggregation;
import dev.logbridge.dsl.aggregation.Aggregations;
import dev.logbridge.dsl.aggregation.PipelineAggregation;
import dev.logbridge.dsl.pipeline.Pipeline;
import dev.logbridge.dsl.pipeline.PipelineRules;
import dev.logbridge.translator.aggregation.result.Bucket;
import dev.logbridge.translator.aggregation.result.MultiBucket;
import dev.logbridge.translator.aggregation.result.Result;
import dev.logbridge.translator.aggregation.result.Results;
import dev.logbridge.translator.aggregation.result.SingleBucket;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/** Runs the pipelines of one level of a request, after those below it. Scripts are parsed once, not once a bucket. */
public final class Pipelines {
    private final Map<String, Pipelines> below = new LinkedHashMap<>();
    private final List<PipelineAggregation> ordered;
    private final List<UnaryOperator<List<Bucket>>> stages;

    private Pipelines(Aggregations level) {
        for (Aggregation child : level.list()) {
            var inner = new Pipelines(child.children());
            if (!inner.isEmpty()) {
                below.put(child.name(), inner);
            }
        }
        ordered = PipelineRules.inRunningOrder(level);
        stages = ordered.stream().map(Pipelines::stage).toList();
    }

    public static Results apply(Aggregations request, Results results) {
        return new Pipelines(request).onSingle(results);
    }

    private boolean isEmpty() {
        return below.isEmpty() && ordered.isEmpty();
    }

    private static UnaryOperator<List<Bucket>> stage(PipelineAggregation named) {
        return switch (named.pipeline()) {
            case Pipeline.Series series -> adding(named, new SeriesStage(series));
            case Pipeline.Scripted scripted when scripted.selects() -> new ScriptStage(scripted)::select;
            case Pipeline.Scripted scripted -> adding(named, new ScriptStage(scripted));
            case Pipeline.BucketSort sort -> buckets -> BucketSorter.sort(sort, buckets);
            case Pipeline.Sibling _ ->
                buckets -> buckets.stream()
                        .map(bucket -> bucket.withChildren(withSummary(named, bucket.children())))
                        .toList();
        };
    }

    private static UnaryOperator<List<Bucket>> adding(PipelineAggregation named, Stage stage) {
        return buckets -> {
            var extended = new ArrayList<>(buckets);
            stage.run(buckets, (index, result) -> {
                Bucket bucket = buckets.get(index);
                var added = new Results.Named(named.name(), named.meta(), result);
                extended.set(index, bucket.withChildren(bucket.children().with(added)));
            });
            return extended;
        };
    }

    private static Results withSummary(PipelineAggregation named, Results results) {
        if (named.pipeline() instanceof Pipeline.Sibling sibling
                && results.get(sibling.input().path().first()).orElse(null) instanceof MultiBucket source) {
            return results.with(new Results.Named(named.name(), named.meta(), Summaries.of(sibling, source.buckets())));
        }
        return results;
    }

    /** Outside a multi-bucket aggregation there are only sibling pipelines. */
    private Results onSingle(Results results) {
        Results updated = descend(results);
        for (PipelineAggregation pipeline : ordered) {
            updated = withSummary(pipeline, updated);
        }
        return updated;
    }

    private List<Bucket> onMany(List<Bucket> buckets) {
        List<Bucket> updated = buckets.stream()
                .map(bucket -> bucket.withChildren(descend(bucket.children())))
                .toList();
        for (UnaryOperator<List<Bucket>> stage : stages) {
            updated = stage.apply(updated);
        }
        return updated;
    }

    private Results descend(Results results) {
        Results updated = results;
        for (Map.Entry<String, Pipelines> child : below.entrySet()) {
            Pipelines inner = child.getValue();
            Result result = results.get(child.getKey()).orElse(null);
            if (result instanceof MultiBucket many) {
                updated = updated.replace(child.getKey(), many.withBuckets(inner.onMany(many.buckets())));
            } else if (result instanceof SingleBucket single) {
                updated = updated.replace(child.getKey(), single.withChildren(inner.onSingle(single.children())));
            }
        }
        return updated;
    }
}
