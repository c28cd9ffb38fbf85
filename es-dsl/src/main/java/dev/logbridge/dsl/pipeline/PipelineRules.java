package dev.logbridge.dsl.pipeline;

import dev.logbridge.dsl.RequestException;
import dev.logbridge.dsl.aggregation.Aggregation;
import dev.logbridge.dsl.aggregation.Aggregations;
import dev.logbridge.dsl.aggregation.PipelineAggregation;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Where each pipeline may stand, and the order in which those of one level run. */
public final class PipelineRules {
    /** Far more than an editor builds, and it bounds the recursion here. */
    private static final int MAX_CHAIN = 500;

    private final Aggregations level;
    private final Map<String, PipelineAggregation> byName = new HashMap<>();
    private final Set<String> started = new HashSet<>();
    private final Map<String, PipelineAggregation> ordered = new LinkedHashMap<>();

    private PipelineRules(Aggregations level) {
        this.level = level;
        level.pipelines().forEach(pipeline -> byName.put(pipeline.name(), pipeline));
    }

    /** The request's order, except that a pipeline comes after those that it reads. */
    public static List<PipelineAggregation> inRunningOrder(Aggregations level) {
        var rules = new PipelineRules(level);
        level.pipelines().forEach(rules::visit);
        return List.copyOf(rules.ordered.values());
    }

    static void check(Aggregations level, @Nullable Aggregation parent) {
        level.pipelines().forEach(pipeline -> checkPlace(pipeline, level, parent));
        inRunningOrder(level);
        level.list().forEach(child -> check(child.children(), child));
    }

    private void visit(PipelineAggregation pipeline) {
        if (ordered.containsKey(pipeline.name())) {
            return;
        }
        if (!started.add(pipeline.name())) {
            throw RequestException.validation(
                    "Cyclical dependency found with pipeline aggregator [" + pipeline.name() + "]");
        }
        if (started.size() - ordered.size() > MAX_CHAIN) {
            throw RequestException.unsupported("a chain of more than " + MAX_CHAIN + " pipeline aggregations");
        }
        for (BucketsPath path : pipeline.pipeline().paths()) {
            PipelineAggregation input = byName.get(path.first());
            if (input != null) {
                visit(input);
            } else if (!path.isBuiltIn()) {
                checkPath(level, path, 0);
            }
        }
        ordered.put(pipeline.name(), pipeline);
    }

    /** Follows names as far as the first key or property, whose meaning depends on the result. */
    private static void checkPath(Aggregations level, BucketsPath path, int step) {
        String name = path.steps().get(step);
        Optional<Aggregation> found = level.find(name);
        if (found.isEmpty()) {
            if (step == 0
                    || level.pipelines().stream()
                            .noneMatch(pipeline -> pipeline.name().equals(name))) {
                throw RequestException.validation("No aggregation [" + name + "] found for path [" + path.text() + "]");
            }
        } else if (step + 1 < path.steps().size()) {
            String next = path.steps().get(step + 1);
            boolean isName = path.text().contains(">" + next) && !next.startsWith("_");
            if (isName) {
                checkPath(found.get().children(), path, step + 1);
            }
        }
    }

    private static void checkPlace(PipelineAggregation pipeline, Aggregations level, @Nullable Aggregation parent) {
        String title = pipeline.type() + " aggregation [" + pipeline.name() + "]";
        if (pipeline.pipeline() instanceof Pipeline.Sibling sibling) {
            String first = sibling.input().path().first();
            if (level.find(first).filter(found -> found.spec().isMultiBucket()).isEmpty()) {
                throw RequestException.validation("The first aggregation in buckets_path must be a multi-bucket "
                        + "aggregation for " + title + ", found [" + first + "]");
            }
        } else if (pipeline.pipeline() instanceof Pipeline.Series series
                && !(series.function() instanceof SeriesFunction.Normalization)) {
            if (parent == null || !parent.spec().isHistogram()) {
                throw RequestException.validation(
                        title + " must have a histogram, date_histogram or auto_date_histogram as parent");
            }
            if (parent.spec().minDocCount() != 0) {
                throw RequestException.validation("parent histogram of " + title + " must have min_doc_count of 0");
            }
        } else if (parent == null || !parent.spec().isMultiBucket()) {
            throw RequestException.validation(
                    title + " must be declared inside of another aggregation that has many buckets");
        }
    }
}
