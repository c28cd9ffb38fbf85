package dev.logbridge.platform.plan;

import dev.logbridge.platform.ValueType;
import dev.logbridge.platform.plan.Partial.Kind;
import dev.logbridge.platform.query.Aggregate;
import dev.logbridge.platform.query.Calculation;
import dev.logbridge.platform.query.Expression;
import dev.logbridge.platform.sql.Fn;
import dev.logbridge.platform.sql.Sql;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A calculation as the aggregates that it needs, and the way from their results to its own.
 *
 * @param finish takes the result of each partial, in order
 */
record CalculationSql(List<Partial> partials, Function<List<Sql>, Values> finish) {
    private static final int FEW_VALUES = Aggregate.Quantiles.FEW_VALUES;
    private static final int SMALL_SET_LIMIT = 4000;

    /** @param sketchQuantiles whether there are too many rows to hold every value in memory */
    static CalculationSql of(Calculation calculation, RowContext row, boolean sketchQuantiles) {
        Sql condition = row.truth(calculation.filter());
        return switch (calculation.aggregate()) {
            case Aggregate.Count _ -> total(partial(Kind.COUNT, null, condition), ValueType.LONG);
            case Aggregate.ValueCount(Expression input) ->
                total(valueCount(row.values(input), condition), ValueType.LONG);
            case Aggregate.Sum(Expression input) -> total(sum(row.values(input), condition), ValueType.DOUBLE);
            case Aggregate.Min(Expression input) -> extreme(Kind.MIN, row.values(input), condition);
            case Aggregate.Max(Expression input) -> extreme(Kind.MAX, row.values(input), condition);
            case Aggregate.Average(Expression input) -> {
                Values values = row.values(input);
                yield new CalculationSql(
                        List.of(sum(values, condition), valueCount(values, condition)),
                        results -> Values.optional(
                                Fn.divide.of(results.getFirst(), Fn.nullIf.of(results.getLast(), Sql.of(0))),
                                ValueType.DOUBLE));
            }
            case Aggregate.DistinctCount(Expression input, int exactUpTo) ->
                // The sketch keeps an exact set of up to 2^(precision - 5) hashes.
                total(
                        new Partial(
                                Kind.DISTINCT,
                                List.of(Sql.of(exactUpTo <= SMALL_SET_LIMIT ? 18 : 20)),
                                row.values(input),
                                condition),
                        ValueType.LONG);
            case Aggregate.Quantiles(Expression input, List<Double> levels) ->
                quantiles(
                        row.lambdas().map(row.values(input), ValueType.DOUBLE, Fn.toFloat64::of),
                        levels,
                        condition,
                        row.lambdas(),
                        sketchQuantiles);
        };
    }

    private static Partial partial(Kind kind, @Nullable Values input, Sql condition) {
        return new Partial(kind, List.of(), input, condition);
    }

    private static CalculationSql total(Partial partial, ValueType type) {
        Sql zero = type == ValueType.DOUBLE ? Sql.of(0.0) : Sql.of(0);
        return new CalculationSql(
                List.of(partial), results -> Values.one(Fn.ifNull.of(results.getFirst(), zero), type));
    }

    private static CalculationSql extreme(Kind kind, Values values, Sql condition) {
        return new CalculationSql(
                List.of(partial(kind, values.extreme(kind == Kind.MAX), condition)),
                results -> Values.optional(results.getFirst(), values.type()));
    }

    private static Partial valueCount(Values values, Sql condition) {
        return values.isList()
                ? partial(Kind.SUM, Values.one(Fn.length.of(values.sql()), ValueType.LONG), condition)
                : partial(Kind.COUNT, null, Sql.and(condition, values.present()));
    }

    /** In doubles, because a sum of longs can overflow. */
    private static Partial sum(Values values, Sql condition) {
        Sql term =
                values.isList() ? Fn.arraySum.of(ExpressionSql.doubles(values.sql())) : Fn.toFloat64.of(values.sql());
        return partial(
                Kind.SUM,
                new Values(term, values.isList() ? Values.Form.ONE : values.form(), ValueType.DOUBLE),
                condition);
    }

    private static CalculationSql quantiles(
            Values values, List<Double> levels, Sql condition, Lambdas lambdas, boolean sketch) {
        List<Sql> parameters = levels.stream().map(Sql::of).toList();
        return new CalculationSql(
                List.of(
                        new Partial(Kind.FIRST_VALUES, List.of(Sql.of(FEW_VALUES + 1)), values, condition),
                        new Partial(
                                sketch ? Kind.SKETCHED_QUANTILES : Kind.EXACT_QUANTILES,
                                parameters,
                                values,
                                condition)),
                results -> {
                    Sql few = results.getFirst();
                    Sql sorted = Fn.arraySort.of(Fn.multiIf.of(
                            Fn.greater.of(Fn.length.of(few), Sql.of(FEW_VALUES)),
                            Values.none(ValueType.DOUBLE).asList(),
                            few));
                    Sql ofFew = Fn.arrayElement.of(
                            lambdas.over(
                                    Fn.arrayMap,
                                    Fn.array.of(sorted),
                                    all -> lambdas.over(
                                            Fn.arrayMap, Fn.array.of(parameters), level -> interpolate(all, level))),
                            Sql.of(1));
                    return Values.list(
                            Fn.multiIf.of(
                                    Fn.empty.of(few),
                                    Values.none(ValueType.DOUBLE).asList(),
                                    Fn.greater.of(Fn.length.of(few), Sql.of(FEW_VALUES)),
                                    ExpressionSql.doubles(results.getLast()),
                                    ofFew),
                            ValueType.DOUBLE);
                });
    }

    private static Sql interpolate(Sql sorted, Sql level) {
        Sql count = Fn.toFloat64.of(Fn.length.of(sorted));
        Sql position =
                Fn.greatest.of(Fn.least.of(Fn.plus.of(Fn.multiply.of(count, level), Sql.of(0.5)), count), Sql.of(1.0));
        Sql below = Fn.arrayElement.of(sorted, Fn.toInt64.of(position));
        Sql above = Fn.arrayElement.of(sorted, Fn.toInt64.of(Fn.ceil.of(position)));
        Sql weight = Fn.minus.of(position, Fn.floor.of(position));
        return Fn.multiIf.of(
                Fn.equals.of(below, above),
                below,
                Fn.plus.of(Fn.multiply.of(below, Fn.minus.of(Sql.of(1.0), weight)), Fn.multiply.of(above, weight)));
    }
}
