package dev.logbridge.translator.pipeline;

import dev.logbridge.translator.aggregation.result.Bucket;
import dev.logbridge.translator.aggregation.result.Metric;
import java.util.List;
import java.util.function.BiConsumer;

/** A pipeline that gives some of its parent's buckets a new value. */
interface Stage {
    /** @param results takes the index of a bucket and its value */
    void run(List<Bucket> buckets, BiConsumer<Integer, Metric> results);
}
