package dev.logbridge.translator.aggregation.plan;

import dev.logbridge.platform.ValueType;
import dev.logbridge.platform.query.BasicFunction;
import dev.logbridge.platform.query.BucketFunction;
import dev.logbridge.platform.query.Expression;
import dev.logbridge.platform.query.Filter;
import dev.logbridge.platform.query.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/** The logs of the enclosing buckets, and the keys that tell those buckets apart. */
public record Scope(Filter filter, List<Step> steps, List<Expression> keys) {
    public static Scope of(Filter filter) {
        return new Scope(filter, List.of(), List.of());
    }

    /** Every log, or every nested element at the path, whatever the query. */
    public static Scope everything(String nestedPath) {
        return nestedPath.isEmpty() ? of(Filter.ALL) : of(Filter.ALL).then(new Step.Enter(nestedPath));
    }

    public Scope then(Step step) {
        return new Scope(filter, append(steps, step), keys);
    }

    public Scope groupBy(Expression values) {
        return new Scope(
                values instanceof Expression.Nothing ? Filter.NONE : filter,
                append(steps, new Step.GroupBy(values)),
                append(keys, new Expression.Key(keys.size(), values.type())));
    }

    public Scope groupBy(List<Expression> values) {
        Scope grouped = this;
        for (Expression each : values) {
            grouped = grouped.groupBy(each);
        }
        return grouped;
    }

    /** The condition joins the query's own filter where it can, since that is what skips data. */
    public Scope where(Filter condition) {
        boolean wholeLogs = steps.stream().allMatch(step -> step instanceof Step.GroupBy || step instanceof Step.Keep);
        return wholeLogs || condition.equals(Filter.NONE)
                ? new Scope(Filter.allOf(filter, condition), steps, keys)
                : then(new Step.Keep(condition));
    }

    /** Only these buckets. */
    public Scope only(List<Cell> cells) {
        return cells.isEmpty() ? where(Filter.NONE) : then(new Step.Keep(among(cells)));
    }

    public Filter among(List<Cell> cells) {
        return keys.isEmpty()
                ? Filter.ALL
                : new Filter.Among(keys, cells.stream().map(Cell::keys).toList());
    }

    /** Gives each log a number that is already known for its bucket, which must be among the cells. */
    public Expression perBucket(List<Cell> cells, ToDoubleFunction<Cell> number) {
        if (keys.isEmpty()) {
            return Expressions.of(number.applyAsDouble(cells.getFirst()));
        }
        var arguments = new ArrayList<Expression>();
        arguments.add(new Expression.Call(BasicFunction.HASH, keys, ValueType.LONG));
        for (Cell cell : cells) {
            List<Expression> constants = cell.keys().stream()
                    .<Expression>map(Expression.Constant::new)
                    .toList();
            arguments.add(new Expression.Call(BasicFunction.HASH, constants, ValueType.LONG));
            arguments.add(Expressions.of(number.applyAsDouble(cell)));
        }
        return new Expression.Call(BucketFunction.LOOK_UP, arguments, ValueType.DOUBLE);
    }

    public int depth() {
        return keys.size();
    }

    private static <T> List<T> append(List<T> list, T element) {
        return Stream.concat(list.stream(), Stream.of(element)).toList();
    }
}
