package dev.logbridge.dsl.aggregation;

/** What one aggregation computes. */
public sealed interface Spec permits BucketSpec, MetricSpec {
    default boolean isMultiBucket() {
        return false;
    }

    /** Whether the buckets follow one another along an axis, as parent pipelines need. */
    default boolean isHistogram() {
        return false;
    }

    /** Buckets with fewer documents are left out. */
    default long minDocCount() {
        return 0;
    }
}
