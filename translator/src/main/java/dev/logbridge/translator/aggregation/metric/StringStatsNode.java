package dev.logbridge.translator.aggregation.metric;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.logbridge.platform.Value;
import dev.logbridge.platform.ValueType;
import dev.logbridge.platform.query.Aggregate;
import dev.logbridge.platform.query.BucketFunction;
import dev.logbridge.platform.query.Calculation;
import dev.logbridge.platform.query.Expression;
import dev.logbridge.platform.query.Selection;
import dev.logbridge.platform.read.Reader;
import dev.logbridge.translator.aggregation.plan.Cell;
import dev.logbridge.translator.aggregation.plan.Execution;
import dev.logbridge.translator.aggregation.plan.Expressions;
import dev.logbridge.translator.aggregation.plan.Node;
import dev.logbridge.translator.aggregation.plan.Place;
import dev.logbridge.translator.aggregation.plan.Scope;
import dev.logbridge.translator.aggregation.plan.Source;
import dev.logbridge.translator.aggregation.result.Result;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** {@code string_stats}. Lengths and characters are UTF-16 units, as in Java. */
final class StringStatsNode implements Node {
    private final Source source;
    private final Expression values;
    private final boolean showDistribution;
    private final Place place;

    StringStatsNode(Source source, boolean showDistribution, Place place) {
        this.source = source;
        this.showDistribution = showDistribution;
        this.place = place;
        values = Counts.docValues(source, false);
    }

    @Override
    public List<Calculation> needs() {
        Expression lengths = Expressions.call(BucketFunction.TEXT_LENGTH, ValueType.LONG, values);
        return Stream.of(
                        new Aggregate.ValueCount(values),
                        new Aggregate.Min(lengths),
                        new Aggregate.Max(lengths),
                        new Aggregate.Sum(lengths))
                .map(Calculation::of)
                .toList();
    }

    @Override
    public Reader open(Scope scope, Supplier<List<Cell>> parents) {
        Map<List<Value>, List<Cell>> characters = countCharacters(scope);
        return parent -> result(parent, characters.getOrDefault(parent.keys(), List.of()));
    }

    private Map<List<Value>, List<Cell>> countCharacters(Scope scope) {
        Scope grouped = scope.groupBy(Expressions.call(BucketFunction.CHARACTERS, ValueType.STRING, values));
        Expression occurrences = Expressions.call(
                BucketFunction.OCCURRENCES,
                ValueType.LONG,
                values,
                grouped.keys().getLast());
        Execution execution = place.execution();
        return Cell.byParent(
                execution.query(
                        grouped,
                        List.of(Calculation.of(new Aggregate.Sum(occurrences))),
                        Selection.all(execution.maxCandidates())),
                scope.depth());
    }

    private Result result(Cell cell, List<Cell> characters) {
        var shares = new TreeMap<Character, Double>();
        for (Cell character : characters) {
            character
                    .key()
                    .asText()
                    .chars()
                    .forEach(unit -> shares.merge((char) unit, character.number(0) / cell.number(3), Double::sum));
        }
        double entropy = shares.values().stream()
                                .mapToDouble(share -> -share * Math.log(share))
                                .sum()
                        / Math.log(2)
                + 0.0;
        long count = place.scale(cell.count());
        double average = cell.number(3) / cell.count();
        Map<String, Double> numbers = Map.of(
                "count",
                (double) count,
                "min_length",
                cell.number(1),
                "max_length",
                cell.number(2),
                "avg_length",
                average,
                "entropy",
                entropy);
        return Numbers.of("string_stats", numbers, json -> {
            json.writeNumberField("count", count);
            if (count > 0) {
                json.writeNumberField("min_length", (long) cell.number(1));
                json.writeNumberField("max_length", (long) cell.number(2));
            } else {
                json.writeNullField("min_length");
                json.writeNullField("max_length");
            }
            Numbers.write(json, "avg_length", average, count > 0, source);
            json.writeNumberField("entropy", entropy);
            if (showDistribution) {
                writeDistribution(json, characters, cell.number(3));
            }
        });
    }

    /** A character of two units stays whole here, because half of one is not text that JSON readers accept. */
    private static void writeDistribution(JsonGenerator json, List<Cell> characters, double length) throws IOException {
        json.writeObjectFieldStart("distribution");
        for (Cell character : characters.stream()
                .sorted(Comparator.comparingDouble(each -> -each.number(0)))
                .toList()) {
            String text = character.key().asText();
            json.writeNumberField(text, character.number(0) * text.length() / length);
        }
        json.writeEndObject();
    }
}
