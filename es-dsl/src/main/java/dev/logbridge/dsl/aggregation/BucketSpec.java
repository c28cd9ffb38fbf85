package dev.logbridge.dsl.aggregation;

import dev.logbridge.dsl.Scalar;
import dev.logbridge.dsl.query.GeoPoint;
import dev.logbridge.dsl.query.Query;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** An aggregation that sorts documents into buckets. */
public sealed interface BucketSpec extends Spec {
    /** One with any number of buckets. */
    sealed interface Many extends BucketSpec {
        @Override
        default boolean isMultiBucket() {
            return true;
        }
    }

    /** One whose buckets lie along an axis. */
    sealed interface Axis extends Many {
        @Override
        default boolean isHistogram() {
            return true;
        }
    }

    /** One whose keys a {@code composite} can combine. */
    sealed interface Combinable extends Many {}

    /** @param shardSize 0 if the request leaves it to the default */
    record Thresholds(int size, int shardSize, long minDocCount, long shardMinDocCount) {}

    /** {@code terms} with one source, and {@code multi_terms} with several. */
    record Terms(
            List<ValuesSource> sources,
            TermFilter filter,
            Thresholds thresholds,
            List<BucketOrder> order,
            boolean showError)
            implements Combinable {
        @Override
        public long minDocCount() {
            return thresholds.minDocCount();
        }
    }

    record RareTerms(ValuesSource source, TermFilter filter, int maxDocCount) implements Many {}

    /** @param ofText the terms are the tokens of analysed text */
    record SignificantTerms(
            ValuesSource source,
            boolean ofText,
            TermFilter filter,
            Thresholds thresholds,
            @Nullable Query background,
            Significance significance)
            implements Many {}

    /** What both kinds of histogram say about which buckets to show, and how. */
    record Layout<T>(long minDocCount, Bounds<T> extended, Bounds<T> hard, List<BucketOrder> order, boolean keyed) {}

    record Histogram(ValuesSource source, double interval, double offset, Layout<Double> layout)
            implements Axis, Combinable {
        @Override
        public long minDocCount() {
            return layout.minDocCount();
        }
    }

    /** @param offset in milliseconds */
    record DateHistogram(ValuesSource source, DateInterval interval, long offset, Layout<Scalar> layout)
            implements Axis, Combinable {
        @Override
        public long minDocCount() {
            return layout.minDocCount();
        }
    }

    record AutoDateHistogram(ValuesSource source, int buckets, DateInterval.Calendar minimum) implements Axis {}

    /** @param mask a CIDR block, in place of the two ends */
    record Range(
            @Nullable String key,
            @Nullable Scalar from,
            @Nullable Scalar to,
            @Nullable String mask) {}

    /** {@code range} and {@code date_range}. */
    record Ranges(ValuesSource source, boolean dates, List<Range> ranges, boolean keyed) implements Many {}

    record IpRanges(ValuesSource source, List<Range> ranges, boolean keyed) implements Many {}

    record GeoDistance(
            ValuesSource source, GeoPoint origin, double unitMeters, boolean plane, List<Range> ranges, boolean keyed)
            implements Many {}

    record IpPrefix(
            ValuesSource source, int length, boolean ipv6, boolean appendLength, boolean keyed, long minDocCount)
            implements Many {}

    record NamedQuery(String name, Query query) {}

    /**
     * @param named the filters have names, and not just places in a list
     * @param otherKey the name of the bucket for what no filter matches, if it is wanted
     */
    record Filters(
            List<NamedQuery> filters,
            boolean named,
            boolean keyed,
            @Nullable String otherKey) implements Many {}

    record AdjacencyMatrix(List<NamedQuery> filters, String separator) implements Many {}

    /** Crosses the date line if {@code left} is greater than {@code right}. */
    record Box(double top, double left, double bottom, double right) {}

    /** {@code geotile_grid} and {@code geohash_grid}. */
    record GeoGrid(
            ValuesSource source,
            boolean tiles,
            int precision,
            int size,
            @Nullable Box bounds) implements Combinable {}

    record CompositeSource(
            String name, Combinable keys, boolean descending, boolean missingBucket, boolean missingFirst) {}

    /** @param after one value for each source, or none on the first page */
    record Composite(List<CompositeSource> sources, int size, List<Optional<Scalar>> after) implements Many {}

    record Filtered(Query query) implements BucketSpec {}

    record Missing(ValuesSource source) implements BucketSpec {}

    record Global() implements BucketSpec {}

    record Nested(String path) implements BucketSpec {}

    /** @param path empty for the document itself */
    record ReverseNested(String path) implements BucketSpec {}

    /** {@code sampler}, and with a source {@code diversified_sampler}. */
    record Sampler(int size, @Nullable ValuesSource diversifyBy, int maxPerValue) implements BucketSpec {}

    record RandomSampler(double probability, @Nullable Integer seed) implements BucketSpec {}
}
