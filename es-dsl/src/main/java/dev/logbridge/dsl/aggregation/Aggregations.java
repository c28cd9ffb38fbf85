package dev.logbridge.dsl.aggregation;

import java.util.List;
import java.util.Optional;

/** The aggregations of one level, in the request's order. */
public record Aggregations(List<Aggregation> list, List<PipelineAggregation> pipelines) {
    public static final Aggregations NONE = new Aggregations(List.of(), List.of());

    public Aggregations {
        list = List.copyOf(list);
        pipelines = List.copyOf(pipelines);
    }

    public boolean isEmpty() {
        return list.isEmpty() && pipelines.isEmpty();
    }

    public Optional<Aggregation> find(String name) {
        return list.stream().filter(each -> each.name().equals(name)).findFirst();
    }
}
