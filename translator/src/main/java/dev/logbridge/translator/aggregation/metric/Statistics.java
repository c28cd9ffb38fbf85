package dev.logbridge.translator.aggregation.metric;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.logbridge.dsl.aggregation.MetricSpec;
import dev.logbridge.platform.Value;
import dev.logbridge.platform.ValueType;
import dev.logbridge.platform.query.Aggregate;
import dev.logbridge.platform.query.BasicFunction;
import dev.logbridge.platform.query.BucketFunction;
import dev.logbridge.platform.query.Expression;
import dev.logbridge.platform.query.Test;
import dev.logbridge.translator.aggregation.plan.Cell;
import dev.logbridge.translator.aggregation.plan.Expressions;
import dev.logbridge.translator.aggregation.plan.Node;
import dev.logbridge.translator.aggregation.plan.Place;
import dev.logbridge.translator.aggregation.plan.Source;
import dev.logbridge.translator.aggregation.result.Metric;
import dev.logbridge.translator.mapping.ValueFormat;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Extremes, sums, averages and spreads. */
public final class Statistics {
    private static final List<String> BASIC = List.of("min", "max", "avg", "sum");
    private static final List<String> EXTENDED = List.of(
            "min",
            "max",
            "avg",
            "sum",
            "sum_of_squares",
            "variance",
            "variance_population",
            "variance_sampling",
            "std_deviation",
            "std_deviation_population",
            "std_deviation_sampling");
    private static final List<String> BOUNDS =
            List.of("upper", "lower", "upper_population", "lower_population", "upper_sampling", "lower_sampling");

    private record Totals(long count, double min, double max, double sum, double sumOfSquares) {}

    private Statistics() {}

    static Node single(MetricSpec.Statistic statistic, Source source, Place place) {
        Expression values = source.numbers();
        return switch (statistic) {
            case MIN -> single("min", new Aggregate.Min(values), Double.POSITIVE_INFINITY, 1, source);
            case MAX -> single("max", new Aggregate.Max(values), Double.NEGATIVE_INFINITY, 1, source);
            case AVG -> single("avg", new Aggregate.Average(values), Double.NaN, 1, source);
            case SUM -> single("sum", new Aggregate.Sum(values), 0, place.sampleRate(), source);
            case VALUE_COUNT -> throw new IllegalArgumentException("counts are planned elsewhere");
        };
    }

    private static Node single(String type, Aggregate aggregate, double ofNothing, double divisor, Source source) {
        return Folded.of(List.of(aggregate), cell -> {
                    boolean present = !(cell.values().getFirst() instanceof Value.None);
                    return Numbers.single(type, present ? cell.number(0) / divisor : ofNothing, present, source);
                })
                .sortableBy(Numbers.VALUE);
    }

    private static List<Aggregate> basicAggregates(Expression values) {
        return List.of(
                new Aggregate.ValueCount(values),
                new Aggregate.Min(values),
                new Aggregate.Max(values),
                new Aggregate.Average(values),
                new Aggregate.Sum(values));
    }

    static Node stats(Source source, Place place) {
        return Folded.of(basicAggregates(source.numbers()), cell -> summary(cell, null, source, place))
                .sortableBy("count", "min", "max", "avg", "sum");
    }

    static Node extendedStats(Source source, double sigma, Place place) {
        var aggregates = new ArrayList<>(basicAggregates(source.numbers()));
        aggregates.add(new Aggregate.Sum(Expressions.call(BucketFunction.SQUARE, ValueType.DOUBLE, source.doubles())));
        return Folded.of(aggregates, cell -> summary(cell, sigma, source, place))
                .sortableBy("count", "min", "max", "avg", "sum", "sum_of_squares");
    }

    private static Metric summary(Cell cell, @Nullable Double sigma, Source source, Place place) {
        long count = place.scale(cell.count());
        // Sums grow by the same factor as the rounded count, so that sampling leaves the average alone.
        double factor = count == cell.count() ? 1 : (double) count / cell.count();
        var totals = new Totals(
                count,
                Numbers.orElse(cell.number(1), Double.POSITIVE_INFINITY),
                Numbers.orElse(cell.number(2), Double.NEGATIVE_INFINITY),
                cell.number(4) * factor,
                sigma == null ? 0 : cell.number(5) * factor);
        return summary(sigma == null ? "stats" : "extended_stats", totals, sigma, source);
    }

    /** @param sigma how many standard deviations the bounds lie from the average, or null for no spread at all */
    public static Metric summary(
            String type,
            long count,
            double min,
            double max,
            double sum,
            double sumOfSquares,
            @Nullable Double sigma,
            ValueFormat format) {
        return summary(type, new Totals(count, min, max, sum, sumOfSquares), sigma, Source.computed(format));
    }

    private static Metric summary(String type, Totals totals, @Nullable Double sigma, Source source) {
        double count = totals.count();
        double mean = totals.sum() / count;
        var numbers = new HashMap<>(
                Map.of("count", count, "min", totals.min(), "max", totals.max(), "avg", mean, "sum", totals.sum()));
        if (sigma == null) {
            return Numbers.of(type, numbers, json -> write(json, numbers, BASIC, source));
        }
        numbers.put("sum_of_squares", totals.sumOfSquares());
        double scatter = totals.sumOfSquares() - totals.sum() * totals.sum() / count;
        addSpread(numbers, "", scatter / count, mean, sigma);
        addSpread(numbers, "_population", scatter / count, mean, sigma);
        addSpread(numbers, "_sampling", scatter / (count - 1), mean, sigma);
        return Numbers.of(type, numbers, json -> {
            write(json, numbers, EXTENDED, source);
            writeBounds(json, numbers, source);
        });
    }

    private static void addSpread(Map<String, Double> numbers, String suffix, double raw, double mean, double sigma) {
        // Rounding can push the variance of equal values below zero.
        double variance = raw < 0 ? 0 : raw;
        double deviation = Math.sqrt(variance);
        numbers.put("variance" + suffix, variance);
        numbers.put("std_deviation" + suffix, deviation);
        numbers.put("std_upper" + suffix, mean + deviation * sigma);
        numbers.put("std_lower" + suffix, mean - deviation * sigma);
    }

    private static double get(Map<String, Double> numbers, String name) {
        return Objects.requireNonNull(numbers.get(name));
    }

    private static void write(JsonGenerator json, Map<String, Double> numbers, List<String> names, Source source)
            throws IOException {
        long count = (long) get(numbers, "count");
        json.writeNumberField("count", count);
        for (String name : names) {
            if (count > 0) {
                Numbers.write(json, name, get(numbers, name), true, source);
            } else {
                Numbers.write(json, name, 0, name.equals("sum"));
            }
        }
    }

    private static void writeBounds(JsonGenerator json, Map<String, Double> numbers, Source source) throws IOException {
        boolean present = get(numbers, "count") > 0;
        json.writeObjectFieldStart("std_deviation_bounds");
        for (String name : BOUNDS) {
            Numbers.write(json, name, get(numbers, "std_" + name), present);
        }
        json.writeEndObject();
        if (present && source.isFormatted()) {
            json.writeObjectFieldStart("std_deviation_bounds_as_string");
            for (String name : BOUNDS) {
                json.writeStringField(name, source.print(get(numbers, "std_" + name)));
            }
            json.writeEndObject();
        }
    }

    static Node weightedAverage(Source value, Source weight, @Nullable String format) {
        var shown = Source.computed(format == null ? ValueFormat.RAW : ValueFormat.decimal(format));
        Expression weights = weight.doubles();
        Expression valueCount = new Expression.Reduce(Expression.Reduction.COUNT, value.values());
        Expression weightCount = new Expression.Reduce(Expression.Reduction.COUNT, weights);
        List<Aggregate> aggregates = List.of(
                new Aggregate.Sum(product(value.doubles(), weights)),
                new Aggregate.Sum(product(Expressions.convert(valueCount, ValueType.DOUBLE), weights)),
                new Aggregate.Max(Expressions.when(Expressions.matches(value.values(), Test.ANY), weightCount)));
        return Folded.of(aggregates, cell -> {
            if (cell.number(2) > 1) {
                throw Place.misplaced("Encountered more than one weight for a single document."
                        + " Use a script to combine multiple weights-per-doc into a single value.");
            }
            return Numbers.single("weighted_avg", cell.number(0) / cell.number(1), cell.number(1) != 0, shown);
        });
    }

    private static Expression product(Expression left, Expression right) {
        return Expressions.call(BasicFunction.MULTIPLY, ValueType.DOUBLE, left, right);
    }
}
