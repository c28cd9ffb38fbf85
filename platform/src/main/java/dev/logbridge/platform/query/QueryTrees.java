package dev.logbridge.platform.query;

import java.util.List;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.Predicate;

/** Looks inside filters and expressions. */
public final class QueryTrees {
    private QueryTrees() {}

    /** Whether some expression within the filter passes the test. */
    public static boolean anyIn(Filter filter, Predicate<Expression> test) {
        return switch (filter) {
            case Filter.AllOf(List<Filter> parts) -> anyInFilters(parts, test);
            case Filter.AnyOf(List<Filter> parts) -> anyInFilters(parts, test);
            case Filter.Not(Filter inner) -> anyIn(inner, test);
            case Filter.Nested(var _, Filter inner) -> anyIn(inner, test);
            case Filter.AtLeast(Expression minimum, List<Filter> parts) ->
                anyIn(minimum, test) || anyInFilters(parts, test);
            case Filter.Matches(Expression values, var _) -> anyIn(values, test);
            case Filter.Among(List<Expression> values, var _) -> anyIn(values, test);
            case Filter.Has _, Filter.Phrase _, Filter.InNamespaces _ -> false;
        };
    }

    public static boolean anyIn(Expression expression, Predicate<Expression> test) {
        return test.test(expression)
                || switch (expression) {
                    case Expression.Call call -> anyIn(call.arguments(), test);
                    case Expression.Slice slice -> anyIn(slice.values(), test);
                    case Expression.Stretch stretch -> anyIn(stretch.values(), test);
                    case Expression.Reduce reduce -> anyIn(reduce.values(), test);
                    case Expression.Nth(Expression values, Expression index) -> anyIn(List.of(values, index), test);
                    case Expression.Distinct(Expression values) -> anyIn(values, test);
                    case Expression.Where where -> anyIn(where.values(), test);
                    case Expression.OrElse(Expression values, Expression fallback) ->
                        anyIn(List.of(values, fallback), test);
                    case Expression.Required required -> anyIn(required.values(), test);
                    case Expression.Choose(Filter condition, Expression then, Expression otherwise) ->
                        anyIn(condition, test) || anyIn(List.of(then, otherwise), test);
                    case Expression.Union(List<Expression> parts) -> anyIn(parts, test);
                    case Expression.Holds(Filter filter) -> anyIn(filter, test);
                    case Expression.InElements(var _, Filter filter, Expression values) ->
                        anyIn(filter, test) || anyIn(values, test);
                    case Expression.Field _,
                            Expression.StoredText _,
                            Expression.Constant _,
                            Expression.Nothing _,
                            Expression.Property _,
                            Expression.Key _,
                            Expression.Result _ -> false;
                };
    }

    /** The names of the fields whose values are read, in order. */
    public static List<String> fields(List<Expression> expressions) {
        var names = new TreeSet<String>();
        anyIn(expressions, expression -> {
            switch (expression) {
                case Expression.Field field -> names.add(field.name());
                case Expression.StoredText(String field) -> names.add(field);
                default -> {}
            }
            return false;
        });
        return List.copyOf(names);
    }

    public static Optional<Expression> input(Aggregate aggregate) {
        return Optional.ofNullable(
                switch (aggregate) {
                    case Aggregate.Count _ -> null;
                    case Aggregate.ValueCount(Expression input) -> input;
                    case Aggregate.Min(Expression input) -> input;
                    case Aggregate.Max(Expression input) -> input;
                    case Aggregate.Sum(Expression input) -> input;
                    case Aggregate.Average(Expression input) -> input;
                    case Aggregate.DistinctCount(Expression input, var _) -> input;
                    case Aggregate.Quantiles(Expression input, var _) -> input;
                });
    }

    private static boolean anyIn(List<Expression> expressions, Predicate<Expression> test) {
        return expressions.stream().anyMatch(expression -> anyIn(expression, test));
    }

    private static boolean anyInFilters(List<Filter> filters, Predicate<Expression> test) {
        return filters.stream().anyMatch(filter -> anyIn(filter, test));
    }
}
