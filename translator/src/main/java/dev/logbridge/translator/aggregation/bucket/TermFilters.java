package dev.logbridge.translator.aggregation.bucket;

import dev.logbridge.dsl.Scalar;
import dev.logbridge.dsl.aggregation.TermFilter;
import dev.logbridge.platform.ValueType;
import dev.logbridge.platform.query.BucketFunction;
import dev.logbridge.platform.query.Expression;
import dev.logbridge.platform.query.Test;
import dev.logbridge.translator.aggregation.plan.Expressions;
import dev.logbridge.translator.aggregation.plan.Place;
import dev.logbridge.translator.aggregation.plan.Source;
import dev.logbridge.translator.query.Patterns;
import java.util.List;

/** Applies {@code include} and {@code exclude} to the values themselves, so that they never become groups. */
final class TermFilters {
    private TermFilters() {}

    static Expression apply(String name, TermFilter filter, Expression values, Source source, Place place) {
        Expression kept = values;
        if (filter.include() instanceof TermFilter.Partition(int index, int count)) {
            kept = Expressions.call(
                    BucketFunction.IN_PARTITION, kept.type(), kept, Expressions.of(index), Expressions.of(count));
        } else if (filter.include() != null) {
            kept = Expressions.where(kept, test(name, filter.include(), source, place));
        }
        return filter.exclude() == null
                ? kept
                : Expressions.where(kept, new Test.Not(test(name, filter.exclude(), source, place)));
    }

    private static Test test(String name, TermFilter.Rule rule, Source source, Place place) {
        ValueType type = source.values().type();
        if (rule instanceof TermFilter.Listed(List<Scalar> terms)) {
            return new Test.OneOf(terms.stream()
                    .map(term -> source.parse(term, type, place.targets().now()))
                    .toList());
        }
        if (rule instanceof TermFilter.Regexp(String pattern) && type == ValueType.STRING) {
            return Patterns.regexp(pattern);
        }
        throw Place.misplaced(
                "Aggregation [" + name + "] cannot support regular expression style include/exclude settings"
                        + " as they can only be applied to string fields. Use an array of values for include/exclude clauses");
    }

    /** The letter that {@code typed_keys} puts before the kinds of terms aggregation. */
    static String prefix(Source source) {
        if (source.isUnmapped()) {
            return "s";
        }
        return switch (source.values().type()) {
            case STRING, IP -> "s";
            case LONG, BOOLEAN -> "l";
            case DOUBLE -> "d";
        };
    }
}
