package dev.logbridge.translator.aggregation.metric;

import dev.logbridge.dsl.aggregation.MetricSpec;
import dev.logbridge.platform.Value;
import dev.logbridge.platform.query.Aggregate;
import dev.logbridge.platform.query.Expression;
import dev.logbridge.platform.query.Test;
import dev.logbridge.translator.aggregation.plan.Cell;
import dev.logbridge.translator.aggregation.plan.Execution;
import dev.logbridge.translator.aggregation.plan.Expressions;
import dev.logbridge.translator.aggregation.plan.Node;
import dev.logbridge.translator.aggregation.plan.Source;
import dev.logbridge.translator.aggregation.result.Result;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Percentiles, their inverse, and box plots. */
final class Distributions {
    private Distributions() {}

    static Node percentiles(Source source, MetricSpec.Percentiles spec, Execution execution) {
        List<Double> points = spec.points();
        String type =
                (spec.hdrDigits() != null ? "hdr_" : "tdigest_") + (spec.ranks() ? "percentile_ranks" : "percentiles");
        if (spec.ranks()) {
            return ranks(type, source, spec);
        }
        var quantiles = new Aggregate.Quantiles(
                source.numbers(), points.stream().map(percent -> percent / 100).toList());
        if (spec.hdrDigits() != null) {
            return new HdrPercentilesNode(
                    source, quantiles, spec.hdrDigits(), execution, values -> result(type, values, source, spec));
        }
        return Folded.of(List.of(quantiles), cell -> result(type, quantiles(cell, 0, points.size()), source, spec))
                .sortableBy(name -> indexOf(name, points).map(index -> new Folded.Column(0, index)));
    }

    /** A value's rank is the exact percentage of the values that do not exceed it. */
    private static Node ranks(String type, Source source, MetricSpec.Percentiles spec) {
        var aggregates = new ArrayList<Aggregate>();
        aggregates.add(new Aggregate.ValueCount(source.values()));
        for (double point : spec.points()) {
            aggregates.add(new Aggregate.ValueCount(
                    Expressions.where(source.doubles(), new Test.Range(null, false, new Value.Real(point), true))));
        }
        return Folded.of(aggregates, cell -> {
            double[] ranks = IntStream.range(1, aggregates.size())
                    .mapToDouble(i -> cell.number(i) / cell.count() * 100)
                    .toArray();
            return result(type, ranks, source, spec);
        });
    }

    /** All NaN if there were no values. */
    static double[] quantiles(Cell cell, int index, int count) {
        List<Value> found = cell.values().get(index).asList();
        return IntStream.range(0, count)
                .mapToDouble(i -> found.isEmpty() ? Double.NaN : found.get(i).asDouble())
                .toArray();
    }

    private static Optional<Integer> indexOf(String name, List<Double> points) {
        try {
            return Optional.of(points.indexOf(Double.valueOf(name))).filter(index -> index >= 0);
        } catch (NumberFormatException _) {
            return Optional.empty();
        }
    }

    private static Result result(String type, double[] values, Source source, MetricSpec.Percentiles spec) {
        List<Double> points = spec.points();
        Function<String, Optional<Double>> numbers =
                name -> indexOf(name, points).map(index -> values[index]);
        if (spec.keyed()) {
            return new Numbers(type, numbers, json -> {
                json.writeObjectFieldStart("values");
                for (int i = 0; i < values.length; i++) {
                    Numbers.write(json, points.get(i).toString(), values[i], !Double.isNaN(values[i]), source);
                }
                json.writeEndObject();
            });
        }
        return new Numbers(type, numbers, json -> {
            json.writeArrayFieldStart("values");
            for (int i = 0; i < values.length; i++) {
                json.writeStartObject();
                json.writeNumberField("key", points.get(i));
                Numbers.write(json, Numbers.VALUE, values[i], !Double.isNaN(values[i]), source);
                json.writeEndObject();
            }
            json.writeEndArray();
        });
    }

    static Node boxplot(Source source) {
        Expression values = source.numbers();
        List<Aggregate> aggregates = List.of(
                new Aggregate.Min(values),
                new Aggregate.Max(values),
                new Aggregate.Quantiles(values, List.of(0.25, 0.5, 0.75)));
        return Folded.of(aggregates, cell -> {
            double[] quartiles = quantiles(cell, 2, 3);
            var numbers = new LinkedHashMap<String, Double>();
            numbers.put("min", Numbers.orElse(cell.number(0), Double.POSITIVE_INFINITY));
            numbers.put("max", Numbers.orElse(cell.number(1), Double.NEGATIVE_INFINITY));
            for (int i = 0; i < quartiles.length; i++) {
                numbers.put("q" + (i + 1), quartiles[i]);
            }
            return Numbers.of("boxplot", numbers, json -> {
                for (Map.Entry<String, Double> number : numbers.entrySet()) {
                    Numbers.write(json, number.getKey(), number.getValue(), true, source);
                }
            });
        });
    }
}
