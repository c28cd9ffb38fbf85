package dev.logbridge.translator.aggregation.metric;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.logbridge.dsl.RequestException;
import dev.logbridge.dsl.aggregation.MetricSpec;
import dev.logbridge.dsl.search.Sort;
import dev.logbridge.platform.Value;
import dev.logbridge.platform.ValueType;
import dev.logbridge.platform.query.Expression;
import dev.logbridge.platform.query.Hit;
import dev.logbridge.platform.read.Reader;
import dev.logbridge.translator.aggregation.plan.Cell;
import dev.logbridge.translator.aggregation.plan.Execution;
import dev.logbridge.translator.aggregation.plan.Node;
import dev.logbridge.translator.aggregation.plan.Place;
import dev.logbridge.translator.aggregation.plan.Scope;
import dev.logbridge.translator.aggregation.plan.Source;
import dev.logbridge.translator.index.Index;
import dev.logbridge.translator.mapping.Addresses;
import dev.logbridge.translator.mapping.FieldKind;
import dev.logbridge.translator.mapping.ValueFormat;
import dev.logbridge.translator.search.SortPlan;
import dev.logbridge.translator.search.SortTranslator;
import java.io.IOException;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** {@code top_metrics}: some fields of the first logs of each bucket. */
final class TopMetricsNode implements Node {
    private static final int MAX_SIZE = 10;

    private final MetricSpec.TopMetrics spec;
    private final List<Source> sources;
    private final List<String> names;
    private final Execution execution;
    private final SortPlan sort;

    TopMetricsNode(MetricSpec.TopMetrics spec, List<Source> sources, Place place) {
        if (!place.nestedPath().isEmpty()) {
            throw RequestException.unsupported("[top_metrics] inside [nested]");
        }
        for (Index index : place.targets().indices()) {
            int most = index.settings().intValue("index.top_metrics_max_size", MAX_SIZE);
            if (spec.size() > most) {
                throw RequestException.illegalArgument("[top_metrics.size] must not be more than [" + most
                        + "] but was ["
                        + spec.size() + "]. This limit can be set by changing the [index.top_metrics_max_size] index"
                        + " level setting.");
            }
        }
        this.spec = spec;
        this.sources = sources;
        names = spec.metrics().stream()
                .map(metric -> String.valueOf(metric.field()))
                .toList();
        execution = place.execution();
        sort = SortTranslator.translate(spec.sort(), place.targets());
    }

    @Override
    public Reader open(Scope scope, Supplier<List<Cell>> parents) {
        List<Expression> values = sources.stream().map(TopMetricsNode::oneValue).toList();
        Map<List<Value>, List<Hit>> byBucket = execution.find(scope, sort.keys(), values, 0, spec.size()).stream()
                .collect(Collectors.groupingBy(Hit::keys));
        return parent -> {
            List<Hit> hits = byBucket.getOrDefault(parent.keys(), List.of());
            return new Numbers("top_metrics", name -> number(hits, name), json -> write(json, hits));
        };
    }

    /** Of several values, fractions give their average and the rest their least. */
    private static Expression oneValue(Source source) {
        boolean fractions = source.values().type() == ValueType.DOUBLE;
        return new Expression.Reduce(
                fractions ? Expression.Reduction.AVERAGE : Expression.Reduction.MIN, source.values());
    }

    private Optional<Double> number(List<Hit> hits, String name) {
        int index = names.indexOf(name);
        if (index < 0) {
            return Optional.empty();
        }
        Value value = hits.isEmpty() ? Value.NONE : value(hits.getFirst(), index);
        return Optional.of(
                value instanceof Value.Text || value instanceof Value.Address ? Double.NaN : value.asDouble());
    }

    private static Value value(Hit hit, int index) {
        List<Value> values = hit.values().get(index);
        return values.isEmpty() ? Value.NONE : values.getFirst();
    }

    private void write(JsonGenerator json, List<Hit> hits) throws IOException {
        json.writeArrayFieldStart("top");
        for (Hit hit : hits) {
            json.writeStartObject();
            json.writeArrayFieldStart("sort");
            write(json, sort.sortValues(hit).getFirst(), sortFormat());
            json.writeEndArray();
            json.writeObjectFieldStart("metrics");
            for (int i = 0; i < names.size(); i++) {
                json.writeFieldName(names.get(i));
                write(
                        json,
                        value(hit, i),
                        sources.get(i).isFormatted() ? sources.get(i).format() : ValueFormat.RAW);
            }
            json.writeEndObject();
            json.writeEndObject();
        }
        json.writeEndArray();
    }

    /** Unlike a hit's, this sort value is a date in its field's format. */
    private ValueFormat sortFormat() {
        return spec.sort().getFirst() instanceof Sort.ByField byField
                ? execution
                        .targets()
                        .values(byField.field())
                        .filter(values -> values.field().kind().family() == FieldKind.Family.DATE)
                        .map(values -> values.format(null, ZoneOffset.UTC))
                        .orElse(ValueFormat.RAW)
                : ValueFormat.RAW;
    }

    private static void write(JsonGenerator json, Value value, ValueFormat format) throws IOException {
        switch (value) {
            case Value.None _ -> json.writeNull();
            case Value.Address address -> json.writeString(Addresses.print(address));
            case Value.Bool(boolean flag) -> json.writeBoolean(flag);
            default -> format.write(json, value);
        }
    }
}
