package dev.logbridge.dsl.aggregation;

import dev.logbridge.dsl.search.HitOptions;
import dev.logbridge.dsl.search.Sort;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An aggregation that computes values over the documents of a bucket. */
public sealed interface MetricSpec extends Spec {
    enum Statistic {
        MIN,
        MAX,
        SUM,
        AVG,
        VALUE_COUNT
    }

    record Single(Statistic statistic, ValuesSource source) implements MetricSpec {}

    record Stats(ValuesSource source) implements MetricSpec {}

    record ExtendedStats(ValuesSource source, double sigma) implements MetricSpec {}

    record WeightedAverage(
            ValuesSource value,
            ValuesSource weight,
            @Nullable String format) implements MetricSpec {}

    record Cardinality(ValuesSource source, int precisionThreshold) implements MetricSpec {}

    /**
     * {@code percentiles} and {@code percentile_ranks}.
     *
     * @param points ascending percents, or the values to rank
     * @param hdrDigits the significant digits of an HDR histogram, if that method was asked for
     */
    record Percentiles(
            ValuesSource source,
            boolean ranks,
            List<Double> points,
            boolean keyed,
            @Nullable Integer hdrDigits) implements MetricSpec {}

    record MedianAbsoluteDeviation(ValuesSource source) implements MetricSpec {}

    record Boxplot(ValuesSource source) implements MetricSpec {}

    record StringStats(ValuesSource source, boolean showDistribution) implements MetricSpec {}

    /**
     * @param source null to count documents
     * @param countValues the values are counted and not summed
     */
    record Rate(@Nullable ValuesSource source, DateInterval.@Nullable Calendar unit, boolean countValues)
            implements MetricSpec {}

    record GeoBounds(ValuesSource source, boolean wrapLongitude) implements MetricSpec {}

    record GeoCentroid(ValuesSource source) implements MetricSpec {}

    record TopHits(int from, int size, List<Sort> sort, HitOptions options) implements MetricSpec {}

    record TopMetrics(List<ValuesSource> metrics, int size, List<Sort> sort) implements MetricSpec {}
}
