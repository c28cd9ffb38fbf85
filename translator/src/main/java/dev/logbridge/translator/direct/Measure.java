package dev.logbridge.translator.direct;

import dev.logbridge.dsl.JsonObject;
import dev.logbridge.dsl.JsonValue;
import dev.logbridge.platform.ValueType;
import dev.logbridge.platform.query.Aggregate;
import dev.logbridge.platform.query.Calculation;
import dev.logbridge.platform.query.Expression;
import dev.logbridge.translator.mapping.ValueFormat;
import java.util.List;

/** A calculation, and the column of the reply that holds its result. */
record Measure(Calculation calculation, Column column) {
    private static final int EXACT_DISTINCT_COUNT = 40_000;

    private enum Operation {
        COUNT,
        DISTINCT,
        MIN,
        MAX,
        SUM,
        AVG,
        PERCENTILE
    }

    static Measure count(String name, int position) {
        return new Measure(Calculation.COUNT, number(name, position, ValueType.LONG));
    }

    static Measure parse(String name, int position, JsonValue json, Scope scope) {
        JsonObject spec = json.object();
        Operation operation = spec.require("op").oneOf(Operation.class);
        Column result = number(name, position, ValueType.DOUBLE);
        Aggregate aggregate = switch (operation) {
            case COUNT -> {
                result = number(name, position, ValueType.LONG);
                yield spec.get("field")
                        .<Aggregate>map(field ->
                                new Aggregate.ValueCount(scope.keys(field).values()))
                        .orElseGet(Aggregate.Count::new);
            }
            case DISTINCT -> {
                result = number(name, position, ValueType.LONG);
                yield new Aggregate.DistinctCount(
                        scope.keys(spec.require("field")).values(), EXACT_DISTINCT_COUNT);
            }
            case MIN, MAX -> {
                Column input = scope.values(spec.require("field"));
                var extreme = new Expression.Result(position, 0, input.values().type());
                result = new Column(name, extreme, input.format(), input.isTime());
                yield operation == Operation.MIN
                        ? new Aggregate.Min(input.values())
                        : new Aggregate.Max(input.values());
            }
            case SUM -> new Aggregate.Sum(numbers(spec, scope));
            case AVG -> new Aggregate.Average(numbers(spec, scope));
            case PERCENTILE -> new Aggregate.Quantiles(numbers(spec, scope), List.of(level(spec.require("percent"))));
        };
        var calculation = new Calculation(aggregate, scope.filter(spec));
        spec.finish();
        return new Measure(calculation, result);
    }

    private static Expression numbers(JsonObject spec, Scope scope) {
        return scope.numbers(spec.require("field")).values();
    }

    private static double level(JsonValue percent) {
        if (!(percent.number() >= 0 && percent.number() <= 100)) {
            throw percent.invalid("expected a number from 0 to 100");
        }
        return percent.number() / 100;
    }

    private static Column number(String name, int position, ValueType type) {
        return new Column(name, new Expression.Result(position, 0, type), ValueFormat.RAW, false);
    }
}
