package dev.logbridge.translator.pipeline;

import dev.logbridge.dsl.aggregation.Aggregations;
import dev.logbridge.translator.aggregation.result.Results;

/** Runs the pipelines of a request. */
public final class Pipelines {
    private Pipelines() {}

    public static Results apply(Aggregations request, Results results) {
        return results;
    }
}
