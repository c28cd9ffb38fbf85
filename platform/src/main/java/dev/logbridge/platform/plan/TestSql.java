package dev.logbridge.platform.plan;

import dev.logbridge.platform.Value;
import dev.logbridge.platform.query.Test;
import dev.logbridge.platform.sql.Fn;
import dev.logbridge.platform.sql.Sql;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The SQL of a {@link Test} on one value. */
final class TestSql {
    private TestSql() {}

    static Sql apply(Test test, Sql value) {
        return switch (test) {
            case Test.OneOf(List<Value> values) ->
                switch (values.size()) {
                    case 0 -> Sql.FALSE;
                    case 1 -> Fn.equals.of(value, new Sql.Literal(values.getFirst()));
                    default ->
                        new Sql.In(
                                value,
                                values.stream().<Sql>map(Sql.Literal::new).toList());
                };
            case Test.Range range ->
                Sql.and(
                        bound(range.includeLower() ? Fn.greaterOrEquals : Fn.greater, value, range.lower()),
                        bound(range.includeUpper() ? Fn.lessOrEquals : Fn.less, value, range.upper()));
            case Test.Prefix(String prefix) -> Fn.startsWith.of(value, Sql.of(prefix));
            // The flag in front also keeps ClickHouse from guessing at a required substring, which it gets wrong.
            case Test.Pattern(String pattern) -> Fn.match.of(value, Sql.of("(?s)\\A(?:" + pattern + ")\\z"));
            case Test.Not(Test inner) -> Sql.not(apply(inner, value));
        };
    }

    private static Sql bound(Fn comparison, Sql value, @Nullable Value bound) {
        if (bound instanceof Value.Address) {
            // ClickHouse orders addresses byte by byte, and numbers several times as fast.
            return comparison.of(Fn.toUInt128.of(value), Fn.toUInt128.of(new Sql.Literal(bound)));
        }
        return bound == null ? Sql.TRUE : comparison.of(value, new Sql.Literal(bound));
    }
}
