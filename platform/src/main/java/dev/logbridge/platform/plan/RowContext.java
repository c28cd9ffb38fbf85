package dev.logbridge.platform.plan;

import dev.logbridge.platform.query.Expression;
import dev.logbridge.platform.query.Filter;
import dev.logbridge.platform.sql.Fn;
import dev.logbridge.platform.sql.Sql;
import java.util.List;
import java.util.stream.Stream;

/**
 * Where an expression is evaluated: on a table's log or one of its nested elements, after some keys have been made.
 *
 * @param path empty for the log itself
 * @param element the number of the current nested element
 */
record RowContext(
        TableScope scope, Lambdas lambdas, String path, Sql element, List<Values> keys, List<Values> results) {
    private static final Sql ROOT = Fn.toInt64.of(Sql.of(-1));

    static RowContext of(TableScope scope, Lambdas lambdas) {
        return new RowContext(scope, lambdas, "", ROOT, List.of(), List.of());
    }

    RowContext in(String otherPath, Sql otherElement) {
        return new RowContext(scope, lambdas, otherPath, otherElement, keys, results);
    }

    RowContext atRoot() {
        return in("", ROOT);
    }

    RowContext withKey(Values key) {
        return new RowContext(
                scope,
                lambdas,
                path,
                element,
                Stream.concat(keys.stream(), Stream.of(key)).toList(),
                results);
    }

    RowContext withOutputs(List<Values> outputKeys, List<Values> outputResults) {
        return new RowContext(scope, lambdas, "", ROOT, outputKeys, outputResults);
    }

    Values values(Expression expression) {
        return new ExpressionSql(this).compile(expression);
    }

    /** May be NULL in place of false, which is harmless until it is negated or used as a value. */
    Sql condition(Filter filter) {
        return new FilterSql(this).compile(filter);
    }

    /** Never NULL. */
    Sql truth(Filter filter) {
        Sql condition = condition(filter);
        return condition instanceof Sql.Literal ? condition : Fn.ifNull.of(condition, Sql.FALSE);
    }

    FieldSql fields() {
        return new FieldSql(this, new FieldResolver(scope));
    }
}
