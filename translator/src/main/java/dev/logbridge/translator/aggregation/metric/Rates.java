package dev.logbridge.translator.aggregation.metric;

import dev.logbridge.dsl.RequestException;
import dev.logbridge.dsl.aggregation.BucketSpec;
import dev.logbridge.dsl.aggregation.DateInterval;
import dev.logbridge.dsl.aggregation.MetricSpec;
import dev.logbridge.platform.query.Aggregate;
import dev.logbridge.translator.aggregation.plan.Cell;
import dev.logbridge.translator.aggregation.plan.Node;
import dev.logbridge.translator.aggregation.plan.Place;
import dev.logbridge.translator.aggregation.plan.Rounding;
import dev.logbridge.translator.aggregation.plan.Source;
import dev.logbridge.translator.mapping.ValueFormat;
import java.util.List;
import java.util.Locale;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** {@code rate}: a count or a sum, for each unit of its date histogram bucket's length. */
final class Rates {
    private Rates() {}

    static Node plan(MetricSpec.Rate spec, @Nullable Source source, Place place) {
        if (place.parent() == null || !(place.parent().spec() instanceof BucketSpec.DateHistogram histogram)) {
            throw RequestException.illegalArgument("The rate aggregation can only be used inside a date histogram");
        }
        Aggregate aggregate = new Aggregate.Count();
        if (source != null) {
            aggregate = spec.countValues()
                    ? new Aggregate.ValueCount(source.values())
                    : new Aggregate.Sum(source.numbers());
        }
        Source shown = source == null ? Source.computed(ValueFormat.RAW) : source;
        ToDoubleFunction<Cell> units = units(spec.unit(), histogram);
        return Folded.of(
                List.of(aggregate),
                cell -> Numbers.single(
                        "rate", cell.number(0) / place.sampleRate() / units.applyAsDouble(cell), true, shown));
    }

    private static ToDoubleFunction<Cell> units(
            DateInterval.@Nullable Calendar unit, BucketSpec.DateHistogram histogram) {
        DateInterval interval = histogram.interval();
        if (unit == null) {
            return _ -> 1;
        }
        if (unit.months() > 0) {
            if (interval.months() == 0) {
                throw RequestException.illegalArgument(
                        "Cannot use month-based rate unit [" + unit.name().toLowerCase(Locale.ROOT)
                                + "] with a histogram whose interval is not month-based");
            }
            return _ -> (double) interval.months() / unit.months();
        }
        if (interval.months() == 0) {
            return _ -> (double) interval.millis() / unit.millis();
        }
        var rounding = new Rounding(interval, histogram.source().zone());
        return cell -> {
            long start = cell.key().asLong() - histogram.offset();
            return (double) (rounding.next(start) - start) / unit.millis();
        };
    }
}
