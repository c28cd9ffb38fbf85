package dev.logbridge.translator.aggregation.plan;

import dev.logbridge.dsl.RequestException;
import dev.logbridge.dsl.aggregation.Aggregation;
import dev.logbridge.dsl.query.Query;
import dev.logbridge.platform.query.Filter;
import dev.logbridge.translator.index.Targets;
import dev.logbridge.translator.query.QueryTranslator;
import java.util.List;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * Where in the tree an aggregation is planned.
 *
 * @param nestedPath the nested elements being counted, or empty for logs
 * @param sampleRate the fraction of the logs that a {@code random_sampler} above lets through
 */
public record Place(
        Execution execution,
        BiFunction<Aggregation, Place, Node> planner,
        @Nullable Aggregation parent,
        String nestedPath,
        double sampleRate) {

    public static Place root(Execution execution, BiFunction<Aggregation, Place, Node> planner) {
        return new Place(execution, planner, null, "", 1);
    }

    public Level plan(List<Aggregation> aggregations) {
        return new Level(
                execution,
                aggregations,
                aggregations.stream().map(each -> planner.apply(each, this)).toList());
    }

    public Place inside(Aggregation aggregation) {
        return new Place(execution, planner, aggregation, nestedPath, sampleRate);
    }

    public Level children(Aggregation aggregation) {
        return inside(aggregation).plan(aggregation.children().list());
    }

    public Place atPath(String path) {
        return new Place(execution, planner, parent, path, sampleRate);
    }

    public Place sampled(double rate) {
        return new Place(execution, planner, parent, nestedPath, rate);
    }

    public Targets targets() {
        return execution.targets();
    }

    public Filter filter(Query query) {
        return nestedPath.isEmpty()
                ? QueryTranslator.translate(query, targets())
                : QueryTranslator.translateNested(query, targets(), nestedPath);
    }

    /** A count in the sample, as an estimate for all the logs. */
    public long scale(long count) {
        return sampleRate == 1 ? count : Math.round(count / sampleRate);
    }

    /** Elasticsearch reports these faults of a request with status 500. */
    public static RequestException misplaced(String reason) {
        return new RequestException(400, "aggregation_execution_exception", reason).inSearchPhase();
    }
}
